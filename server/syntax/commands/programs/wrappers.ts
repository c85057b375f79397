import { Call, type Programs } from "../shell/call.ts";
import { splitAt, unixArguments } from "../words/options.ts";
import { FIELD } from "../words/values.ts";

/** A program that runs the rest of its arguments as a command. Lists of options are separated by spaces. */
interface Wrapper {
  readonly valued?: string;
  /** How many operands come before the command. */
  readonly skips?: number;
  /** Options whose value is a line for a shell. */
  readonly line?: string;
  /** Options with which it runs nothing. */
  readonly idle?: string;
  /** Options with which it returns at once, or `true` if it always does. */
  readonly forks?: string | true;
  /** It becomes the command, and does not stay as its parent. */
  readonly replaced?: boolean;
}

const WRAPPERS: Readonly<Record<string, Wrapper>> = {
  "sudo doas": { valued: "-u --user -g --group -p -C -D -R -T -U", idle: "-l --list -v -e", forks: "-b --background" },
  "su runuser": { valued: "-s --shell -g -G -u", line: "-c --command" },
  env: { valued: "-u --unset -C --chdir", replaced: true },
  "nohup exec builtin busybox eatmydata": { valued: "-a", replaced: true },
  // It forks by itself only when it leads a process group, which a command of a job does not.
  setsid: { forks: "-f --fork", replaced: true },
  "nice ionice stdbuf": { valued: "-n --adjustment -c --class -i -o -e", replaced: true },
  "time systemd-cat systemd-inhibit": { valued: "-f -o -t -p --what --who --why --mode" },
  "sh:timeout gtimeout": { valued: "-s --signal -k --kill-after", skips: 1 },
  flock: { valued: "-w --wait --timeout -E", skips: 1, line: "-c --command" },
  "daemonize daemon": { valued: "-c -e -E -l -o -p -P -u", forks: true },
  screen: { valued: "-S -t -c", idle: "-X -r -x", forks: "-d" },
  xargs: { valued: "-n -I -P -d -L" },
};

function unwrap(call: Call, { valued = "", skips = 0, line = "", idle = "", forks = "", replaced }: Wrapper): unknown {
  const args = unixArguments(call.args, `${valued} ${line}`, "wrapper");
  if (args.has(idle)) return undefined;
  const stays = { ...call.frame, childOfJob: call.frame.childOfJob && !!replaced };
  const frame = forks === true || args.has(forks) ? Call.inBackground(stays) : stays;
  // `su root -c …` and `flock FILE -c …` take the option after an operand.
  const lineAt = args.operands.slice(0, 3).findIndex((word) => line.split(" ").includes(word));
  const takesLine = line !== "" && lineAt >= 0 && (skips === 0 || lineAt === skips);
  const text = args.value(line) ?? (takesLine ? args.operands[lineAt + 1] : undefined);
  if (text !== undefined) return call.runText(text, "sh", frame);
  const words = args.operands.slice(skips);
  const environment = [...frame.environment];
  while (/^\w+=/.test(words[0] ?? "")) {
    const [name, value = ""] = splitAt(words.shift() ?? "", "=");
    environment.push([name, value]);
  }
  const piped = call.program === "xargs" ? (frame.input?.trim().replace(/\s+/g, FIELD).split(FIELD) ?? []) : [];
  return call.run([...words, ...piped], { ...frame, environment });
}

export function wrappers(): Programs {
  return Object.fromEntries(Object.entries(WRAPPERS).map(([names, row]) => [names, (call) => unwrap(call, row)]));
}
