# All that the Windows script knows of Salt, besides the names in the order.

# What must be byte for byte as before. An installer that found no config writes its default in place of the host's.
$SaltIdentity = 'conf\minion', 'conf\minion_id', 'conf\pki\minion\minion.pem', 'conf\pki\minion\minion.pub'
# What must at least still be there. 3006's MSI deletes srv whenever it is removed or replaced.
$SaltKept = 'conf', 'srv'
# What the setup exe removes of an old release.
$SaltProgramFiles = 'salt*.exe', 'multi-minion*', 'ssm.exe', 'uninst.exe', 'DLLs', 'Include', 'Lib', 'libs', 'Scripts', 'configs'

function Get-SaltKey {
    Get-Item -Path 'HKLM:\SOFTWARE\Salt Project\Salt', 'HKLM:\SOFTWARE\WOW6432Node\Salt Project\Salt' -ErrorAction SilentlyContinue
}

# `install_dir` or `root_dir`. An uninstall can remove the key, so a run remembers both.
function Get-SaltFolder([string]$Name) {
    $folder = Get-SaltKey | Select-Object -First 1 | ForEach-Object { $_.GetValue($Name) }
    if (-not $folder) { $folder = Get-Value $Name }
    if (-not $folder) { $folder = "$env:SystemDrive\salt" }
    [Environment]::ExpandEnvironmentVariables($folder).TrimEnd('\')
}

function Get-SaltProgram([string]$Name) { Join-Path (Get-SaltFolder 'install_dir') $Name }
function Get-SaltPath([string]$Name) { Join-Path (Get-SaltFolder 'root_dir') $Name }

# Under a bad release any Salt command can hang.
function Invoke-SaltCall([string[]]$Words, [int]$Seconds = 60) {
    $options = '-c', (Get-SaltPath 'conf'), '--log-file-level', 'quiet', '-l', 'quiet', '--out', 'json'
    $result = Invoke-Program (Get-SaltProgram 'salt-call.exe') ($options + $Words) $Seconds
    if ($result.Output -notmatch '^\{') { throw "salt-call gave no answer. $(Get-LastWords $result)" }
    (ConvertFrom-Json $result.Output).local
}

# An MSI's DisplayVersion is 30.8.4, so the name is what tells the release.
function Get-AgentRelease($Entry) {
    if ($Entry.GetValue('DisplayName') -match '^Salt Minion (\d{4}\S*)') { $Matches[1] } else { $Entry.GetValue('DisplayVersion') }
}

function Write-AgentFacts {
    if (-not (Test-Path -LiteralPath (Get-SaltProgram 'salt-call.exe'))) {
        return Write-Fact problem "It has no $(Get-SaltProgram 'salt-call.exe'), as before 3006: upgrade it by hand."
    }
    Write-Fact trait onedir
    foreach ($line in Get-PipFacts) { Write-Reply $line }
    foreach ($master in Invoke-SaltCall '--local', 'config.get', 'master') { Write-Fact master $master }
}

# Any option that names a master, an id or a config would replace the host's own. The setup exe forgets its folder.
function Get-AgentArguments([string]$Type) {
    if ($Type -eq 'exe') { "/S /install-dir=`"$(Get-Value 'install_dir')`"" }
    else { "INSTALLDIR=`"$(Get-Value 'install_dir')`" ROOTDIR=`"$(Get-Value 'root_dir')`"" }
}

function Assert-AgentSource($Installer) {
    $sum = Invoke-SaltCall 'cp.hash_file', $Installer.source
    if (-not $sum.hsum) { throw 'The master has no such file.' }
    if ($sum.hash_type -eq 'sha256' -and $sum.hsum -ne $Installer.sha256) { throw "Its SHA-256 is $($sum.hsum), not $($Installer.sha256)." }
}

function Save-AgentSource($Installer, [string]$Path) {
    $null = Invoke-SaltCall 'cp.get_file', $Installer.source, $Path -Seconds $Order.deadline
    if (-not (Test-Path -LiteralPath $Path)) { throw "The master did not send $($Installer.source)." }
}

function Test-AgentWhole([string]$Version) {
    $said = (Invoke-Program (Get-SaltProgram 'salt-call.exe') '--version').Output
    $said -match '^salt-call\S* (\S+)' -and (Test-SameRelease $Matches[1] $Version)
}

# The service's own process is only the wrapper, ssm.exe.
function Get-AgentDaemon {
    [string](Get-ServiceProcesses | Where-Object { $_.Name -eq 'salt-minion.exe' } | Select-Object -First 1).ProcessId
}

# A salt-call holds files that the installer must replace. A job's file holds its function; only Salt can tell if it is alive.
function Test-AgentBusy {
    if (Get-CimInstance Win32_Process | Where-Object { $_.Name -eq 'salt-call.exe' }) { return $true }
    $jobs = Get-ChildItem -LiteralPath (Get-SaltPath 'var\cache\salt\minion\proc') -File -ErrorAction SilentlyContinue
    ($jobs | Where-Object { (Read-Text $_.FullName) -match 'state\.' }) -and (Invoke-SaltCall '--local', 'saltutil.is_running', 'state.*')
}

# 4506 is the return port, which a minion that is locked out also holds.
function Save-AgentHealth { Set-Value 'ports' (@(Get-RemotePorts | Where-Object { $_ -ne 4506 }) -join ' ') }

function Save-Agent {
    foreach ($name in 'install_dir', 'root_dir') { Set-Value $name (Get-SaltFolder $name) }
    Save-PipPackages
    Set-Value 'remove-config' (Get-SaltKey | ForEach-Object { $_.GetValue('REMOVE_CONFIG') })
    Save-AgentHealth
    foreach ($name in $SaltKept) {
        foreach ($file in Get-FilesBelow (Get-SaltPath $name)) { Copy-File (Get-SaltPath "$name\$file") (Get-WorkPath "kept\$name\$file") }
    }
}

function Initialize-AgentInstall {
    # An MSI that was installed with MINION_CONFIG remembers this, and would then delete the whole root folder.
    foreach ($key in Get-SaltKey | Where-Object { $_.GetValue('REMOVE_CONFIG') }) { Remove-ItemProperty -LiteralPath $key.PSPath -Name 'REMOVE_CONFIG' }
    # The setup exe overwrites no file, and clears away only a release that Windows lists. One that was cut short isn't.
    if ((Get-Value 'type') -ne 'exe' -or (Get-Product)) { return }
    Get-ChildItem -LiteralPath (Get-Value 'install_dir') -Force -ErrorAction SilentlyContinue |
        Where-Object { $name = $_.Name; $SaltProgramFiles | Where-Object { $name -like $_ } } |
        ForEach-Object { Remove-Item -LiteralPath $_.FullName -Recurse -Force }
}

function Unlock-Agent {
    $value = Get-Value 'remove-config'
    if ($value) { Get-SaltKey | ForEach-Object { Set-ItemProperty -LiteralPath $_.PSPath -Name 'REMOVE_CONFIG' -Value $value } }
}

# Puts back what an installer lost. Gives $true if a daemon must start again to see it.
function Restore-AgentFiles {
    if (-not (Test-Path -LiteralPath (Get-SaltPath 'conf'))) { New-PrivateFolder (Get-SaltPath 'conf') }
    $identity = $SaltIdentity | ForEach-Object { Get-SaltPath $_ }
    foreach ($file in Get-FilesBelow (Get-WorkPath 'kept')) {
        $path, $copy = (Get-SaltPath $file), (Get-WorkPath "kept\$file")
        if ((Test-Path -LiteralPath $path) -and ($path -notin $identity -or (Read-Base64 $path) -ceq (Read-Base64 $copy))) { continue }
        Restore-File $path $copy
    }
    # With cached grains a new daemon would report its old version and pid.
    $grains = Get-SaltPath 'var\cache\salt\minion\grains.cache.p'
    if (Test-Path -LiteralPath $grains) {
        Remove-Item -LiteralPath $grains -Force
        $true
    }
}

# The daemon itself is connected as it was before. salt-call can work where the daemon doesn't.
function Test-AgentConnected {
    $ports = -split (Get-Value 'ports')
    -not $ports -or (Get-RemotePorts | Where-Object { "$_" -in $ports + (Get-Value 'publish-port') })
}

function Test-AgentReachesServer {
    try { (Invoke-SaltCall 'test.ping') -eq $true } catch { $false }
}
