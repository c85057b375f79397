# Preflight. It changes nothing, and the worker goes through the same checks again.

function Get-Identity { $env:COMPUTERNAME -replace '\W', '_' }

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
    if (-not $service) { "There is no service $($Agent.service), so Belay can't restart it." }
    elseif ($service.StartMode -eq 'Disabled') { "The service $($Agent.service) is disabled, so it could not be started again: enable it." }
    elseif ($service.StartName -notin 'LocalSystem', 'NT AUTHORITY\SYSTEM') {
        "The service $($Agent.service) runs as $($service.StartName), which the installer would reset: upgrade it by hand."
    }
    $free = [long]([IO.DriveInfo]::new($ProgramFolder).AvailableFreeSpace / 1MB)
    if ($free -lt $Agent.megabytes) { "The disk of $ProgramFolder has $free MB free, and the upgrade needs $($Agent.megabytes) MB: make room." }
}

function Get-Problems {
    # The integrity levels High and System.
    if ((Invoke-Program (Get-SystemProgram 'whoami.exe') '/groups').Output -notmatch 'S-1-16-(12288|16384)') {
        return "Belay's commands run as $env:USERNAME there, and installing needs an administrator."
    }
    $product = Get-Product
    if (-not $product) { return "$($Agent.service) was not installed by a setup exe or an MSI there: upgrade it the way it was installed." }
    Write-Fact type $product.Type
    Write-Fact package $product.Version
    Write-Fact installed $Agent.service
    foreach ($installer in Get-Installers $product) { Write-Fact offered $installer.version }
    Write-AgentFacts
    if (Test-Guarded) { "Another upgrade (run $(Get-Value 'run')) is under way there: wait for it to end." }
    if (-not (Wait-Until { -not (Get-BusyInstaller) } 10)) { "Another install is going ($(Get-BusyInstaller)): wait for it to end." }
    if (-not $Order.to) { return }
    $new = Find-Installer $product $Order.to
    if ($new) { Write-Fact note "SYSTEM runs $(Get-SourceName $new), once its SHA-256 has been checked." }
    Get-Obstacles $product
}

# The last line shows that no check was cut short.
function Invoke-Inspect {
    Write-Fact clock (Get-Now)
    Write-Fact identity (Get-Identity)
    Write-Fact daemon $DaemonWord
    foreach ($problem in Get-Problems) { Write-Fact problem $problem }
    Write-Fact inspected yes
}
