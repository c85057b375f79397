// What the commands share: the workspace that their options describe (this file), input, output and failures.

import { accessSync, constants, existsSync, readFileSync, statSync } from "node:fs";
import { relative, sep } from "node:path";
import schema from "../../schemas/belay.schema.json" with { type: "json" };
import { invalidSettings } from "../../server/analysis/rules/own.ts";
import { type Files, withFiles } from "../../server/base/workspace/files.ts";
import { type Options, Workspace } from "../../server/base/workspace/workspace.ts";
import { settingsFor, whyNoUpgrade } from "../../server/config/settings/settings.ts";
import { causeOf, diskFiles, toPath } from "../../server/disk/files.ts";
import { shippedFormula } from "../../server/disk/formula.ts";
import type { Finding } from "../../server/model/finding.ts";
import { pillarReads } from "../../server/salt/tree/pillar-reads.ts";
import { Failure } from "./failure.ts";
import { readGrains, readPillar } from "./host-data.ts";
import { tuneForShortRun } from "./v8.ts";

const STDIN = "-";

/** The flags that `check`, `fix` and `order` share. */
export interface TreeFlags {
  readonly root?: readonly string[];
  readonly grains?: string;
  readonly pillar?: string;
  readonly saltVersion?: string;
  readonly upgradeTo?: string;
  readonly config?: string;
  readonly stdinFilename?: string;
  readonly reportUnusedSuppressions?: boolean;
}

/** What a command works on. */
export interface Session {
  readonly files: Files;
  readonly options: Options;
  readonly paths: readonly string[];
  /** The path that standard input stands for, if it is read. */
  readonly piped?: string;
}

export function openSession(names: readonly string[], flags: TreeFlags): Session {
  tuneForShortRun();
  if (flags.saltVersion !== undefined && !/^\d{4}(\.\d+)*(\D.*)?$/.test(flags.saltVersion)) {
    throw new Failure(`"${flags.saltVersion}" is not a Salt version such as 3006.25.`);
  }
  if (flags.upgradeTo !== undefined && !new RegExp(schema.properties.upgradeTo.pattern).test(flags.upgradeTo)) {
    throw new Failure(`"${flags.upgradeTo}" is not a Salt version such as 3008.4.`);
  }
  const sources = sourcesOf(names, flags);
  const grains = flags.grains === undefined ? undefined : readGrains(flags.grains);
  const options: Options = {
    folders: [".", ...names.filter((name) => existsSync(`${name}/`))].map(toPath),
    roots: flags.root?.map((root) => existing(`${root}/`, `The root "${root}" is not a folder.`)),
    grains,
    saltVersion: flags.saltVersion,
    upgradeTo: flags.upgradeTo,
    config: flags.config === undefined ? undefined : existingFile(flags.config),
    reportUnusedSuppressions: flags.reportUnusedSuppressions,
    formula: shippedFormula,
  };
  if (flags.upgradeTo !== undefined) refuseDowngrade(new Workspace(sources.files, options), sources.paths);
  if (flags.pillar === undefined) return { ...sources, options };
  const isRead = pillarReads(new Workspace(sources.files, options), sources.paths);
  return { ...sources, options: { ...options, pillar: readPillar(flags.pillar, grains?.id, isRead) } };
}

function refuseDowngrade(workspace: Workspace, paths: readonly string[]): void {
  for (const path of paths) {
    const reason = whyNoUpgrade(settingsFor(workspace, path));
    if (reason) throw new Failure(reason);
  }
}

function sourcesOf(names: readonly string[], flags: TreeFlags): Omit<Session, "options"> {
  if (!names.includes(STDIN) && !(flags.stdinFilename && names.length === 0)) {
    if (flags.stdinFilename) process.stderr.write('--stdin-filename is ignored, since no path is "-".\n');
    return { files: diskFiles, paths: (names.length > 0 ? names : ["."]).map((name) => existing(name)) };
  }
  if (names.length > 1) throw new Failure('Standard input ("-") can\'t be given together with other paths.');
  const piped = toPath(flags.stdinFilename ?? "stdin.sls");
  return { files: withFiles(diskFiles, new Map([[piped, readFileSync(0)]])), paths: [piped], piped };
}

/** For a command that takes no paths. */
export async function openWorkspace(flags: TreeFlags): Promise<Workspace> {
  const { files, options } = openSession([], flags);
  const workspace = new Workspace(files, options);
  const settings = settingsFor(workspace, toPath("."));
  // Judging settings means loading every rule.
  if (settings.path)
    refuseBadSettings(
      workspace,
      (await import("../../server/analysis/analyzer.ts")).settingsFindings(workspace, settings),
    );
  return workspace;
}

/** A path as output shows it: relative to the working directory, with `/`. */
export function shownPath(path: string): string {
  return relative(".", path).replaceAll(sep, "/");
}

/** Results under the wrong settings would mislead, so a fault in them ends the command. */
export function refuseBadSettings(workspace: Workspace, findings: readonly Finding[]): void {
  const fault = findings.find((finding) => finding.rule === invalidSettings.id);
  if (!fault) return;
  const line = workspace.file(fault.at.path)?.position(fault.at.start).line ?? 0;
  throw new Failure(`${shownPath(fault.at.path)}:${line + 1}: ${fault.message}`);
}

function existing(name: string, complaint = `There is no file or folder "${name}".`): string {
  try {
    if (statSync(name).isDirectory()) accessSync(name, constants.R_OK | constants.X_OK);
  } catch (error) {
    const isDenied = (error as NodeJS.ErrnoException).code === "EACCES";
    throw new Failure(isDenied ? `Can't read ${name}: ${causeOf(error)}.` : complaint);
  }
  return toPath(name);
}

function existingFile(name: string): string {
  if (existsSync(`${name}/`)) throw new Failure(`"${name}" is a folder. Give --config the path of a settings file.`);
  return existing(name);
}
