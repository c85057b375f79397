# Accepting an order, and the task's work up to the install.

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
        return Enter-Phase refused "Another upgrade (run $(Get-Value 'run')) is under way there: wait for it to end."
    }
    try {
        New-PrivateFolder $WorkFolder
        Set-Value 'run' $Order.run
        Set-Value 'accepted' (Get-Now)
        Set-Value 'reserve' (' ' * 1MB)
        Set-Value 'host.ps1' "`$DaemonWord = ''`n$ProgramText`nInvoke-Guard`n"
        Register-Guard
        Enter-Phase accepted
        Start-ScheduledTask -TaskName (Get-TaskName) -ErrorAction Stop
    }
    catch {
        Clear-Run
        Enter-Phase failed "The host could not start the upgrade. $_"
    }
}

# Gives a sentence if the install can't begin. Until it does, nothing has changed.
function Initialize-Install {
    Enter-Phase downloading
    $product = Get-Product
    if (-not $product) { return "$($Agent.service) is no longer installed." }
    $problems = @(Get-Obstacles $product) + @(Get-AgentObstacles)
    if ($problems) { return $problems -join ' ' }
    Save-Installer (Find-Installer $product $Order.to) 'new'
    if ($Order.rollback) { Save-Installer (Find-Installer $product $product.Version) 'old' }
    $problem = Wait-Turn
    if ($problem) { return $problem }
    if ((Get-Product).Version -ne $product.Version) { return 'Something else changed its version meanwhile.' }
    Set-Value 'from' $product.Version
    Set-Value 'type' $product.Type
    Set-Value 'start-type' (Get-StartType)
    Set-Value 'daemon' (Get-AgentDaemon)
    Save-Agent
    Set-Value 'began' (Get-Now)
    Enter-Phase installing
}

# The last look before the install, which also stops a host that was frozen for too long.
function Wait-Turn {
    while ($true) {
        $installer = Get-BusyInstaller
        $cause = if ($installer) { "Another install was going ($installer)." } elseif (Test-AgentBusy) { 'A configuration run was going.' }
        if ((Get-Verdict) -or (Get-Now) -gt [long](Get-Value 'accepted') + $Order.deadline) {
            return "The install could not start within $($Order.deadline) s. $cause"
        }
        if (-not $cause) { return }
        if ((Get-Phase) -ne 'waiting') { Enter-Phase waiting $cause }
        Start-Sleep -Seconds 2
    }
}

function Start-Install {
    try { $problem = Initialize-Install }
    catch { $problem = "The install could not be prepared. $($_.Exception.GetBaseException().Message)" }
    if ($problem) { return Enter-Phase failed $problem }
    $status = Install-Product 'new' $Order.to
    # Another MSI slipped in first.
    if ($status -eq 1618) {
        Wait-Installers
        $status = Install-Product 'new' $Order.to
    }
    Set-Value 'status' $status
}
