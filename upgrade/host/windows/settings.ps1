# What a restart and a reboot share: would the agent's next daemon work with the settings that are on disk?

# `$Reading` holds the lines of Read-AgentSettings.
function Get-Setting([string[]]$Reading, [string]$Name) { @($Reading) -like "$Name=*" -replace '^\w+=' }
function Get-LiveWord { if (Test-Ours) { Get-Value 'live' } else { $LiveWord } }

function Get-SettingsObstacles([string[]]$Reading) {
    Get-ServiceObstacle
    $fault = Get-Setting $Reading 'fault'
    if ($fault) { "Its settings don't load, so $($Agent.service) would not start again: mend them first. $fault" }
    else { Get-AgentStartObstacles $Reading }
}

function Get-SettingsProblems {
    $reading = Read-AgentSettings
    foreach ($master in Get-Setting $reading 'master') { Write-Fact master $master }
    Get-SettingsObstacles $reading
}

# Waits for the host's turn, checks it again, and notes what the guard needs. Gives the settings, or ends the run.
function Initialize-Change([scriptblock]$MoreObstacles = {}) {
    $problem = Wait-Turn
    if ($problem) { return Enter-Phase failed $problem }
    $reading = Read-AgentSettings
    $problems = @(Get-SettingsObstacles $reading) + @(& $MoreObstacles)
    if ($problems) { return Enter-Phase refused ($problems -join ' ') }
    Set-Value 'daemon' (Get-AgentDaemon)
    Set-Value 'boot' (Get-BootId)
    Save-AgentHealth
    # A run may have begun during the check.
    $problem = Wait-Turn
    if ($problem) { return Enter-Phase failed $problem }
    Set-Value 'began' (Get-Now)
    $reading
}
