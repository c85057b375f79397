# Preflight. It changes nothing, and each action adds checks of its own, as Get-ActionProblems.

function Get-Identity { $env:COMPUTERNAME -replace '\W', '_' }

function Get-Problems {
    # The integrity levels High and System.
    if ((Invoke-Program (Get-SystemProgram 'whoami.exe') '/groups').Output -notmatch 'S-1-16-(12288|16384)') {
        return "Belay's commands run as $env:USERNAME there, and the $Job needs an administrator."
    }
    Write-ProductFacts
    if (Test-Guarded) { Get-OtherRun }
    Get-ActionProblems
}

function Get-ServiceObstacle {
    $service = Get-AgentService
    if (-not $service) { "There is no service $($Agent.service), so Belay can't restart it." }
    elseif ($service.StartMode -eq 'Disabled') { "The service $($Agent.service) is disabled, so it could not be started again: enable it." }
}

# The last line shows that no check was cut short.
function Invoke-Inspect {
    Write-Fact clock (Get-Now)
    Write-Fact identity (Get-Identity)
    Write-Fact daemon $DaemonWord
    foreach ($problem in Get-Problems) { Write-Fact problem $problem }
    Write-Fact inspected yes
}
