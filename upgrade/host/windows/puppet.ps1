# All that the Windows script knows of Puppet and OpenVox, besides the names in the order.

$PuppetKept = 'config', 'hostprivkey', 'hostcert'
# Its other service, which holds the same files open.
$PuppetCompanion = 'pxp-agent'
$PuppetHoldMark = '{"disabled_message":"Belay is '
$PuppetDoing = @{ upgrade = 'upgrading the agent'; restart = 'restarting the agent'; reboot = 'rebooting the host' }[$Job]

# An uninstall removes the key, so a run remembers the folder.
function Get-PuppetFolder {
    $keys = 'HKLM:\SOFTWARE\Puppet Labs\Puppet', 'HKLM:\SOFTWARE\WOW6432Node\Puppet Labs\Puppet'
    $key = Get-ItemProperty -Path $keys -ErrorAction SilentlyContinue | Select-Object -First 1
    $folders = $key.RememberedInstallDir64, $key.RememberedInstallDir, (Get-Value 'install_dir'), (Join-Path $ProgramFolder 'Puppet Labs\Puppet')
    @($folders | Where-Object { $_ })[0].TrimEnd('\')
}

# cmd.exe runs the .bat, and would lose the quotes of its path if a word had any. So no word has a space.
function Invoke-Puppet([string[]]$Words) { Invoke-Program (Join-Path (Get-PuppetFolder) 'bin\puppet.bat') $Words 90 }

function Read-PuppetSettings {
    $names = @('agent_catalog_run_lockfile', 'agent_disabled_lockfile', 'certname') + $PuppetKept
    (Invoke-Puppet (@('config', 'print', '--section', 'agent') + $names)).Output
}

# During a run Puppet is asked once, while it still works.
function Get-PuppetSetting([string]$Name) {
    $text = if (Test-Ours) { Get-Value 'settings' }
    if (-not $text) {
        $text = Read-PuppetSettings
        if ($text -and (Test-Ours)) { Set-Value 'settings' $text }
    }
    if ($text -notmatch "(?m)^$Name = (.+?)\r?$") { throw "Puppet does not print its setting $Name." }
    $Matches[1]
}

function Get-AgentRelease($Entry) { $Entry.GetValue('DisplayVersion') }
function Get-AgentObstacles {}
function Get-AgentArguments { "INSTALLDIR=`"$(Get-Value 'install_dir')`"" }
function Assert-AgentSource { throw 'Puppet has no file server for Belay to use: give an https:// source.' }
function Get-PuppetVersion { if ((Invoke-Puppet '--version').Output -match '(?m)^\d+(\.\d+)+(?=\r?$)') { $Matches[0] } }
function Test-AgentWhole([string]$Version) { Test-SameRelease (Get-PuppetVersion) $Version }

function Get-AgentDaemon {
    $service = Get-CimInstance Win32_Service -Filter "Name='$($Agent.service)'"
    if ($service.State -eq 'Running') { [string]$service.ProcessId } else { '' }
}

function Write-AgentFacts {
    if (-not (Get-AgentDaemon)) { Write-Fact problem "The service $($Agent.service) is not running, and an upgrade would start it: upgrade it by hand." }
    try { $disabled = Read-Text (Get-PuppetSetting 'agent_disabled_lockfile') }
    catch { return Write-Fact problem "`"puppet config print`" fails there, so Belay can't find the agent's locks." }
    if ($disabled -and -not $disabled.StartsWith($PuppetHoldMark)) { Write-Fact note 'Its agent is disabled, and stays so.' }
}

# Puppet takes a run lock for stale unless ruby.exe holds it, so only the disabled lock can keep runs out.
function Lock-Agent {
    $path = Get-PuppetSetting 'agent_disabled_lockfile'
    if (Test-Path -LiteralPath $path) { return }
    $null = [IO.Directory]::CreateDirectory([IO.Path]::GetDirectoryName($path))
    Remove-Item -LiteralPath "$path.belay" -ErrorAction SilentlyContinue
    Add-Text "$path.belay" "$PuppetHoldMark$PuppetDoing (run $($Order.run)), and enables it when that ends`"}"
    # An operator's own lock may have come meanwhile, and stands.
    try { [IO.File]::Move("$path.belay", $path) } catch [IO.IOException] { Remove-Item -LiteralPath "$path.belay" }
}

function Unlock-Agent {
    Resume-PuppetCompanion
    # Without a path on record, no lock was taken.
    if (-not (Get-Value 'settings')) { return }
    $path = Get-PuppetSetting 'agent_disabled_lockfile'
    if ((Read-Text $path).StartsWith($PuppetHoldMark)) { Remove-Item -LiteralPath $path -Force }
}

