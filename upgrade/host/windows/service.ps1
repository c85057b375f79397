# The agent's service.

# Nothing while an installer has removed it.
function Get-AgentService([string]$Name = $Agent.service) { Get-CimInstance Win32_Service -Filter "Name='$Name'" }

# A wrapper such as ssm.exe shows as paused while it waits to start a crashed program again.
function Test-ServiceDown { (Get-AgentService).State -notin 'Running', 'Start Pending' }

# sc.exe never waits, where Start-Service and Stop-Service can do so for ever.
function Invoke-ServiceControl([string]$Verb, [string[]]$Words = @(), [string]$Name = $Agent.service) {
    $result = Invoke-Program (Get-SystemProgram 'sc.exe') (@($Verb, $Name) + $Words)
    if ($result.Status -ne 0) { Write-Log "sc $Verb ended with status $($result.Status). $(Get-LastWords $result)" }
}

function Get-StartType([string]$Name = $Agent.service) {
    $service = Get-AgentService $Name
    if ($service.StartMode -eq 'Disabled') { return 'disabled' }
    if ($service.StartMode -ne 'Auto') { 'demand' } elseif ($service.DelayedAutoStart) { 'delayed-auto' } else { 'auto' }
}

function Restore-StartType([string]$Type, [string]$Name = $Agent.service) {
    if ((Get-StartType $Name) -ne $Type) { Invoke-ServiceControl config 'start=', $Type $Name }
}

# The service's own process, and all below it.
function Get-ServiceProcesses {
    $id = (Get-AgentService).ProcessId
    if (-not $id) { return }
    $all = @(Get-CimInstance Win32_Process)
    $level = @($all | Where-Object { $_.ProcessId -eq $id })
    while ($level) {
        $level
        # Ids are used again, so a process that is older than its parent is a stranger.
        $level = @(foreach ($parent in $level) {
                $all | Where-Object { $_.ParentProcessId -eq $parent.ProcessId -and $_.CreationDate -ge $parent.CreationDate }
            })
    }
}

function Get-RemotePorts {
    $ids = @(Get-ServiceProcesses | ForEach-Object { $_.ProcessId })
    Get-NetTCPConnection -State Established -ErrorAction SilentlyContinue |
        Where-Object { $_.OwningProcess -in $ids -and $_.RemoteAddress -ne $_.LocalAddress } |
        ForEach-Object { [int]$_.RemotePort }
}

function Stop-AgentService([string]$Name = $Agent.service) {
    $isStopped = { (Get-AgentService $Name).State -in 'Stopped', $null }
    if (& $isStopped) { return }
    Invoke-ServiceControl stop -Name $Name
    if (Wait-Until $isStopped 40) { return }
    $id = (Get-AgentService $Name).ProcessId
    if ($id) { Stop-Tree $id }
    $null = Wait-Until $isStopped 10
}

function Restart-AgentService {
    Write-Log "Restarting $($Agent.service)."
    Stop-AgentService
    Invoke-ServiceControl start
}
