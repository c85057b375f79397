# The scheduled task that is both the worker and the guard. Windows starts it again each minute, and at boot.

function Get-TaskName([string]$Run = $Order.run) { "belay-guard-$Run" }

# As XML, since that means the same in every locale and on every Windows.
function Register-Guard {
    $program = [Security.SecurityElement]::Escape((Get-PowerShellPath))
    $words = [Security.SecurityElement]::Escape((Join-Arguments (Get-PowerShellArguments (Get-WorkPath 'host.ps1'))))
    $null = Register-ScheduledTask -TaskName (Get-TaskName) -Force -ErrorAction Stop -Xml @"
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>Belay's guard for the $Job of $($Agent.service)</Description></RegistrationInfo>
  <Triggers>
    <BootTrigger />
    <TimeTrigger>
      <Repetition><Interval>PT1M</Interval></Repetition>
      <StartBoundary>2000-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="System"><UserId>S-1-5-18</UserId><RunLevel>HighestAvailable</RunLevel></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>4</Priority>
  </Settings>
  <Actions Context="System">
    <Exec><Command>$program</Command><Arguments>$words</Arguments></Exec>
  </Actions>
</Task>
"@
}

function Test-Guarded {
    $run = Get-Value 'run'
    try { $run -and (Get-ScheduledTask -TaskName (Get-TaskName $run) -ErrorAction Stop) }
    catch { if ($_.CategoryInfo.Category -eq 'ObjectNotFound') { $false } else { throw } }
}

# A folder with no task is what a crash left behind, before anything was changed or after the end.
function Clear-Abandoned {
    if ((Test-Path -LiteralPath $WorkFolder) -and -not (Test-Guarded)) { Remove-Item -LiteralPath $WorkFolder -Recurse -Force }
}

function Clear-Run {
    if ((Test-Ours) -and (Test-Guarded)) { Unregister-ScheduledTask -TaskName (Get-TaskName) -Confirm:$false -ErrorAction Stop }
    Clear-Abandoned
}
