import belaySchema from "../../../schemas/belay.schema.json" with { type: "json" };
import connectionsSchema from "../../../schemas/connections.schema.json" with { type: "json" };
import { SourceFile } from "../../base/text/source-file.ts";
import type { Span } from "../../base/text/span.ts";
import { compareVersions, partsOf } from "../../base/versions/version.ts";
import { join, parentOf, resolveFrom } from "../../base/workspace/paths.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import type { Problem, Severity } from "../../model/finding.ts";
import { checkedYaml } from "./checked-yaml.ts";
import { matcher } from "./globs.ts";

export const SETTINGS_FILE = "belay.yaml";

/** `belay.yaml` with the workspace's options laid over it. Paths are absolute. */
export interface Settings {
  /** The file that they come from, if there is one. */
  readonly path: string | undefined;
  /** Empty where Belay is to find them. */
  readonly roots: readonly string[];
  readonly pillarRoots: readonly string[];
  readonly saltVersion: string | undefined;
  /** The Salt version that the minions are to move to. */
  readonly upgradeTo: string | undefined;
  /** The Salt extensions that the hosts have, as pip names them. */
  readonly extensions: readonly string[];
  /** The `os_family` of each kind of host that fixes are to serve, if the user has listed them. */
  readonly platforms: readonly string[] | undefined;
  /** Settings of the master, under Salt's own names. */
  readonly master: Readonly<Record<string, unknown>>;
  readonly rules: ReadonlyMap<string, { readonly level: Severity | "off"; readonly at: Span }>;
  readonly gates: readonly string[];
  readonly connections: Readonly<Record<string, unknown>>;
  readonly installers: readonly unknown[] | undefined;
  /** The command line refuses to run while there are any. */
  readonly problems: readonly Problem[];
  excludes(path: string): boolean;
  /** `undefined` where Belay is to tell by the look of the project. */
  readonly runsOutsideAgent: ((path: string) => boolean) | undefined;
}

interface Written {
  readonly roots?: string[];
  readonly pillarRoots?: string[];
  readonly exclude?: string[];
  readonly saltVersion?: string;
  readonly upgradeTo?: string;
  readonly extensions?: string[];
  readonly platforms?: string[];
  readonly runsOutsideAgent?: string[];
  readonly master?: Record<string, unknown>;
  readonly rules?: Record<string, Severity | "off">;
  readonly gates?: string[];
  readonly connections?: Record<string, unknown>;
  readonly installers?: unknown[];
}

const readSettings = checkedYaml<Written>(belaySchema, connectionsSchema);

/** The settings for a file or folder: those of the nearest `belay.yaml` at or above it. */
export const settingsFor = query((workspace, path): Settings => {
  const folder = workspace.isFolder(path) ? path : (parentOf(path) ?? path);
  return settingsIn(workspace, workspace.options.config ?? nearestFile(workspace, folder));
});

const nearestFile: (workspace: Workspace, folder: string) => string = query((workspace, folder) => {
  const path = join(folder, SETTINGS_FILE);
  const content = workspace.content(path);
  // In a folder that may not be entered, any name gives an error.
  if (content instanceof SourceFile || (content && workspace.isFile(path))) return path;
  const parent = parentOf(folder);
  return parent ? nearestFile(workspace, parent) : "";
});

const settingsIn = query((workspace, path): Settings => {
  const content = path ? (workspace.content(path) ?? { reason: "There is no such file." }) : undefined;
  const checked = content instanceof SourceFile ? readSettings(content) : undefined;
  const written = checked?.data ?? {};
  const folder = parentOf(path) ?? "/";
  const absolute = (paths: readonly string[] = []): string[] => paths.map((each) => resolveFrom(folder, each));
  const unreadable =
    content && "reason" in content ? [{ at: { path, start: 0, end: 0 }, message: content.reason }] : [];
  const missingRoots = (["roots", "pillarRoots"] as const).flatMap((key) =>
    absolute(written[key]).flatMap((root, index) =>
      checked && !workspace.isFolder(root)
        ? [
            {
              at: checked.keyAt([key, String(index)]),
              message: `The folder "${written[key]?.[index]}" does not exist.`,
            },
          ]
        : [],
    ),
  );
  const backwards = whyNoUpgrade(written);
  const badUpgrade = checked && backwards ? [{ at: checked.keyAt(["upgradeTo"]), message: backwards }] : [];
  const rules = Object.entries(written.rules ?? {});
  return {
    path: path || undefined,
    roots: workspace.options.roots ?? absolute(written.roots),
    pillarRoots: absolute(written.pillarRoots),
    saltVersion: workspace.options.saltVersion ?? written.saltVersion,
    upgradeTo: workspace.options.upgradeTo ?? written.upgradeTo,
    extensions: written.extensions ?? [],
    platforms: written.platforms,
    master: written.master ?? {},
    rules: new Map(checked ? rules.map(([id, level]) => [id, { level, at: checked.keyAt(["rules", id]) }]) : []),
    gates: absolute(written.gates),
    connections: written.connections ?? {},
    installers: written.installers,
    problems: [...unreadable, ...(checked?.problems ?? []), ...missingRoots, ...badUpgrade],
    excludes: matcher(workspace, folder, written.exclude),
    runsOutsideAgent: written.runsOutsideAgent && matcher(workspace, folder, written.runsOutsideAgent),
  };
});

/** A bare series, such as 3008, stands for any of its releases. */
export function whyNoUpgrade({
  saltVersion = "",
  upgradeTo = "",
}: Pick<Written, "saltVersion" | "upgradeTo">): string | undefined {
  const from = partsOf(saltVersion).slice(0, partsOf(upgradeTo).length).join(".");
  if (!(compareVersions(partsOf(upgradeTo).join("."), from) < 0)) return undefined;
  return `The version to upgrade to, ${upgradeTo}, is older than the one that the minions run, ${saltVersion}.`;
}
