// The operator's own machine: the settings of the project there (this file), and the processes that Belay starts on it.

import { homedir } from "node:os";
import { didYouMean } from "../../server/base/text/suggest.ts";
import { parentOf, pathBelow, resolveFrom } from "../../server/base/workspace/paths.ts";
import { Workspace } from "../../server/base/workspace/workspace.ts";
import type { Gates } from "../../server/config/gates/gate.ts";
import { loadGates } from "../../server/config/gates/load.ts";
import { type Settings, settingsFor } from "../../server/config/settings/settings.ts";
import { diskFiles, toPath } from "../../server/disk/files.ts";
import type { Problem } from "../../server/model/finding.ts";
import type { Connection, NamedConnection } from "../model/connection.ts";
import { UpgradeError } from "../model/error.ts";
import type { Installer } from "../model/installer.ts";
import type { UpgradeRequest } from "../model/request.ts";
import type { Surroundings } from "../model/run.ts";

export type Place = Pick<Surroundings, "folder" | "config">;

/** The user's files as they are on disk: settings, connections and gates. */
export class Project {
  readonly folder: string;
  readonly workspace: Workspace;
  readonly settings: Settings;

  constructor({ folder, config }: Place) {
    this.folder = toPath(folder);
    this.workspace = new Workspace(diskFiles, { folders: [this.folder], config: config && toPath(config) });
    this.settings = settingsFor(this.workspace, this.folder);
    this.refuse(this.settings.problems);
  }

  connections(): NamedConnection[] {
    const folder = parentOf(this.settings.path ?? "") ?? this.folder;
    return Object.entries(this.settings.connections as Record<string, Connection>).map(([name, connection]) => {
      if (connection.via === "api" && connection.caFile)
        return { ...connection, name, caFile: localPath(folder, connection.caFile) };
      if (connection.via === "local" && connection.configDir)
        return { ...connection, name, configDir: localPath(folder, connection.configDir) };
      return connection.via === "ansible" ? { ...connection, name, folder } : { ...connection, name };
    });
  }

  connection(name: string | undefined): NamedConnection {
    if (name === undefined) return { via: "local", name: "this machine" };
    const all = this.connections();
    const found = all.find((connection) => connection.name === name);
    if (found) return found;
    const names = all.map((connection) => connection.name);
    const advice = names.length > 0 ? didYouMean(name, names) || ` It has ${names.join(", ")}.` : "";
    throw new UpgradeError(
      `There is no connection "${name}" in ${this.settings.path ?? "a belay.yaml here or above"}.${advice}`,
    );
  }

  /** A request with the installers that belay.yaml lists, if it lists any. */
  withInstallers(request: UpgradeRequest): UpgradeRequest {
    return {
      ...request,
      installers: (this.settings.installers as readonly Installer[] | undefined) ?? request.installers,
    };
  }

  gates(files: readonly string[] = this.settings.gates): Gates {
    const gates = loadGates(this.workspace, files);
    this.refuse(gates.problems);
    return gates;
  }

  /** `path:line: message`. */
  describe({ at, message }: Problem): string {
    const line = this.workspace.file(at.path)?.position(at.start).line;
    return `${pathBelow(this.folder, at.path) ?? at.path}${line === undefined ? "" : `:${line + 1}`}: ${message}`;
  }

  private refuse([problem]: readonly Problem[]): void {
    if (problem) throw new UpgradeError(this.describe(problem));
  }
}

/** A path on this machine, as the belay.yaml in `folder` gives it. It may start with `~`. */
export function localPath(folder: string, path: string): string {
  return resolveFrom(
    folder,
    path.replace(/^~(?=[\\/]|$)/, () => homedir()),
  );
}

export function productsIn({ gates, products }: Gates): string[] {
  return [...new Set([...Object.keys(products), ...gates.map(({ product }) => product)])];
}
