# All that the Windows script knows of Salt, besides the names in the order.

# What must be byte for byte as before, and what must at least still be there.
$SaltIdentity = 'minion_id', 'pki\minion\minion.pem', 'pki\minion\minion.pub'
$SaltSettings = 'minion', 'minion.d', 'grains', 'pki\minion'

# `install_dir` or `root_dir`. An uninstall can remove the key, so a run remembers both.
function Get-SaltFolder([string]$Name) {
    $keys = 'HKLM:\SOFTWARE\Salt Project\Salt', 'HKLM:\SOFTWARE\WOW6432Node\Salt Project\Salt'
    $folder = (Get-ItemProperty -Path $keys -ErrorAction SilentlyContinue | Select-Object -First 1).$Name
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

# The packages that salt-pip installed for the present Python, as requirements.
function Get-SaltExtras {
    if (-not (Get-ChildItem -LiteralPath (Get-SaltFolder 'install_dir') -Filter 'extras-*')) { return }
    $python = (Invoke-Program (Get-SaltProgram 'Scripts\python.exe') '--version').Output -replace '^Python (\d+\.\d+).*', '$1'
    Get-ChildItem -LiteralPath (Get-SaltProgram "extras-$python") -Filter '*.dist-info' -ErrorAction SilentlyContinue |
        ForEach-Object { $_.Name -replace '-([^-]*)\.dist-info$', '==$1' }
}

# An MSI's DisplayVersion is 30.8.4, so the name is what tells the release.
function Get-AgentRelease($Entry) {
    if ($Entry.DisplayName -match '^Salt Minion (\d{4}\S*)') { $Matches[1] } else { $Entry.DisplayVersion }
}

function Write-AgentFacts {
    if (-not (Test-Path -LiteralPath (Get-SaltProgram 'salt-call.exe'))) {
        return Write-Fact problem "It has no $(Get-SaltProgram 'salt-call.exe'), as before 3006: upgrade it by hand."
    }
    Write-Fact trait onedir
    foreach ($extra in Get-SaltExtras) { Write-Fact extra $extra }
    foreach ($master in Invoke-SaltCall '--local', 'config.get', 'master') { Write-Fact master $master }
}

# Any option that names a master, an id or a config would replace the host's own.
function Get-AgentArguments([string]$Type) {
    if ($Type -eq 'exe') { '/S' } else { "INSTALLDIR=`"$(Get-Value 'install_dir')`" ROOTDIR=`"$(Get-Value 'root_dir')`"" }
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

function Save-Agent {
    foreach ($name in 'install_dir', 'root_dir') { Set-Value $name (Get-SaltFolder $name) }
    Set-Value 'extras' (@(Get-SaltExtras) -join "`n")
    # 4506 is the return port, which a minion that is locked out also holds.
    Set-Value 'ports' (@(Get-RemotePorts | Where-Object { $_ -ne 4506 }) -join ' ')
    $config = Get-SaltPath 'conf'
    $paths = $SaltIdentity + $SaltSettings | ForEach-Object { Join-Path $config $_ } | Where-Object { Test-Path -LiteralPath $_ }
    $files = @{}
    foreach ($file in $paths | ForEach-Object { Get-Item -LiteralPath $_ -Force }) {
        $below = if ($file.PSIsContainer) { Get-ChildItem -LiteralPath $file.FullName -File -Recurse -Force } else { $file }
        foreach ($each in $below) { $files[$each.FullName.Substring($config.Length + 1)] = Read-Base64 $each.FullName }
    }
    Set-Value 'config' (ConvertTo-Json $files)
}

# Salt has no lock that keeps runs out.
function Unlock-Agent {}

# Puts back what an installer lost. Gives $true if a daemon must start again to see it.
function Restore-AgentFiles {
    $config = Get-SaltPath 'conf'
    if (-not (Test-Path -LiteralPath $config)) { New-PrivateFolder $config }
    $identity = $SaltIdentity | ForEach-Object { Join-Path $config $_ }
    foreach ($file in (ConvertFrom-Json (Get-Value 'config')).PSObject.Properties) {
        $path = Join-Path $config $file.Name
        # An installer that found no config has written its default in place of the host's.
        $mustBeSame = $path -in $identity -or $file.Name -eq 'minion'
        if ((Test-Path -LiteralPath $path) -and (-not $mustBeSame -or (Read-Base64 $path) -ceq $file.Value)) { continue }
        Restore-File $path $file.Value
    }
    # With cached grains a new daemon would report its old version and pid.
    $grains = Get-SaltPath 'var\cache\salt\minion\grains.cache.p'
    if (Test-Path -LiteralPath $grains) {
        Remove-Item -LiteralPath $grains -Force
        $true
    }
}

function Restore-AgentExtras {
    if ($Order.skipSaltPip) { return }
    $present = @(Get-SaltExtras)
    $lost = @((Get-Value 'extras') -split "`n" | Where-Object { $_ -and $_ -notin $present })
    if (-not $lost) { return }
    $result = Invoke-Program (Get-SaltProgram 'salt-pip.exe') (@('install') + $lost) $Order.deadline
    if ($result.Status -ne 0) { throw "salt-pip could not install $lost again. $(Get-LastWords $result)" }
    $true
}

# The daemon itself is connected as it was before. salt-call can work where the daemon doesn't.
function Test-AgentConnected {
    $ports = -split (Get-Value 'ports')
    -not $ports -or (Get-RemotePorts | Where-Object { "$_" -in $ports })
}

function Test-AgentReachesServer {
    try { (Invoke-SaltCall 'test.ping') -eq $true } catch { $false }
}
