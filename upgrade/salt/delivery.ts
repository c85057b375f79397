import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { powerShellText } from "../host/quote.ts";
import type { HostScript } from "../model/fleet.ts";

/** What a host prints while it has no copy of the library. */
const MISSING = "script=missing";

/** Code that sets the variable that a call needs: from the text itself, which it also keeps, or from that copy. */
interface Loader {
  whole(library: string, hash: string): string;
  brief(hash: string): string;
}

/** Only root can write under /run, and the next boot clears it. */
const SH: Loader = {
  whole: (library, hash) => `copy=/run/belay/${hash.slice(0, 16)}
LIBRARY=$(echo ${gzipSync(library, { level: 9 }).toString("base64")} | base64 -d | gzip -dc) || exit
(umask 077 && mkdir -p /run/belay && printf %s "$LIBRARY" >$copy.$$ && mv $copy.$$ $copy) 2>/dev/null ||
  { rm -f $copy.$$; echo ${MISSING}; }`,
  brief: (hash) => `LIBRARY=$(cat /run/belay/${hash.slice(0, 16)}); [ "$LIBRARY" ] || exec echo ${MISSING}`,
};

const WINDOWS_COPY = "$Copy = Join-Path $env:SystemRoot Logs\\Belay\\host.ps1";

/** Not packed: virus scanners take PowerShell that unpacks itself for malware. */
const POWERSHELL: Loader = {
  whole: (library) => `${WINDOWS_COPY}
$Library = ${powerShellText(library)}
try { $null = [IO.Directory]::CreateDirectory((Split-Path $Copy)); [IO.File]::WriteAllText($Copy, $Library) } catch { '${MISSING}' }`,
  brief: (hash) => `${WINDOWS_COPY}
if (-not (Test-Path $Copy) -or (Get-FileHash $Copy).Hash -ne '${hash}') { '${MISSING}'; return }
$Library = [IO.File]::ReadAllText($Copy)`,
};

/** A master sends each job to all its minions. So hosts keep the script's library, and later jobs only call it. */
export class Delivery {
  private readonly lacking = new Set<string>();

  /** What to send. A host that turns out to lack the library does nothing, and gets it when it is asked again. */
  textFor(ids: readonly string[], { text, parts, isPowerShell }: HostScript, isOnlyTry: boolean): string {
    if (!parts) return text;
    const loader = isPowerShell ? POWERSHELL : SH;
    const hash = createHash("sha256").update(parts.library).digest("hex");
    const needsLibrary = isOnlyTry || ids.some((id) => this.lacking.has(id));
    return `${needsLibrary ? loader.whole(parts.library, hash) : loader.brief(hash)}\n${parts.call}`;
  }

  hear(id: string, output: string): void {
    if (output.split(/\r?\n/).includes(MISSING)) this.lacking.add(id);
    else if (output !== "") this.lacking.delete(id);
  }
}
