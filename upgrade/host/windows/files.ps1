# Copies of the files that an installer can lose.

function Read-Base64([string]$Path) { [Convert]::ToBase64String([IO.File]::ReadAllBytes($Path)) }

# Their paths from that folder.
function Get-FilesBelow([string]$Folder) {
    if (-not (Test-Path -LiteralPath $Folder)) { return }
    Get-ChildItem -LiteralPath $Folder -File -Recurse -Force -Name
}

# The copy appears whole, and outlasts a power cut.
function Copy-File([string]$From, [string]$To) {
    $null = [IO.Directory]::CreateDirectory([IO.Path]::GetDirectoryName($To))
    $source = [IO.File]::Open($From, 'Open', 'Read', 'ReadWrite, Delete')
    try {
        $draft = [IO.File]::Create("$To.belay")
        try {
            $source.CopyTo($draft)
            $draft.Flush($true)
        }
        finally { $draft.Dispose() }
    }
    finally { $source.Dispose() }
    # A private key can be read-only.
    if (Test-Path -LiteralPath $To) { Remove-Item -LiteralPath $To -Force }
    [IO.File]::Move("$To.belay", $To)
}

# Gives $true, since a daemon must start again to see the file.
function Restore-File([string]$Path, [string]$Copy) {
    Write-Log "Putting back $Path."
    Copy-File $Copy $Path
    $true
}
