# The installed agent, as Windows lists it.

function Get-Products {
    $keys = 'HKLM:\SOFTWARE', 'HKLM:\SOFTWARE\WOW6432Node' | ForEach-Object { "$_\Microsoft\Windows\CurrentVersion\Uninstall\*" }
    # Get-ItemProperty reads every value, and throws at a malformed one of any program.
    foreach ($entry in Get-Item -Path $keys -ErrorAction SilentlyContinue) {
        if ([string]$entry.GetValue('DisplayName') -notmatch $Agent.product) { continue }
        $is32Bit = $entry.PSPath -match 'WOW6432Node' -or -not [Environment]::Is64BitProcess
        @{
            Version = [string](Get-AgentRelease $entry)
            Type    = if ($entry.GetValue('WindowsInstaller') -eq 1) { 'msi' } else { 'exe' }
            Arch    = if ($is32Bit) { 'x86' } else { 'amd64' }
            Code    = $entry.PSChildName
        }
    }
}

function Get-Product { Get-Products | Select-Object -First 1 }

function Write-ProductFacts {
    $product = Get-Product
    if (-not $product) { return }
    Write-Fact type $product.Type
    Write-Fact package $product.Version
    Write-Fact installed $Agent.service
}

# No revision or suffix, and 3008.0 as 3008.
function Get-Release([string]$Version) { $Version -replace '[-~.]?rc', 'rc' -replace '[-+~].*' -replace '(\.0)+(rc|$)', '$2' }

function Test-SameRelease([string]$One, [string]$Other) { (Get-Release $One) -eq (Get-Release $Other) }

function Test-NewerRelease([string]$One, [string]$Other) {
    $keys = foreach ($version in $One, $Other) {
        $numbers, $candidate = (Get-Release $version) -split 'rc'
        $parts = (@($numbers -split '\.') + 0, 0, 0)[0..3] + $(if ($candidate) { $candidate } else { 999999999 })
        -join ($parts | ForEach-Object { "$_".PadLeft(9, '0') })
    }
    [string]::CompareOrdinal($keys[0], $keys[1]) -gt 0
}

# A setup exe that is cut short can leave its entry behind, so the service and the files must agree.
function Test-Holds([string]$Version) {
    $products = @(Get-Products)
    $products.Count -eq 1 -and (Test-SameRelease $products[0].Version $Version) -and (Get-AgentService) -and (Test-AgentWhole $Version)
}
