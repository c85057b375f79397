# Stand-ins for the cmdlets that only Windows has. The machine's state is files in $env:MACHINE, which programs.sh shares.

$global:skipped = 0

function Get-State([string]$Name) {
    try { [IO.File]::ReadAllText("$env:MACHINE/$Name").Trim() } catch { '' }
}

# A test moves the clock with the file `ahead`. Whole seconds of sleep pass at once.
function Get-Date { [DateTime]::Now.AddSeconds($global:skipped + [int](Get-State ahead)) }

function Start-Sleep([int]$Seconds, [int]$Milliseconds) {
    $global:skipped += $Seconds
    [Threading.Thread]::Sleep([Math]::Max($Milliseconds, 100))
}

function Find-Key([string[]]$Patterns) {
    foreach ($folder in [IO.Directory]::GetDirectories("$env:MACHINE/registry") | Sort-Object) {
        $path = Get-State "registry/$([IO.Path]::GetFileName($folder))/.path"
        if (-not ($Patterns | Where-Object { $path -like $_ })) { continue }
        $values = @{}
        foreach ($file in [IO.Directory]::GetFiles($folder)) { $values[[IO.Path]::GetFileName($file)] = try { [IO.File]::ReadAllText($file).Trim() } catch { '' } }
        [pscustomobject]@{ PSPath = $path; PSChildName = $path.Split('\')[-1]; Folder = $folder; Values = $values } |
            Add-Member ScriptMethod GetValue { $this.Values[$args[0]] } -PassThru
    }
}

function Get-Item {
    [CmdletBinding()] param([string[]]$Path, [string]$LiteralPath, [switch]$Force)
    if ($Path -like 'HKLM:*') { Find-Key $Path } else { Microsoft.PowerShell.Management\Get-Item @PSBoundParameters }
}

# Windows PowerShell throws at a DWORD of the wrong length, whatever -ErrorAction says.
function Get-ItemProperty {
    [CmdletBinding()] param([string[]]$Path)
    foreach ($key in Find-Key $Path) {
        if ($key.Values.Values -contains 'malformed') {
            $PSCmdlet.ThrowTerminatingError([Management.Automation.ErrorRecord]::new([InvalidCastException]::new(), '', 'NotSpecified', $null))
        }
        [pscustomobject]($key.Values + @{ PSPath = $key.PSPath; PSChildName = $key.PSChildName })
    }
}

function Set-ItemProperty([string]$LiteralPath, [string]$Name, [string]$Value) {
    [IO.File]::WriteAllText("$(@(Find-Key $LiteralPath)[0].Folder)/$Name", $Value)
}

function Remove-ItemProperty([string]$LiteralPath, [string]$Name) { Remove-Item "$(@(Find-Key $LiteralPath)[0].Folder)/$Name" }

function Get-CimInstance([ValidateSet('Win32_Service', 'Win32_Process')][string]$ClassName, [string]$Filter) {
    $other = if ($Filter -match "^Name='(.+)'$" -and $Matches[1] -ne (Get-State service-name)) { "-$($Matches[1])" }
    $state, $id = -split (Get-State "service$other")
    if ($ClassName -eq 'Win32_Service') {
        if (-not $state) { return }
        $type = Get-State "start-type$other"
        $mode = @{ auto = 'Auto'; 'delayed-auto' = 'Auto'; demand = 'Manual'; disabled = 'Disabled' }[$type]
        return [pscustomobject]@{
            State = $state; ProcessId = [uint32]$id; StartMode = $mode; DelayedAutoStart = $type -eq 'delayed-auto'; StartName = Get-State account
        }
    }
    $processes = @(
        if ($id) { , ('ssm.exe', $id, 4, '') }
        if ($state -eq 'Running') { , ('salt-minion.exe', ([int]$id + 1), $id, '') }
        if (Get-State other-process) { , ((Get-State other-process), 8, 4, '') }
        $installer = Get-State installer-pid
        if ($installer -and ($line = try { [IO.File]::ReadAllText("/proc/$installer/cmdline") } catch { '' })) { , ('installer.exe', $installer, 4, $line) }
    )
    [pscustomobject]@{ Name = 'wininit.exe'; ProcessId = [uint32]6; CreationDate = ([DateTime]'2026-01-01').AddHours([int](Get-State boots)) }
    foreach ($each in $processes) {
        [pscustomobject]@{ Name = $each[0]; ProcessId = [uint32]$each[1]; ParentProcessId = [uint32]$each[2]; CommandLine = $each[3]; CreationDate = [DateTime]0 }
    }
}

function Get-NetTCPConnection {
    [CmdletBinding()] param([ValidateSet('Established')][string]$State)
    $phase, $id = -split (Get-State service)
    if ($phase -ne 'Running') { return }
    foreach ($port in $(if ((Get-State fault) -eq 'silent') { 4506 } else { 4505, 4506 })) {
        [pscustomobject]@{ OwningProcess = [uint32]$id + 1; RemotePort = [uint16]$port; RemoteAddress = '192.0.2.1'; LocalAddress = '192.0.2.2' }
    }
}

function Register-ScheduledTask {
    [CmdletBinding()] param([string]$TaskName, [string]$Xml, [switch]$Force)
    if (Get-State no-tasks) { throw 'Access is denied.' }
    ([xml]$Xml).Save("$env:MACHINE/tasks/$TaskName")
}

function Get-ScheduledTask {
    [CmdletBinding()] param([string]$TaskName)
    if (Test-Path "$env:MACHINE/tasks/$TaskName") { $TaskName } else { Write-Error 'No such task.' -Category ObjectNotFound }
}

function Unregister-ScheduledTask {
    [CmdletBinding(SupportsShouldProcess)] param([string]$TaskName)
    Remove-Item "$env:MACHINE/tasks/$TaskName"
}

# The test starts it, so that it has another parent.
function Start-ScheduledTask {
    [CmdletBinding()] param([string]$TaskName)
    [IO.File]::WriteAllText("$env:MACHINE/task-due", $TaskName)
}

# Windows runs a file by its extension.
function Start-Process([string]$FilePath, [string]$ArgumentList, [string]$WorkingDirectory, [switch]$NoNewWindow, [switch]$PassThru) {
    chmod +x $FilePath
    $process = Microsoft.PowerShell.Management\Start-Process @PSBoundParameters
    [pscustomobject]@{ Handle = $process.Handle; Process = $process } |
        Add-Member ScriptMethod WaitForExit { $this.Process.WaitForExit($args[0]) } -PassThru |
        Add-Member ScriptProperty ExitCode { @{ 67 = 1603; 194 = 3010 }[$this.Process.ExitCode] ?? $this.Process.ExitCode } -PassThru
}
