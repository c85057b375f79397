import schema from "../../../schemas/gates.schema.json" with { type: "json" };
import { SourceFile } from "../../base/text/source-file.ts";
import { isRange } from "../../base/versions/range.ts";
import { isVersion } from "../../base/versions/version.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import type { Problem } from "../../model/finding.ts";
import { checkedYaml } from "../settings/checked-yaml.ts";
import { settingsFor } from "../settings/settings.ts";
import type { Gates } from "./gate.ts";
import { SALT_GATES } from "./salt.ts";

export interface LoadedGates extends Gates {
  /** A file with problems adds no gate, so nothing may be upgraded while there are any. */
  readonly problems: readonly Problem[];
}

const readGates = checkedYaml<Partial<Gates>>(schema);

const gatesIn = query((workspace, path): LoadedGates => {
  const failed = (problems: readonly Problem[]): LoadedGates => ({ products: {}, gates: [], problems });
  const content = workspace.content(path) ?? { reason: "There is no such file." };
  if (!(content instanceof SourceFile)) return failed([{ at: { path, start: 0, end: 0 }, message: content.reason }]);
  const { data, problems, keyAt } = readGates(content);
  if (!data) return failed(problems);
  const { products = {}, gates = [] } = data;
  const misread: Problem[] = [];
  const expect = (fits: (text: string) => boolean, what: string, text: string | undefined, ...keys: string[]): void => {
    if (text !== undefined && !fits(text)) misread.push({ at: keyAt(keys), message: `"${text}" is not ${what}.` });
  };
  const range = 'a range of versions, such as ">=3.2.0 <3.2.1.31"';
  for (const [name, { versions }] of Object.entries(products))
    expect(isRange, range, versions, "products", name, "versions");
  for (const [index, gate] of gates.entries()) {
    for (const key of ["from", "to"] as const) expect(isRange, range, gate[key], "gates", String(index), key);
    for (const fixed of gate.fixedIn ?? []) expect(isVersion, "a version", fixed, "gates", String(index), "fixedIn");
  }
  return misread.length > 0 ? failed(misread) : { products, gates, problems: [] };
});

/** Salt's own gates, and those of these files. */
export function loadGates(workspace: Workspace, files: readonly string[]): LoadedGates {
  const loaded = files.map((path) => gatesIn(workspace, path));
  const all = [SALT_GATES, ...loaded];
  return {
    products: Object.fromEntries(all.flatMap(({ products }) => Object.entries(products))),
    gates: all.flatMap(({ gates }) => gates),
    problems: loaded.flatMap(({ problems }) => problems),
  };
}

/** The gates that hold for a file or folder. */
export function gatesFor(workspace: Workspace, path: string): LoadedGates {
  return loadGates(workspace, settingsFor(workspace, path).gates);
}