# A run that has passed the disabled lock may not hold the run lock yet, so its process is what counts.
function Test-AgentBusy {
    Lock-Agent
    $owner = (Read-Text (Get-PuppetSetting 'agent_catalog_run_lockfile')).Trim()
    $rubies = Get-CimInstance Win32_Process | Where-Object { $_.Name -eq 'ruby.exe' }
    [bool]($rubies | Where-Object { "$($_.ProcessId)" -eq $owner -or $_.CommandLine -match 'puppet"? +(agent|apply)\b' })
}

# The first thing that a run asks of its server, with the agent's own certificate.
function Test-PuppetFindsNode {
    $words = 'node', 'find', (Get-PuppetSetting 'certname'), '--terminus', 'rest', '--render-as', 'json'
    (Invoke-Puppet $words).Output -match '"environment"'
}

function Save-Agent {
    Set-Value 'install_dir' (Get-PuppetFolder)
    foreach ($name in $PuppetKept) {
        $path = Get-PuppetSetting $name
        if (Test-Path -LiteralPath $path) { Copy-File $path (Get-WorkPath "kept-$name") }
    }
    $companion = Get-AgentService $PuppetCompanion
    if ($companion) { Set-Value 'companion' "$(Get-StartType $PuppetCompanion) $($companion.State)" }
    Save-AgentHealth
}

# The next daemon has to do only what this one can.
function Save-AgentHealth {
    if (Test-PuppetFindsNode) { Set-Value 'served' 'yes' } else { Write-Log 'It does not reach a server now, so it need not afterwards.' }
}

function Get-AgentSettingsPaths { $PuppetKept | ForEach-Object { Get-PuppetSetting $_ } }
function Read-AgentSettings { if ((Read-PuppetSettings) -match '(?m)^config = ') { 'read=yes' } else { 'fault="puppet config print" fails there.' } }
function Initialize-AgentDaemon {}
function Get-AgentComplaint {}

function Get-AgentStartObstacles {
    if (-not (Get-AgentDaemon)) { "The service $($Agent.service) is not running, and the guard would start it: $Job it by hand." }
}

# Otherwise the MSI leaves their files for a reboot. A task of pxp-agent's outlives the service, and gets time to end.
function Initialize-AgentInstall {
    Stop-AgentService
    Stop-AgentService $PuppetCompanion
    $null = Wait-Until { -not (Get-CimInstance Win32_Process | Where-Object { $_.Name -eq "$PuppetCompanion.exe" }) } 120
}

function Resume-PuppetCompanion {
    $type, $state = -split (Get-Value 'companion')
    $service = Get-AgentService $PuppetCompanion
    if (-not $type -or -not $service) { return }
    Restore-StartType $type $PuppetCompanion
    if ($state -eq 'Running' -and $service.State -eq 'Stopped') { Invoke-ServiceControl start -Name $PuppetCompanion }
}

function Restore-AgentFiles {
    Lock-Agent
    foreach ($name in $PuppetKept) {
        $kept = Get-WorkPath "kept-$name"
        $path = Get-PuppetSetting $name
        if (-not (Test-Path -LiteralPath $kept)) { continue }
        if (-not ((Test-Path -LiteralPath $path) -and (Read-Base64 $path) -ceq (Read-Base64 $kept))) { Restore-File $path $kept }
    }
}

function Restore-AgentExtras {
    Resume-PuppetCompanion
    if ((Read-PuppetSettings) -cne (Get-Value 'settings')) { throw 'After the install, Puppet no longer finds its settings, certificate and locks where they were.' }
}

# Between its runs the agent holds no connection.
function Test-AgentConnected { $true }
function Test-AgentReachesServer { -not (Get-Value 'served') -or (Test-PuppetFindsNode) }

# No daemon runs this script, so it finds out for itself what a daemon's answer would prove.
function Get-PuppetWord {
    $phase = Get-Phase
    # A Puppet that is started now would hold the files that the installer replaces.
    if ($phase -in 'downloading', 'waiting', 'installing', 'restarting', 'rebooting', 'verifying', 'rolling-back' -or -not (Get-Product)) { return '' }
    if ($phase -eq 'proving' -and -not ((Get-AgentDaemon) -and (Test-AgentReachesServer))) { return '' }
    $version = Get-PuppetVersion
    if ($version) { "$([int](Get-AgentDaemon)),$version" } else { '' }
}

$DaemonWord = try { Get-PuppetWord } catch { '' }
