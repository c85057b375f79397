# The short questions that Belay asks, besides `status`.

# Disarms the guard, but only through the very daemon that Belay has already heard from.
function Invoke-Confirm {
    if ($DaemonWord -in $Order.proven -and (Test-Ours) -and (Get-Phase) -eq 'proving') {
        Set-Verdict keep
        $null = Wait-Until { (Get-Phase) -ne 'proving' } 10
    }
    Invoke-Status
}

# Ends the run on the old version. An order that is still on its way will find the entry and do nothing.
function Invoke-Cancel {
    Invoke-InTurn {
        Clear-Abandoned
        if (Test-Ours) { Set-Verdict back "Belay could not prove the $Job through the daemon." }
        elseif ((Get-Phase) -in '', 'accepted') { Enter-Phase failed 'The order did not start on the host in time.' }
    }
    Invoke-Status
}

function Invoke-About {
    Write-Fact daemon $DaemonWord
    Write-ProductFacts
}

function Invoke-Log {
    $text = Read-Text $LogFile
    if (-not $text) { $text = "This host has no log of run $($Order.run)." }
    Write-Reply $text.Substring([Math]::Max($text.Length - 60000, 0))
}
