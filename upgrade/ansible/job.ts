import type { ChildProcess } from "node:child_process";
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { causeOf } from "../../server/disk/files.ts";
import { fieldsOf, parseJson, textsOf } from "../base/json.ts";
import { lastLine } from "../local/process.ts";
import type { AnsibleConnection } from "../model/connection.ts";
import { UpgradeError } from "../model/error.ts";
import callback from "./callback.py";
import { complaintIn, startAnsible } from "./command.ts";

/** One task on one host, as callback.py writes it. */
export interface TaskResult {
  readonly host: string;
  readonly task: string;
  readonly state: "ok" | "failed" | "unreachable";
  readonly stdout?: string;
  readonly stderr?: string;
  readonly msg?: string;
}

export interface Results {
  readonly tasks: readonly TaskResult[];
  /** Once the playbook has come to its end. */
  readonly totals?: { readonly reached: readonly string[]; readonly failed: readonly string[] };
}

export interface Launch {
  readonly hosts: readonly string[];
  readonly plays: readonly object[];
  readonly words: readonly string[];
  /** Further files for the job's folder, by name. */
  readonly files?: Readonly<Record<string, string>>;
  readonly keepsOutput?: boolean;
}

/** One run of `ansible-playbook`. It writes only to files, so it can outlive Belay, and be read by the next. */
export class Job {
  readonly log: string;
  private readonly resultsFile: string;

  constructor(readonly folder: string) {
    this.log = join(folder, "ansible.log");
    this.resultsFile = join(folder, "results.jsonl");
  }

  async start(connection: AnsibleConnection, launch: Launch): Promise<ChildProcess> {
    // Ansible loads the plugins that lie beside a playbook, on top of the user's own.
    this.write({
      "callback_plugins/belay.py": callback,
      "play.json": JSON.stringify(launch.plays),
      limit: launch.hosts.join("\n"),
      "ansible.log": "",
      ...launch.files,
    });
    const log = openSync(this.log, "a");
    // Without a comma, Ansible would split the path at its spaces.
    const limit = `--limit=@${join(this.folder, "limit")},`;
    return startAnsible(
      connection,
      ["ansible-playbook", limit, ...launch.words, join(this.folder, "play.json")],
      ["ignore", log, log],
      { BELAY_RESULTS: this.resultsFile, BELAY_KEEPS_OUTPUT: launch.keepsOutput ? "yes" : "" },
    ).finally(() => closeSync(log));
  }

  write(files: Readonly<Record<string, string>>): void {
    try {
      for (const [name, text] of Object.entries(files)) {
        const path = join(this.folder, name);
        mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
        writeFileSync(path, text, { mode: 0o600 });
      }
    } catch (error) {
      throw new UpgradeError(`Can't write to ${this.folder}: ${causeOf(error)}.`);
    }
  }

  results(): Results {
    const lines = textOf(this.resultsFile).split("\n").map(parseJson);
    const totals = lines.map(fieldsOf).find((line) => line.reached !== undefined);
    return {
      tasks: lines.filter((line) => fieldsOf(line).host !== undefined) as TaskResult[],
      totals: totals && { reached: textsOf(totals.reached), failed: textsOf(totals.failed) },
    };
  }

  /** Why Ansible ended early. */
  complaint(): string {
    return complaintIn(textOf(this.log));
  }
}

/** What went wrong in a task, in one line. */
export function faultOf({ state, stdout = "", stderr = "", msg = "" }: TaskResult): string {
  // With a terminal, ssh adds a line of its own to stderr, and the command's goes to stdout.
  const said = lastLine(stderr.replace(/^(Shared c|C)onnection to .* closed\.\s*$/gm, ""));
  if (state === "ok") return said;
  const isVague = /^(non-zero return code|The command exited with a non-zero return code\.)?$/.test(msg);
  return isVague ? said || lastLine(stdout) || msg : lastLine(msg);
}

function textOf(path: string): string {
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}
