# What a restart and a reboot ask of Salt. $SaltSettings holds salt-settings.py.

function Get-AgentSettingsPaths { Get-SaltPath 'conf' }

function Read-AgentSettings {
    $words = @('-IB', '-X', 'utf8', '-c', $SaltSettings, (Get-SaltPath 'conf')) + @(Get-LiveWord | Where-Object { $_ })
    $result = Invoke-Program (Get-SaltProgram 'Scripts\python.exe') $words
    $lines = $result.Output -split '\r?\n' -match '^\w+='
    $lines
    if (-not ($lines -match '^(read|fault)=')) { "fault=Salt's Python says: $(Get-LastWords $result)" }
}

# Each of these would leave a minion that Belay never hears again, with no older settings to go back to.
function Get-AgentStartObstacles([string[]]$Reading) {
    $closed = Get-Setting $Reading 'closed'
    if (Get-Setting $Reading 'renamed') { "Its settings now give it the id $(Get-Setting $Reading 'id'), which its daemon doesn't have: put the old one back first." }
    elseif ($closed) { "With the settings on its disk it would not reach its master: mend them first. $closed" }
    elseif (Get-Setting $Reading 'moved') { "Its settings now name $(Get-Setting $Reading 'master'), which is not the master that its daemon has: put the old one back first." }
    elseif (Get-Setting $Reading 'keyless') { 'Its key is gone from its disk, so the master would refuse the next daemon: put it back first.' }
    elseif (-not (Test-AgentReachesServer)) { 'With the settings and keys on its disk, salt-call test.ping fails there, and so would the next daemon: mend that first.' }
}

# Gives a sentence if it failed. The changes can quote a secret, so they are not logged.
function Invoke-AgentApply {
    $words = '-c', (Get-SaltPath 'conf'), '--retcode-passthrough', '--no-color', '-l', 'quiet', '--out', 'highstate', '--state-output', 'full'
    $result = Invoke-Program (Get-SaltProgram 'salt-call.exe') ($words + @('state.apply', $Order.apply, 'queue=True')) $Order.deadline
    if ($result.Status -ne 0) { "The SLS $($Order.apply) failed. $(Get-Gist $result)" }
}

# Gives a sentence if the minion would come up where Belay is not listening.
function Get-AgentMoveFault([string[]]$Reading) {
    $id, $isRenamed = (Get-Setting $Reading 'id'), (Get-Setting $Reading 'renamed')
    if ($isRenamed -and -not $Order.newId) { return "The SLS $($Order.apply) gives it the id $id, under which Belay would not hear it: pass --new-id." }
    if ($Order.newId -and -not $isRenamed) { return "The SLS $($Order.apply) did not change its id." }
    # A master that lets it in may still be the wrong one, so the host's own check can't keep a move.
    $place = "as $id on $(Get-Setting $Reading 'master')"
    if ($Order.newId -or $Order.newConnection) {
        Set-Value 'unproved' "Belay did not hear it $place in time."
        Set-Value 'remark' "It now answers $place."
    }
    elseif (Get-Setting $Reading 'moved') { Set-Value 'unproved' "Belay did not hear it $place in time. If that is another master, pass --new-connection." }
}

# Between the old daemon and the next.
function Initialize-AgentDaemon([string[]]$Reading) {
    # With cached grains a new daemon would report the old one's pid.
    Remove-Item -LiteralPath (Join-Path "$(Get-Setting $Reading 'cachedir')" 'grains.cache.p') -Force -ErrorAction SilentlyContinue
    Set-Value 'publish-port' "$(Get-Setting $Reading 'publish_port')"
    Set-Value 'logged' (Read-SaltLog $Reading).Length
}

# It may be no file, such as syslog.
function Read-SaltLog([string[]]$Reading) { try { Read-Text "$(Get-Setting $Reading 'log_file')" } catch { '' } }

function Get-AgentComplaint([string[]]$Reading) {
    $text = Read-SaltLog $Reading
    $errors = [regex]::Matches($text.Substring([Math]::Min([int](Get-Value 'logged'), $text.Length)), '\[(?:ERROR|CRITICAL) *\](?:\[\d+\])? *([^\r\n]{1,300})')
    $said = if ($errors.Count) { "The minion said: $($errors[$errors.Count - 1].Groups[1].Value.TrimEnd('. '))." }
    "$said $(Get-Setting $Reading 'closed')"
}
