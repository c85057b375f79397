# From the change to the end, for every action. Each step goes by what is on disk, so it can be taken again after a kill or a reboot.

$StableSeconds = 10
$SelfCheckSeconds = 90
$Endings = 'upgraded', 'restarted', 'rebooted', 'refused', 'rolled-back', 'failed', 'stranded'

function Invoke-Guard {
    $charge = Open-Lock 'work'
    if (-not $charge) { return }
    try {
        # The order may still be on its way in.
        $phase = Invoke-InTurn { Get-Phase }
        if (-not (Test-Ours)) { return }
        if ($phase -eq 'accepted') { Invoke-Step { Start-Action } } else { Write-Log 'The guard has taken over.' }
        while ((Get-Phase) -notin $Endings) { Invoke-Step { Step-Run } }
        Unlock-Agent
        Invoke-InTurn { Clear-Run }
    }
    finally { $charge.Dispose() }
}

# Whatever goes wrong, the way leads back.
function Invoke-Step([scriptblock]$Action) {
    try { & $Action }
    catch {
        Write-Log "Error: $_ $($_.ScriptStackTrace)"
        Set-Verdict back "The $Job met an error: $($_.Exception.GetBaseException().Message)"
        $null = Resume-AgentService
        Start-Sleep -Seconds 30
    }
}

function Step-Run {
    $phase = Get-Phase
    if ($phase -in '', 'accepted', 'downloading', 'waiting') { Enter-Phase failed "The $Job was interrupted before the $Change." }
    elseif ((Get-Verdict) -eq 'keep') { Enter-Phase $Done "$(Get-Value 'remark') $(Get-Value 'reboot')" }
    elseif (Get-Verdict) { Undo-Action }
    elseif ($phase -in 'verifying', 'proving') { Wait-Verdict }
    else { Step-Action $phase }
}

function Enter-Proof { if ($Order.verify) { Enter-Phase verifying } else { Enter-Phase proving } }

function Test-Overdue { (Get-Now) -ge [long](Get-Value 'began') + $Order.deadline }

# Starts the service if it is down, and says whether it was.
function Resume-AgentService {
    $isDown = Test-ServiceDown
    if ($isDown) { Restart-AgentService }
    $isDown
}

# Returns once there is a verdict: Belay's, or the host's own.
function Wait-Verdict {
    $deaths = 0
    while (-not (Get-Verdict)) {
        if (Resume-AgentService) {
            if (++$deaths -ge 4) { Set-Verdict back "$($Agent.service) does not stay up $Since." }
            Start-Sleep -Seconds 2
        }
        elseif (Test-Overdue) { Invoke-SelfCheck }
        elseif ((Get-Phase) -eq 'verifying' -and (Test-AgentConnected)) { Invoke-Verify }
        else { Start-Sleep -Milliseconds 700 }
    }
}

function Invoke-Verify {
    $ending = 'if (-not $?) { exit $(if ($LASTEXITCODE) { $LASTEXITCODE } else { 1 }) }'
    $trap = 'trap { [Console]::Error.WriteLine($_); exit 1 }'
    Set-Value 'verify.ps1' "`$ErrorActionPreference = 'Stop'`n$trap`n$($Order.verify)`n$ending`nexit 0`n"
    $seconds = [Math]::Max([long](Get-Value 'began') + $Order.deadline - (Get-Now), 30)
    $result = Invoke-Program (Get-PowerShellPath) (Get-PowerShellArguments (Get-WorkPath 'verify.ps1')) $seconds
    if ($result.Status -eq 0) { return Enter-Phase proving }
    Write-Log "--verify said: $($result.Output) $($result.Errors)"
    Set-Verdict back "The --verify command ended with status $($result.Status). $(Get-Gist $result) Its output is in $LogFile."
}

# The lines of a command's output that say why it failed: Salt's failed states, or else complaints, or else the end.
function Get-Gist($Result) {
    $text = "$($Result.Output)`n$($Result.Errors)"
    $lines = @($text -split '\s*\n\s*' | Where-Object { $_ })
    $states = [regex]::Matches($text, '(?m)^ *ID: (.*?)\r?\n(?: *(?:Function|Name): .*\n)* *Result: False\s+Comment: ([^\r\n]*)')
    $gist = @($states | ForEach-Object { "$($_.Groups[1].Value): $($_.Groups[2].Value)" })
    if (-not $gist) { $gist = @($lines -match 'error|fail|fatal|critical|denied|refused|not found') }
    if (-not $gist) { $gist = @($lines | Select-Object -Last 2) }
    (@($gist | Select-Object -First 3) -replace '^(.{200}).+', '$1') -join ' | ' -replace '([^.])$', '$1.'
}

# Nobody has confirmed in time. A stable daemon that reaches its server stays.
function Invoke-SelfCheck {
    Write-Log 'No confirmation by the deadline. The host checks for itself.'
    $limit = (Get-Now) + $SelfCheckSeconds
    while (-not (Get-Verdict)) {
        $before = Get-AgentDaemon
        Start-Sleep -Seconds $StableSeconds
        if ((Resume-AgentService) -or -not $before -or (Get-AgentDaemon) -ne $before) { $fault = "$($Agent.service) does not stay up $Since." }
        elseif (-not ((Test-AgentConnected) -and (Test-AgentReachesServer))) { $fault = "$($Agent.service) did not reach its server $Since." }
        elseif (Get-Value 'unproved') { $fault = Get-Value 'unproved' }
        else {
            if ((Get-Phase) -eq 'verifying') { Invoke-Verify }
            return Set-Verdict keep
        }
        if ((Get-Now) -ge $limit) { Set-Verdict back $fault }
    }
}

# Whatever happened, the service runs. A daemon that was just started gets time to show that it stays.
function Complete-Run([string]$Ending, [string]$Reason) {
    foreach ($try in 1..3) {
        Start-Sleep -Seconds 3
        if (-not (Resume-AgentService)) { break }
    }
    Enter-Phase $Ending "$Reason $(Get-Value 'reboot')"
}
