# The action `reboot`. It has no way back: the guard only sees to it that the agent starts, and records what happened.

$Change, $Done, $Since = 'reboot', 'rebooted', 'after the reboot'
$RebootKeys = 'Component Based Servicing\RebootPending', 'WindowsUpdate\Auto Update\RebootRequired' |
    ForEach-Object { "HKLM:\SOFTWARE\Microsoft\Windows\CurrentVersion\$_" }

function Get-BootObstacle {
    if ((Get-AgentService).StartMode -eq 'Manual') { "The service $($Agent.service) would not start at boot: make it automatic first." }
}

function Get-ActionProblems {
    Write-Fact boot (Get-BootId)
    if ($Order.ifNeeded -and -not (Get-Item -Path $RebootKeys -ErrorAction SilentlyContinue)) { return Write-Fact current 'Its system asks for no reboot.' }
    Get-BootObstacle
    Get-SettingsProblems
}

function Invoke-Shutdown([string[]]$Words) { Invoke-Program (Get-SystemProgram 'shutdown.exe') $Words }

function Start-Action {
    $reading = Initialize-Change { Get-BootObstacle }
    if (-not $reading) { return }
    Enter-Phase rebooting
    Initialize-AgentDaemon $reading
    # The reason is "planned, for an application's maintenance". 1115: it is shutting down already.
    $result = Invoke-Shutdown '/r', '/f', '/t', '0', '/d', 'p:4:1'
    if ($result.Status -ne 0 -and (Get-LastWords $result) -notmatch '\(1115\)') { Enter-Phase failed "Its system refused to reboot. $(Get-LastWords $result)" }
}

function Step-Action {
    if ((Get-BootId) -ne (Get-Value 'boot')) {
        Write-Log 'It has booted.'
        # A service with a delayed start may not have had its turn.
        $null = Resume-AgentService
        return Enter-Proof
    }
    # A reboot that is only put off must not come after the run has said that there was none.
    if ((Test-Overdue) -and (Get-LastWords (Invoke-Shutdown '/a')) -notmatch '\(1115\)') {
        return Enter-Phase failed "It did not reboot within $($Order.deadline) s: something cancelled the reboot, or holds it up."
    }
    Start-Sleep -Milliseconds 700
}

function Undo-Action {
    if ((Get-BootId) -eq (Get-Value 'boot')) { return Complete-Run failed (Get-VerdictReason) }
    $complaint = if (-not (Test-AgentConnected)) { Get-AgentComplaint (Read-AgentSettings) }
    Complete-Run failed "It rebooted, which can't be undone. $(Get-VerdictReason) $complaint"
}
