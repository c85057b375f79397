import { getOrAdd } from "../../../base/collections.ts";
import type { Files } from "../../../base/workspace/files.ts";
import { ancestorsOf } from "../../../base/workspace/paths.ts";
import { Workspace } from "../../../base/workspace/workspace.ts";
import type { Series } from "../../catalog/series.ts";
import { stateCatalog } from "../../catalog/states.ts";
import { seriesOf } from "../../tree/runs.ts";

/** A workspace as each series of Salt renders it, since Jinja can ask for the version. */
export class Releases {
  private readonly bySeries = new Map<Series, Workspace>();
  private hasMoved = false;

  constructor(readonly base: Workspace) {}

  /** The version in the settings holds for its own series. Any other series is shown as the release that Belay knows. */
  choose(path: string, wanted: Series | undefined): { readonly series: Series; readonly workspace: Workspace } {
    const { base } = this;
    const set = seriesOf(base, path);
    const series = wanted ?? set.at(-1) ?? "3008";
    if (set.length === 1 && set[0] === series) return { series, workspace: base };
    if (this.hasMoved) for (const each of this.bySeries.values()) each.moved(ancestorsOf(path).at(-1) ?? "/");
    this.hasMoved = false;
    const files: Files = { read: (each) => base.file(each)?.saved, list: (folder) => [...base.list(folder).values()] };
    const options = { ...base.options, saltVersion: stateCatalog[series].release };
    return { series, workspace: getOrAdd(this.bySeries, series, () => new Workspace(files, options)) };
  }

  /** Says that the text of one file has changed in `base`, or else that anything may have. */
  changed(path: string | undefined): void {
    if (path === undefined) this.hasMoved = true;
    else for (const each of this.bySeries.values()) each.edited(path);
  }
}
