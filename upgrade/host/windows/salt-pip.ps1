# The packages that salt-pip installed, which a new bundled Python does not see. $SaltPip holds salt-pip.py.

$PipTrialSeconds = 120

# The folder that holds packages, with 3.N in place of a version that follows the Python.
function Get-PipFolder {
    $pattern = if ($env:SALT_EXTRAS_DIR) { $env:SALT_EXTRAS_DIR } else { Get-SaltProgram 'extras-3.*' }
    if (-not (Get-Item -Path (Join-Path $pattern '*.*-info') -ErrorAction SilentlyContinue)) { return }
    $pattern -replace '\*$', 'N'
}

# Gives the lines of salt-pip.py, and a problem if that didn't come to its end.
function Invoke-PipStep([string]$Verb, [string]$Folder, [int]$Seconds) {
    if (-not $Folder) { return }
    $words = '-IB', '-X', 'utf8', '-c', $SaltPip, $Verb, $Folder, (Get-WorkPath 'pip'), [string]$Order.to, (Get-SaltPath 'conf')
    $result = Invoke-Program (Get-SaltProgram 'Scripts\python.exe') $words $Seconds
    if ($Verb -eq 'restore' -and $result.Errors) { Write-Log "pip said: $($result.Errors)" }
    $result.Output -split '\r?\n' -match '^(extra|note|problem|changed)='
    if ($result.Status -ne 0 -and $Verb -ne 'skip') {
        "problem=Belay can't carry over the salt-pip packages in ${Folder}: pass --skip-salt-pip to go without. $(Get-LastWords $result)"
    }
}

function Get-PipProblem([string[]]$Lines) { @($Lines) -like 'problem=*' -replace '^problem=' }

function Get-PipFacts { Invoke-PipStep $(if ($Order.skipSaltPip) { 'skip' } else { 'try' }) (Get-PipFolder) $PipTrialSeconds }

# Hours can lie between preflight and a host's wave.
function Get-AgentObstacles { Get-PipProblem (Get-PipFacts) }

function Save-PipPackages {
    if ($Order.skipSaltPip) { return }
    Set-Value 'extras' (Get-PipFolder)
    $problem = Get-PipProblem (Invoke-PipStep 'save' (Get-Value 'extras') $Order.deadline)
    if ($problem) { throw $problem }
}

function Restore-AgentExtras {
    $lines = @(Invoke-PipStep 'restore' (Get-Value 'extras') $Order.deadline)
    $problem = Get-PipProblem $lines
    if ($problem) { throw $problem }
    if ($lines) { $true }
}
