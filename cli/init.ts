import { existsSync } from "node:fs";
import { stringify } from "yaml";
import schema from "../schemas/belay.schema.json" with { type: "json" };
import { filesToCheck } from "../server/analysis/analyzer.ts";
import { counted, printable } from "../server/base/text/words.ts";
import { Workspace } from "../server/base/workspace/workspace.ts";
import { SETTINGS_FILE, settingsFor } from "../server/config/settings/settings.ts";
import { toPath } from "../server/disk/files.ts";
import { mainRootsOf } from "../server/salt/tree/main-roots.ts";
import { save } from "./save.ts";
import { Failure } from "./shared/failure.ts";
import { openSession, shownPath } from "./shared/session.ts";

/** Writes a `belay.yaml` for the working directory: what Belay finds there, and the other settings as comments. */
export function init(flags: { readonly saltVersion?: string }): number {
  if (existsSync(SETTINGS_FILE)) throw new Failure(`There is a ${SETTINGS_FILE} here already; edit it, or remove it.`);
  if (flags.saltVersion !== undefined && !new RegExp(schema.properties.saltVersion.pattern).test(flags.saltVersion))
    throw new Failure(`"${flags.saltVersion}" is not a Salt version such as 3006.25.`);
  const { files, options } = openSession([], flags);
  const workspace = new Workspace(files, options);
  const { roots, pillarRoots } = mainRootsOf(workspace, filesToCheck(workspace, [toPath(".")]));
  const shown = (folders: readonly string[]): string[] | undefined =>
    folders.length > 0 ? folders.map((folder) => shownPath(folder) || ".") : undefined;
  const sections = [
    section("Salt's file roots.", "roots", shown(roots), "[salt]"),
    section("Salt's pillar roots.", "pillarRoots", shown(pillarRoots), "[pillar]"),
    section(
      "What the minions run. Without it, a pitfall of 3006 or 3008 counts.",
      "saltVersion",
      flags.saltVersion,
      '"3006.25"',
    ),
    section("Files not to check.", "exclude", undefined, '["vendor/**"]'),
    section(
      "States that salt-call or salt-ssh applies, and not the minion.",
      "runsOutsideAgent",
      undefined,
      '["bootstrap/**"]',
    ),
    section(
      "off, info, warning or error, for any id that `belay rules` lists.",
      "rules",
      undefined,
      "{salt/unguarded-restart: off}",
    ),
    section(
      "Ways to the master, for `belay upgrade`.",
      "connections",
      undefined,
      "{prod: {via: ssh, host: salt.example.com, sudo: true}}",
    ),
  ];
  const above = settingsFor(workspace, toPath(".")).path;
  save([[SETTINGS_FILE, sections.join("\n")]]);
  const found = `${counted(roots.length, "file root")} and ${counted(pillarRoots.length, "pillar root")}`;
  process.stdout.write(`Wrote ${SETTINGS_FILE}, with ${found}.\n`);
  if (above) process.stderr.write(`${printable(shownPath(above))} no longer applies here: copy what you need of it.\n`);
  return 0;
}

function section(comment: string, key: string, value: unknown, example: string): string {
  return `# ${comment}\n${value === undefined ? `# ${key}: ${example}\n` : stringify({ [key]: value })}`;
}
