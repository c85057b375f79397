# The action `restart`: keep the settings, apply the order's SLS if it has one, start a new daemon, and the way back.

$Change, $Done, $Since = 'restart', 'restarted', 'after the restart'

function Get-ActionProblems { Get-SettingsProblems }

function Start-Action {
    $reading = Initialize-Change
    if (-not $reading) { return }
    Set-Value 'paths' (@(Get-AgentSettingsPaths) -join "`n")
    foreach ($pair in Get-KeptPairs) { Copy-File $pair.Path $pair.Copy }
    if ($Order.apply) {
        Enter-Phase applying
        $fault = Invoke-AgentApply
        if ($fault) { return Set-Verdict back $fault }
        $reading = Read-AgentSettings
        $fault = Get-Setting $reading 'fault'
        if ($fault) { return Set-Verdict back "After the SLS $($Order.apply), its settings don't load. $fault" }
        $fault = Get-AgentMoveFault $reading
        if ($fault) { return Set-Verdict back $fault }
        while (Test-AgentBusy) {
            if (Test-Overdue) { return Set-Verdict back 'A configuration run was still going at the deadline.' }
            Start-Sleep -Seconds 2
        }
    }
    Set-Value 'reading' ($reading -join "`n")
    Enter-Phase restarting
}

function Step-Action([string]$Phase) {
    if ($Phase -eq 'applying') { return Set-Verdict back "The SLS $($Order.apply) was interrupted." }
    Write-Log "Restarting $($Agent.service)."
    Stop-AgentService
    Initialize-AgentDaemon ((Get-Value 'reading') -split "`n")
    Set-Value 'restarted' 'yes'
    Invoke-ServiceControl start
    Enter-Proof
}

# Each file of the settings, now or as they were kept, with the place of its copy.
function Get-KeptPairs {
    $index = 0
    foreach ($path in (Get-Value 'paths') -split "`n") {
        $copy = Get-WorkPath "kept\$(($index++))"
        if ((Test-Path -LiteralPath $path -PathType Leaf) -or (Test-Path -LiteralPath $copy -PathType Leaf)) { @{ Path = $path; Copy = $copy } }
        else {
            # A Salt daemon writes its schedule by itself.
            @(Get-FilesBelow $path) + @(Get-FilesBelow $copy) | Where-Object { $_ -notlike '*_schedule.conf' } | Sort-Object -Unique |
                ForEach-Object { @{ Path = Join-Path $path $_; Copy = Join-Path $copy $_ } }
        }
    }
}

function Get-ChangedPairs {
    Get-KeptPairs | Where-Object {
        -not ((Test-Path -LiteralPath $_.Path) -and (Test-Path -LiteralPath $_.Copy) -and (Read-Base64 $_.Path) -ceq (Read-Base64 $_.Copy))
    }
}

# One try. The task stays, and tries again, for as long as the old settings are not back.
function Undo-Action {
    if ((Get-Phase) -ne 'rolling-back') {
        $complaint = if (Get-Value 'restarted') { Get-AgentComplaint ((Get-Value 'reading') -split "`n") }
        if (Get-ChangedPairs) { Set-Value 'changed' 'yes' }
        Enter-Phase rolling-back "$(Get-VerdictReason) $complaint"
    }
    $why = (Get-LastEntry).Reason
    if (-not (Get-Value 'changed')) {
        if (-not (Test-AgentConnected)) { Restart-AgentService }
        return Complete-Run failed $why
    }
    if ((Get-AgentDaemon) -ne (Get-Value 'daemon') -or (Get-BootId) -ne (Get-Value 'boot')) { Stop-AgentService }
    foreach ($path in (Get-Value 'paths') -split "`n") {
        # A folder that is made anew would be open to every user, with the key in it.
        if (-not (Test-Path -LiteralPath $path) -and (Get-ChangedPairs | Where-Object { $_.Path -ne $path -and $_.Path.StartsWith($path) })) { New-PrivateFolder $path }
    }
    foreach ($pair in @(Get-ChangedPairs)) {
        if (Test-Path -LiteralPath $pair.Copy) { $null = Restore-File $pair.Path $pair.Copy } else { Remove-Item -LiteralPath $pair.Path -Force }
    }
    $null = Resume-AgentService
    Complete-Run rolled-back $why
}
