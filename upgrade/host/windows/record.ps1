# What a host keeps about a run. $Order and $Agent come before this text.

Set-StrictMode -Version 1
$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue'

# Not under ProgramData, where any user could plant the script that SYSTEM then runs.
$ProgramFolder = if ($env:ProgramW6432) { $env:ProgramW6432 } else { $env:ProgramFiles }
$WorkFolder = Join-Path $ProgramFolder 'belay-upgrade'
$LogFolder = Join-Path $env:SystemRoot 'Logs\Belay'
$LogFile = Join-Path $LogFolder "$($Order.run).log"
$Job = if ($Order.action) { $Order.action } else { 'upgrade' }
$Utf8 = [Text.UTF8Encoding]::new($false)
$Replies = [Collections.Generic.List[string]]::new()

function Get-Now { ([DateTimeOffset](Get-Date)).ToUnixTimeSeconds() }
function Join-Lines([string]$Text) { ($Text -replace '\s*[\r\n]\s*', ' ').Trim() }
function Get-WorkPath([string]$Name) { Join-Path $WorkFolder $Name }

# On a console, past PowerShell's formatter and the code page. A remote session has none, and gets $Replies at the end.
function Write-Reply([string]$Text) {
    if ($Host.Name -ne 'ConsoleHost') { return $Replies.Add($Text) }
    $bytes = $Utf8.GetBytes("$Text`n")
    [Console]::OpenStandardOutput().Write($bytes, 0, $bytes.Length)
}

function Write-Fact([string]$Key, [string]$Value) { Write-Reply "$Key=$(Join-Lines $Value)" }

# Empty if there is no such file. It keeps nobody from writing or deleting.
function Read-Text([string]$Path) {
    try { $file = [IO.File]::Open($Path, 'Open', 'Read', 'ReadWrite, Delete') }
    catch [IO.FileNotFoundException], [IO.DirectoryNotFoundException] { return '' }
    try { [IO.StreamReader]::new($file, $Utf8).ReadToEnd() } finally { $file.Dispose() }
}

function Add-Text([string]$Path, [string]$Text) {
    $bytes = $Utf8.GetBytes($Text)
    $file = [IO.File]::Open($Path, 'Append', 'Write', 'ReadWrite, Delete')
    try {
        $file.Write($bytes, 0, $bytes.Length)
        $file.Flush($true)
    }
    finally { $file.Dispose() }
}

# A run holds some of the disk in reserve, so that it can record its end on a full one.
function Write-Record([string]$Path, [string]$Text) {
    try { Add-Text $Path $Text }
    catch {
        Remove-Item -LiteralPath (Get-WorkPath 'reserve') -ErrorAction SilentlyContinue
        Add-Text $Path $Text
    }
}

function Write-Log([string]$Text) {
    $time = (Get-Date).ToUniversalTime().ToString('s')
    Write-Record $LogFile "[belay ${time}Z] $(Join-Lines $Text)`r`n"
}

function Get-Value([string]$Name) { Read-Text (Get-WorkPath $Name) }

# A value appears whole, and the first one stands.
function Set-Value([string]$Name, [string]$Value) {
    $draft = Get-WorkPath "$Name.$([Guid]::NewGuid())"
    Write-Record $draft $Value
    try { [IO.File]::Move($draft, (Get-WorkPath $Name)) }
    catch { if (-not (Get-Value $Name)) { throw } }
}

function Test-Ours { (Get-Value 'run') -eq $Order.run }
function Enter-Phase([string]$Phase, [string]$Reason) { Write-Log "phase $Phase $($Reason.Trim())" }

# The log is the record of the phases.
function Get-LastEntry {
    $entries = [regex]::Matches((Read-Text $LogFile), '(?m)^\x00*\[belay \S+\] phase (\S+) ?(.*?)\r?\n')
    if ($entries.Count -eq 0) { return @{ Phase = ''; Reason = '' } }
    $groups = $entries[$entries.Count - 1].Groups
    @{ Phase = $groups[1].Value; Reason = $groups[2].Value }
}

function Get-Phase { (Get-LastEntry).Phase }

# `keep`, or `back` with a reason. The first verdict stands, so a confirmation can't cross a rollback.
function Set-Verdict([string]$Verdict, [string]$Reason) { Set-Value 'verdict' "$Verdict $Reason" }
function Get-Verdict { ((Get-Value 'verdict') -split ' ')[0] }
function Get-VerdictReason { (Get-Value 'verdict') -replace '^\S+ ' }

# Windows frees the lock, and removes its file, however this process ends.
function Open-Lock([string]$Name) {
    $null = [IO.Directory]::CreateDirectory($LogFolder)
    try { [IO.FileStream]::new((Join-Path $LogFolder "$Name.lock"), 'OpenOrCreate', 'ReadWrite', 'None', 1, [IO.FileOptions]::DeleteOnClose) }
    catch [IO.IOException], [UnauthorizedAccessException] { $null }
}

function Wait-Until([scriptblock]$Condition, [int]$Seconds) {
    $giveUpAt = (Get-Now) + $Seconds
    while ($true) {
        $outcome = & $Condition
        if ($outcome -or (Get-Now) -ge $giveUpAt) { return $outcome }
        Start-Sleep -Milliseconds 300
    }
}

# Runs a step while no other order is being accepted, cancelled or cleared away.
function Invoke-InTurn([scriptblock]$Step) {
    $turn = Wait-Until { Open-Lock 'orders' } 60
    if (-not $turn) { throw "$LogFolder is locked, or can't be written." }
    try { & $Step } finally { $turn.Dispose() }
}

# A process's start time is fixed, where LastBootUpTime moves whenever the clock is set.
function Get-BootId {
    $init = Get-CimInstance Win32_Process -Filter "Name='wininit.exe'" | Where-Object { $_.Name -eq 'wininit.exe' } | Select-Object -First 1
    if ($init) { $init.CreationDate.ToUniversalTime().ToString('s') }
}

function Get-OtherRun {
    $other = Get-Value 'action'
    "Another $(if ($other) { $other } else { 'upgrade' }) (run $(Get-Value 'run')) is under way there: wait for it to end."
}

function Invoke-Status {
    $entry = Get-LastEntry
    Write-Fact phase $entry.Phase
    Write-Fact reason $entry.Reason
    Write-Fact daemon $DaemonWord
    Write-Fact package (Get-Product).Version
    if ($Job -eq 'reboot') { Write-Fact boot (Get-BootId) }
    $began = Get-Value 'began'
    if ($began -and (Test-Ours)) { Write-Fact installing_for ((Get-Now) - [long]$began) }
}
