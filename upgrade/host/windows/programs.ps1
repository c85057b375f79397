# Running other programs.

function Get-SystemProgram([string]$Name) { Join-Path $env:SystemRoot "System32\$Name" }
function Get-PowerShellPath { Get-SystemProgram 'WindowsPowerShell\v1.0\powershell.exe' }

function Get-PowerShellArguments([string]$Script) {
    $text = "[IO.File]::ReadAllText('$($Script.Replace("'", "''"))')"
    '-NoProfile', '-NonInteractive', '-ExecutionPolicy', 'Bypass', '-Command', "& ([ScriptBlock]::Create($text))"
}

# Quoted as the C runtime reads a command line.
function Join-Arguments([string[]]$Words) {
    $quoted = foreach ($word in $Words) {
        if ($word -match '^[^\s"]+$') { $word } else { '"' + ($word -replace '(\\*)"', '$1$1\"' -replace '(\\+)$', '$1$1') + '"' }
    }
    $quoted -join ' '
}

# Gives Status, Output and Errors. The status is -1 for a program that can't start or takes too long.
function Invoke-Program([string]$Path, [string[]]$Words, [int]$Seconds = 60) {
    $start = [Diagnostics.ProcessStartInfo]::new($Path, (Join-Arguments $Words))
    $start.UseShellExecute = $false
    $start.RedirectStandardInput = $start.RedirectStandardOutput = $start.RedirectStandardError = $true
    try { $process = [Diagnostics.Process]::Start($start) }
    catch { return @{ Status = -1; Output = ''; Errors = $_.Exception.GetBaseException().Message } }
    $process.StandardInput.Close()
    $readers = $process.StandardOutput.ReadToEndAsync(), $process.StandardError.ReadToEndAsync()
    if (-not $process.WaitForExit($Seconds * 1000)) {
        Stop-Tree $process.Id
        return @{ Status = -1; Output = ''; Errors = "It took over $Seconds s." }
    }
    # A child that it left behind may hold the pipes open.
    $texts = foreach ($reader in $readers) { if ($reader.Wait(5000)) { $reader.Result.Trim() } else { '' } }
    @{ Status = $process.ExitCode; Output = $texts[0]; Errors = $texts[1] }
}

function Get-LastWords($Result) {
    $line = ("$($Result.Output)`n$($Result.Errors)".Trim() -split '\r?\n')[-1]
    $line.Substring(0, [Math]::Min($line.Length, 200))
}

function Stop-Tree([int]$Id) { $null = Invoke-Program (Get-SystemProgram 'taskkill.exe') '/F', '/T', '/PID', $Id }

# A new folder that only SYSTEM and administrators can read.
function New-PrivateFolder([string]$Path) {
    $null = [IO.Directory]::CreateDirectory($Path)
    $words = $Path, '/inheritance:r', '/grant:r', '*S-1-5-18:(OI)(CI)F', '*S-1-5-32-544:(OI)(CI)F'
    $result = Invoke-Program (Get-SystemProgram 'icacls.exe') $words
    if ($result.Status -ne 0) { throw "icacls could not protect ${Path}: $(Get-LastWords $result)" }
}
