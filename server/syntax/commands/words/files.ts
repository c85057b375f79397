import type { Command } from "./command.ts";
import { type Arguments, cmdletArguments, isAmong, unixArguments, windowsArguments } from "./options.ts";
import { fileName, hostPath, isUrl } from "./paths.ts";

/** These need no more of a command than its words and its directory. Paths come back resolved against that. */
type Invocation = Pick<Command, "program" | "words" | "dialect" | "directory">;

export interface Transfer {
  readonly from: string;
  /** A file, or the folder that it is put in. */
  readonly to: string;
}

const REMOVERS = "rm unlink shred rmdir rd del erase remove-item ri";
const MOVERS = "mv move move-item ren rename-item";
const COPIERS = `cp rsync install copy xcopy robocopy copy-item ${MOVERS}`;
const WRITERS = "tee touch truncate set-content add-content out-file new-item";
const WEB_CMDLETS = "invoke-webrequest iwr invoke-restmethod irm start-bitstransfer";
const CURL_VALUED = "-o --output -H --header -u --user -x --proxy -X -d --data -m --max-time --retry -A -w --cacert";

function sorted({ program, words, dialect }: Invocation): Arguments {
  const args = words.slice(1);
  if (dialect === "sh") return unixArguments(args, program === "install" ? "-m -o -g" : "-e --expression --exclude");
  if (dialect === "cmd" || isAmong(program, "xcopy robocopy")) return windowsArguments(args);
  return cmdletArguments(args, "path literalpath filepath destination newname value encoding itemtype exclude filter");
}

function namedPaths(command: Invocation): string[] {
  const args = sorted(command);
  const named = args.values("path literalpath filepath").flatMap((list) => list.split(","));
  return [...named, ...args.operands, ...args.values("destination newname")].map((path) =>
    hostPath(command.directory, path),
  );
}

/** Deleted, or moved away. A path may hold `*`. */
export function pathsRemoved(command: Invocation): string[] {
  const { program, words, directory } = command;
  if (program === "find" && words.includes("-delete") && !words.some((word) => /^-i?(name|path|mtime)$/.test(word))) {
    return [hostPath(directory, words[1] ?? ".")];
  }
  if (isAmong(program, MOVERS)) return pathsCopied(command).map(({ from }) => from);
  return isAmong(program, REMOVERS) ? namedPaths(command) : [];
}

/** Copied or moved. Packing an archive is a copy into it, and unpacking one a copy out of it. */
export function pathsCopied(command: Invocation): Transfer[] {
  if (command.program === "tar") return archived(command);
  if (!isAmong(command.program, COPIERS)) return [];
  const paths = namedPaths(command).slice(0, command.program === "robocopy" ? 2 : undefined);
  const to = paths.pop() ?? "";
  return paths.map((from) => ({ from, to }));
}

function archived({ words: [, mode = "", ...rest], directory }: Invocation): Transfer[] {
  const args = unixArguments([mode.startsWith("-") ? mode : `-${mode}`, ...rest], "-f --file -C --directory");
  const archive = hostPath(directory, args.value("-f --file") ?? "-");
  const folder = args.value("-C --directory") ?? directory;
  if (args.has("-x --extract")) return [{ from: archive, to: folder ?? "/" }];
  return args.operands.map((path) => ({ from: hostPath(folder, path), to: archive }));
}

/** Redirected to, edited, copied to or downloaded to. */
export function pathsWritten(command: Command): string[] {
  const paths = [...command.redirects];
  if (command.program === "sed") {
    const args = sorted(command);
    if (args.has("-i --in-place")) paths.push(...namedPaths(command).slice(args.has("-e --expression") ? 0 : 1));
  } else if (isAmong(command.program, WRITERS)) {
    paths.push(...namedPaths(command).slice(0, command.dialect === "sh" ? undefined : 1));
  }
  const transfers = [...pathsCopied(command), ...downloadsOf(command)];
  return [...paths, ...transfers.flatMap(({ to }) => to ?? [])];
}

export function urlsFetched(command: Invocation): string[] {
  const { program, words } = command;
  const fetches = /^(rpm|yum|dnf|zypper|msiexec|apt-key|(yum-config-manager|add-apt-repository)|pip[\d.]*)$/;
  if (fetches.test(program)) return words.flatMap((word) => /\b(?:https?|ftp):\/\/\S+/.exec(word) ?? []);
  return downloadsOf(command).map(({ from }) => from);
}

/** With no `to`, the content goes to the command's output. */
export function downloadsOf({ program, words, dialect, directory }: Invocation): { from: string; to?: string }[] {
  const args = words.slice(1);
  const saved = (urls: readonly string[], to: (url: string) => string | undefined): { from: string; to?: string }[] =>
    urls.map((from) => {
      const path = to(from);
      return path && path !== "-" ? { from, to: hostPath(directory, path) } : { from };
    });
  const aliased = dialect === "powershell" && args.some((arg) => /^-(outf|uri|useb)/i.test(arg));
  if (isAmong(program, WEB_CMDLETS) || (aliased && isAmong(program, "curl wget"))) {
    const named = cmdletArguments(args, "uri source outfile destination method headers proxy timeoutsec");
    const [url, second] = [...named.values("uri source"), ...named.operands];
    return saved(url ? [url] : [], () => named.value("outfile destination") ?? second);
  }
  if (program === "curl") {
    const named = unixArguments(args, CURL_VALUED);
    const keepsName = named.has("-O --remote-name");
    return saved(named.operands.filter(isAddress), (url) => (keepsName ? fileName(url) : named.value("-o --output")));
  }
  if (isAmong(program, "wget fetch")) {
    const output = program === "wget" ? "-O --output-document" : "-o --output";
    const named = unixArguments(args, `${output} -o -P --directory-prefix -t -T --header`);
    const folder = named.value("-P --directory-prefix");
    return saved(named.operands.filter(isAddress), (url) => named.value(output) ?? hostPath(folder, fileName(url)));
  }
  if (!isAmong(program, ".downloadfile .downloadstring bitsadmin certutil")) return [];
  const list = program.startsWith(".") ? (args[0]?.split(",") ?? []) : args;
  return saved(list.filter(isUrl), (url) => list[list.indexOf(url) + 1]);
}

/** curl and wget also take an address with no scheme. */
function isAddress(word: string): boolean {
  return isUrl(word) || /^[\w-]+(\.[\w-]+)+(\/|$)/.test(word);
}
