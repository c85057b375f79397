# Fetching and running the installers that the order lists.

function Get-InstallerType($Installer) { if ((Get-SourceName $Installer) -like '*.msi') { 'msi' } else { 'exe' } }

# Those of the same kind as the installed product.
function Get-Installers($Product) {
    foreach ($installer in $Order.installers) {
        $name = if ($installer.agent) { $installer.agent } else { 'salt' }
        $arch = if ($installer.arch) { $installer.arch } else { 'amd64' }
        if ($name -eq $Agent.name -and $arch -eq $Product.Arch -and (Get-InstallerType $installer) -eq $Product.Type) { $installer }
    }
}

function Find-Installer($Product, [string]$Version) {
    Get-Installers $Product | Where-Object { Test-SameRelease $_.version $Version } | Select-Object -First 1
}

function Test-WebSource($Installer) { $Installer.source -match '^https?://' }

# A query can hold a token.
function Get-SourceName($Installer) { $Installer.source -replace '\?.*' }

function Open-WebSource([string]$Url) {
    # Zero leaves the choice to Windows. Older defaults lack TLS 1.2.
    if ([int][Net.ServicePointManager]::SecurityProtocol -ne 0) {
        [Net.ServicePointManager]::SecurityProtocol = [Net.ServicePointManager]::SecurityProtocol -bor [Net.SecurityProtocolType]::Tls12
    }
    $request = [Net.WebRequest]::Create($Url)
    $request.Timeout = $request.ReadWriteTimeout = 30000
    $request.GetResponse()
}

# Throws unless the source is there.
function Assert-Source($Installer) {
    if (Test-WebSource $Installer) { (Open-WebSource $Installer.source).Close() } else { Assert-AgentSource $Installer }
}

function Save-Installer($Installer, [string]$Name) {
    $path = Get-WorkPath "$Name.$(Get-InstallerType $Installer)"
    Write-Log "Downloading $(Get-SourceName $Installer)."
    if (-not (Test-WebSource $Installer)) { Save-AgentSource $Installer $path }
    $file = [IO.File]::Open($path, 'OpenOrCreate', 'ReadWrite')
    try {
        if (Test-WebSource $Installer) {
            $response = Open-WebSource $Installer.source
            try { $response.GetResponseStream().CopyTo($file) } finally { $response.Close() }
        }
        $file.Flush($true)
        $file.Position = 0
        $sum = [BitConverter]::ToString([Security.Cryptography.SHA256]::Create().ComputeHash($file)).Replace('-', '').ToLower()
    }
    finally { $file.Dispose() }
    if ($sum -ne $Installer.sha256) { throw "The SHA-256 of $(Get-SourceName $Installer) is $sum, not $($Installer.sha256)." }
}

# Names an installer that is at work: any MSI, or one that an earlier worker of ours started.
function Get-BusyInstaller {
    $own = Get-CimInstance Win32_Process | Where-Object { $_.CommandLine -match 'belay-upgrade[\\/](old|new)\.|Belay[\\/].*-remove\.log' }
    if ($own) { return "process $(@($own)[0].ProcessId) ($(@($own)[0].Name))" }
    $mutex = $null
    try { if (-not [Threading.Mutex]::TryOpenExisting('Global\_MSIExecute', [ref]$mutex)) { return } }
    catch [UnauthorizedAccessException] { return 'Windows Installer' }
    $mutex.Dispose()
    'Windows Installer'
}

# Never interrupted, however long it takes. `Start-Process -Wait` would also wait for a daemon that it starts.
function Invoke-Installer([string]$Path, [string]$Line) {
    Write-Log "Running $Path $Line"
    try { $process = Start-Process -FilePath $Path -ArgumentList $Line -WorkingDirectory $env:SystemRoot -NoNewWindow -PassThru }
    catch {
        Write-Log "It could not be started. $_"
        return -1
    }
    # Windows PowerShell loses the exit code unless the handle is taken at once.
    $null = $process.Handle
    while (-not $process.WaitForExit(2000)) { Resume-HungService }
    Write-Log "It ended with status $($process.ExitCode)."
    $process.ExitCode
}

function Invoke-Msi([string]$Line, [string]$Name) {
    $record = Join-Path $LogFolder "$($Order.run)-$Name.log"
    $status = Invoke-Installer (Get-SystemProgram 'msiexec.exe') "$Line /qn /norestart /l*v `"$record`""
    if ($status -eq 3010) { Set-Value 'reboot' 'Windows must restart to finish: the installer ended with status 3010.' }
    $status
}

# Runs the installer `new` or `old`, and gives its exit status.
function Install-Product([string]$Name, [string]$Version) {
    $type = Get-Value 'type'
    $path = Get-WorkPath "$Name.$type"
    Initialize-AgentInstall
    if ($type -eq 'exe') { return Invoke-Installer $path (Get-AgentArguments $type) }
    # An MSI refuses to replace a newer one, and does nothing over itself.
    foreach ($product in @(Get-Products | Where-Object { $_.Type -eq 'msi' -and -not (Test-NewerRelease $Version $_.Version) })) {
        $null = Invoke-Msi "/x $($product.Code)" 'remove'
        $null = Restore-AgentFiles
    }
    $isListed = Get-Products | Where-Object { Test-SameRelease $_.Version $Version }
    $repair = if ($isListed) { 'REINSTALL=ALL REINSTALLMODE=vamus ' } else { '' }
    Invoke-Msi "/i `"$path`" $repair$(Get-AgentArguments $type)" $Name
}
