# Reads a JSON list of scripts, and prints for each the names of its commands, as PowerShell's own parser finds them.
$isCommand = { param($node) $node -is [System.Management.Automation.Language.CommandAst] }
$names = foreach ($text in ([Console]::In.ReadToEnd() | ConvertFrom-Json)) {
    $errors = $null
    $tree = [System.Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$errors)
    if ($errors) { throw "Not PowerShell: $($errors[0])" }
    # The splitter keeps a script block as text, to be read if something runs it.
    $commands = $tree.FindAll($isCommand, $true) | Where-Object {
        $above = $_.Parent
        while ($above -and $above -isnot [System.Management.Automation.Language.ScriptBlockExpressionAst]) { $above = $above.Parent }
        -not $above
    }
    , @($commands | ForEach-Object { $_.GetCommandName() } | Where-Object { $_ })
}
ConvertTo-Json -InputObject @($names) -Depth 3
