import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { getOrAdd } from "../../server/base/collections.ts";
import { Facts } from "../host/protocol.ts";
import { powerShellText } from "../host/quote.ts";
import type { HostScript, Piece } from "../model/fleet.ts";

interface Parcel extends Piece {
  readonly hash: string;
  /** What a host calls it when it prints `lacks=NAME`. */
  readonly name: string;
  /** Its text travels with this job. */
  readonly isEnclosed: boolean;
}

/** Only root can write under /run, and the next boot clears it. */
const SH_KEEP = `keep() {
  text=$(echo $2 | base64 -d | gzip -dc) || exit; copy=/run/belay/$1
  (umask 077 && mkdir -p /run/belay && printf %s "$text" >$copy.$$ && mv $copy.$$ $copy) 2>/dev/null || { rm -f $copy.$$; echo lacks=$1; }
  use
}`;
const SH_LOAD = `use() { PROGRAM="$PROGRAM\n$text"; eval "$text"; }
load() { text=$(cat /run/belay/$1); if [ "$text" ]; then use; else echo lacks=$1; lacks=1; fi; }`;
const SH_CHECK = '[ -z "$lacks" ] || exec echo skipped=yes';

/** Adds each piece to PROGRAM, and runs it. Those with a test come last, since it needs the others. */
function loadingInSh(parcels: readonly Parcel[]): string[] {
  const line = ({ name, text, isEnclosed, when }: Parcel): string => {
    const command = isEnclosed ? `keep ${name} ${gzipSync(text, { level: 9 }).toString("base64")}` : `load ${name}`;
    return when ? `if ${when}; then ${command}; fi </dev/null` : `${command} </dev/null`;
  };
  const groups = [parcels.filter(({ when }) => !when), parcels.filter(({ when }) => when)];
  return [
    ...(parcels.some(({ isEnclosed }) => isEnclosed) ? [SH_KEEP] : []),
    SH_LOAD,
    ...groups.flatMap((group) => (group.length > 0 ? [...group.map(line), SH_CHECK] : [])),
  ];
}

/** Sets $Library to the one piece. It is not packed: virus scanners take PowerShell that unpacks itself for malware. */
function loadingInPowerShell(parcels: readonly Parcel[]): string[] {
  return parcels.flatMap(({ name, hash, text, isEnclosed }) => [
    "$Copy = Join-Path $env:SystemRoot Logs\\Belay\\host.ps1",
    isEnclosed
      ? `$Library = ${powerShellText(text)}
try { $null = [IO.Directory]::CreateDirectory((Split-Path $Copy)); [IO.File]::WriteAllText($Copy, $Library) } catch { 'lacks=${name}' }`
      : `if (-not (Test-Path $Copy) -or (Get-FileHash $Copy).Hash -ne '${hash}') { 'lacks=${name}'; 'skipped=yes'; return }
$Library = [IO.File]::ReadAllText($Copy)`,
  ]);
}

/** A master sends each job to all its minions. So hosts keep the script's pieces, and ask for those that they lack. */
export class Delivery {
  /** By a piece's name, the hosts that have asked for it since it was last sent to them. */
  private readonly lacking = new Map<string, Set<string>>();

  /** What to send. The first job also carries, unasked, the pieces that every host needs. */
  textFor(ids: readonly string[], { text, parts, isPowerShell }: HostScript, isFirst: boolean): string {
    if (!parts) return text;
    const parcels = parts.pieces.map((piece): Parcel => {
      const hash = createHash("sha256").update(piece.text).digest("hex");
      const name = hash.slice(0, 16);
      const askers = ids.filter((id) => this.lacking.get(name)?.delete(id));
      return { ...piece, hash, name, isEnclosed: askers.length > 0 || (isFirst && !piece.when) };
    });
    return [parts.order, ...(isPowerShell ? loadingInPowerShell : loadingInSh)(parcels), parts.call].join("\n");
  }

  /** True if the host did nothing, for lack of a piece. */
  hear(id: string, output: string): boolean {
    const facts = new Facts({ output, error: "" });
    for (const name of facts.all("lacks")) getOrAdd(this.lacking, name, () => new Set<string>()).add(id);
    return facts.first("skipped") !== undefined;
  }
}
