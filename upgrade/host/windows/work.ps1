# Accepting an order, and the wait for the host's turn.

function Invoke-Start {
    try { Invoke-InTurn { if (-not (Get-Phase)) { Receive-Order } } }
    catch {
        if (-not (Get-Phase)) {
            Write-Fact phase failed
            Write-Fact reason "The host could not record the order. $_"
        }
    }
    Invoke-Status
}

function Receive-Order {
    Clear-Abandoned
    $skew = $Order.skews | Where-Object { $_.identity -eq (Get-Identity) } | Select-Object -First 1
    if ((Get-Now) -gt $Order.expires + [long]$skew.seconds) {
        return Enter-Phase failed 'The order reached the host too late, and was refused.'
    }
    if (Test-Path -LiteralPath $WorkFolder) {
        return Enter-Phase refused (Get-OtherRun)
    }
    try {
        New-PrivateFolder $WorkFolder
        Set-Value 'run' $Order.run
        Set-Value 'action' $Job
        if ($Job -ne 'upgrade') { Set-Value 'live' $LiveWord }
        Set-Value 'accepted' (Get-Now)
        Set-Value 'reserve' (' ' * 1MB)
        Set-Value 'host.ps1' "`$DaemonWord = ''`n$ProgramText`nInvoke-Guard`n"
        Register-Guard
        Enter-Phase accepted
        Start-ScheduledTask -TaskName (Get-TaskName) -ErrorAction Stop
    }
    catch {
        Clear-Run
        Enter-Phase failed "The host could not start the $Job. $_"
    }
}

# The last look before the change, which also stops a host that was frozen for too long.
function Wait-Turn {
    while ($true) {
        $installer = Get-BusyInstaller
        $cause = if ($installer) { "Another install was going ($installer)." } elseif (Test-AgentBusy) { 'A configuration run was going.' }
        if ((Get-Verdict) -or (Get-Now) -gt [long](Get-Value 'accepted') + $Order.deadline) {
            return "The $Change could not start within $($Order.deadline) s. $cause"
        }
        if (-not $cause) { return }
        if ((Get-Phase) -ne 'waiting') { Enter-Phase waiting $cause }
        Start-Sleep -Seconds 2
    }
}
