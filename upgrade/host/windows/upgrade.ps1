# The action `upgrade`: its checks, the install, and the way back.

$Change, $Done, $Since = 'install', 'upgraded', "on $($Order.to)"

function Get-SourceObstacle($Installer) {
    try { Assert-Source $Installer }
    catch { "It can't fetch $(Get-SourceName $Installer): $($_.Exception.GetBaseException().Message)" }
}

# A sentence for each thing that stands between this product and the target.
function Get-Obstacles($Product) {
    $kind = "$($Product.Arch) $($Product.Type)"
    $new = Find-Installer $Product $Order.to
    if ($new) { Get-SourceObstacle $new }
    else { "There is no $kind of $($Order.to): add one under installers in belay.yaml." }
    if ($Order.rollback) {
        $old = Find-Installer $Product $Product.Version
        if ($old) { Get-SourceObstacle $old }
        else { "There is no $kind of $($Product.Version), so there is no way back: add one under installers in belay.yaml, or pass --no-rollback." }
    }
    if (@(Get-Products).Count -gt 1) { "Windows lists $($Agent.service) more than once: remove the stale entry." }
    $service = Get-AgentService
    Get-ServiceObstacle
    if ($service -and $service.StartName -notin 'LocalSystem', 'NT AUTHORITY\SYSTEM') {
        "The service $($Agent.service) runs as $($service.StartName), which the installer would reset: upgrade it by hand."
    }
    $free = [long]([IO.DriveInfo]::new($ProgramFolder).AvailableFreeSpace / 1MB)
    if ($free -lt $Agent.megabytes) { "The disk of $ProgramFolder has $free MB free, and the upgrade needs $($Agent.megabytes) MB: make room." }
}

function Get-ActionProblems {
    $product = Get-Product
    if (-not $product) { return "$($Agent.service) was not installed by a setup exe or an MSI there: upgrade it the way it was installed." }
    foreach ($installer in Get-Installers $product) { Write-Fact offered $installer.version }
    Write-AgentFacts
    if (-not (Wait-Until { -not (Get-BusyInstaller) } 10)) { "Another install is going ($(Get-BusyInstaller)): wait for it to end." }
    if (-not $Order.to) { return }
    $new = Find-Installer $product $Order.to
    if ($new) { Write-Fact note "SYSTEM runs $(Get-SourceName $new), once its SHA-256 has been checked." }
    Get-Obstacles $product
}

# Gives a sentence if the install can't begin. Until it does, nothing has changed.
function Initialize-Install {
    Enter-Phase downloading
    $product = Get-Product
    if (-not $product) { return "$($Agent.service) is no longer installed." }
    $problems = @(Get-Obstacles $product) + @(Get-AgentObstacles)
    if ($problems) { return $problems -join ' ' }
    Save-Installer (Find-Installer $product $Order.to) 'new'
    if ($Order.rollback) { Save-Installer (Find-Installer $product $product.Version) 'old' }
    $problem = Wait-Turn
    if ($problem) { return $problem }
    if ((Get-Product).Version -ne $product.Version) { return 'Something else changed its version meanwhile.' }
    Set-Value 'from' $product.Version
    Set-Value 'type' $product.Type
    Set-Value 'start-type' (Get-StartType)
    Set-Value 'daemon' (Get-AgentDaemon)
    Save-Agent
    Set-Value 'began' (Get-Now)
    Enter-Phase installing
}

function Start-Action {
    try { $problem = Initialize-Install }
    catch { $problem = "The install could not be prepared. $($_.Exception.GetBaseException().Message)" }
    if ($problem) { return Enter-Phase failed $problem }
    $status = Install-Product 'new' $Order.to
    # Another MSI slipped in first.
    if ($status -eq 1618) {
        Wait-Installers
        $status = Install-Product 'new' $Order.to
    }
    Set-Value 'status' $status
}

function Step-Action([string]$Phase) { if ($Phase -eq 'installing') { Complete-Install } else { Start-NewDaemon } }

# An install that hangs is never interrupted, but it shouldn't leave the agent stopped either.
function Resume-HungService {
    if ((Get-Phase) -eq 'installing' -and (Test-Overdue) -and (Get-AgentService).State -eq 'Stopped') { Invoke-ServiceControl start }
}

function Wait-Installers {
    while (Get-BusyInstaller) {
        Start-Sleep -Seconds 2
        Resume-HungService
    }
}

# What is installed decides: a silent setup exe ends with 0 whatever happened.
function Complete-Install {
    Wait-Installers
    if (Test-Holds $Order.to) { return Enter-Phase restarting }
    $status = Get-Value 'status'
    if (-not $status) { return Set-Verdict back 'The install was interrupted.' }
    $said = "The installer ended with status $status."
    if (-not (Test-Holds (Get-Value 'from'))) { return Set-Verdict back "The install left no working $($Order.to). $said" }
    $null = Restore-Service
    Complete-Run failed "The install changed nothing. $said"
}

# Puts back what the installer lost, and sees that a new daemon runs. Gives a sentence if something stays lost.
function Restore-Service {
    Restore-StartType (Get-Value 'start-type')
    $needsRestart = $true
    try { $needsRestart = (@(Restore-AgentFiles) + @(Restore-AgentExtras)) -contains $true }
    catch { "$_" }
    $isStale = (Get-AgentDaemon) -eq (Get-Value 'daemon') -and -not (Test-SameRelease (Get-Product).Version (Get-Value 'from'))
    if ($needsRestart -or $isStale -or (Test-ServiceDown)) { Restart-AgentService }
}

function Start-NewDaemon {
    $problem = Restore-Service
    if ($problem) { Set-Verdict back $problem } else { Enter-Proof }
}

# One try. The task stays, and tries again, for as long as the old version is not whole.
function Undo-Action {
    $why = Get-VerdictReason
    Wait-Installers
    if (-not $Order.rollback) { return Complete-Run stranded "$why It was not rolled back, as --no-rollback asked." }
    if ((Get-Phase) -ne 'rolling-back') { Enter-Phase rolling-back $why }
    Stop-AgentService
    $null = Install-Product 'old' (Get-Value 'from')
    if (Test-Holds (Get-Value 'from')) { return Complete-Run rolled-back "$why $(Restore-Service)" }
    Write-Log 'The old version did not go in. Trying again in 30 s.'
    $null = Resume-AgentService
    Start-Sleep -Seconds 30
}
