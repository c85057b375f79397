import { expect, test } from "vitest";
import { parsePowerShell } from "../../../server/syntax/commands/syntax/powershell.ts";
import { run } from "../../support/cache.ts";
import { condaPackage } from "../../support/packages.ts";
import ownScript from "./command-names.ps1";

const SCRIPTS = [
  "choco install x --version=1.2 -y; salt-call.bat --out=json test.ping; msiexec /i a.msi MASTER=a,b",
  "if ((Get-Item a).Length -gt 1MB) { Remove-Item a } elseif (Test-Path b) { a }\nelse { b }",
  "& 'C:\\a b\\x.exe' /S 2>&1 | Out-Null; . .\\lib.ps1; .\\run.ps1 -A:$true *> log",
  '"a $(Get-Date -f "HH") `$(no) ""b""" | Write-Host; \'$(no); no\' | Out-File x',
  "$t = @'\nno; 'no'\n'@\n$u = @\"\n\"no\" $(yes)\n\"@\nlast",
  "first `\n  -A 1 <# no; no #> -B 2 # no\nsecond |\n  third",
  "$h = @{ A = Get-A; 'B' = @(Get-B; Get-C)\n C = 1 }; Use @h",
  "function F { [CmdletBinding()] param([Parameter(Mandatory)][string[]]$A, $B = 'x') begin { one } process { two } }",
  "try { one } catch [System.IO.IOException], [Exception] { two } finally { three }",
  "for ($i = 0; $i -lt 3; $i++) { one }; do { two } until (three); foreach ($x in four) { five }",
  "switch -Regex (one) { 'a' { two } { $_ -gt 1 } { three } default { four } }",
  "[Net.ServicePointManager]::SecurityProtocol = [Net.SecurityProtocolType]::Tls12; [void](one).Go((two), 3)",
  "$a, $b = one; $c.D[0] += two; return three",
  "one && two || three; 7z x a.zip; cmd --% /c a;b",
  "one | % { no } | ? Name -eq a | foreach { no }",
];

/** Every command in a tree that has a literal name. A method call is not one. */
function namesIn(node): string[] {
  if (typeof node !== "object" || node === null) return [];
  const name =
    node.kind === "simple" && node.words[0].every((part) => typeof part === "string") && node.words[0].join("");
  return [...(name && !/^\.\w+$/.test(name) ? [name] : []), ...Object.values(node).flatMap(namesIn)];
}

test("the splitter finds the commands that PowerShell's parser finds", () => {
  const scripts = [...SCRIPTS, ownScript];
  const pwsh = `${condaPackage("powershell", "7.6.6")}/bin/pwsh`;
  const real = JSON.parse(
    run(pwsh, ["-NoProfile", "-File", `${import.meta.dirname}/command-names.ps1`], { input: JSON.stringify(scripts) }),
  );
  expect(scripts.map((text) => namesIn(parsePowerShell(text)).sort())).toEqual(real.map((names) => names.sort()));
});
