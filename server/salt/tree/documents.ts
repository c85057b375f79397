import { parentOf } from "../../workspace/paths.ts";
import { query, type Workspace } from "../../workspace/workspace.ts";
import { parseYaml } from "../../yaml/parse.ts";
import { readDocument } from "../compile/declarations.ts";
import type { Role, SlsDocument } from "../compile/model.ts";
import { renderFile } from "../render/render.ts";
import { hasTopFile } from "./discover.ts";
import { placeOf, rootsOfTree, type SlsFile, type Tree } from "./layout.ts";
import { roleOfData, roleOfText } from "./roles.ts";

const documentsByKey = query((workspace, key): readonly SlsDocument[] => {
  const [path = "", sls = "", root = "", ...roots] = key.split("\0");
  const file = workspace.file(path);
  if (!file) return [];
  const isTop = path.endsWith("/top.sls") && hasTopFile(workspace, parentOf(path) ?? path);
  const fixed: Role | undefined = isTop ? "top" : placeOf(workspace, path).isPillar ? "pillar" : undefined;
  const expected = fixed ?? roleOfText(file.text);
  const renderings = renderFile(workspace, { path, sls, roots, role: expected });
  if (renderings === "foreign") return [];
  const parsed = renderings.map((rendering) => ({ rendering, yaml: parseYaml(rendering.text, "salt") }));
  const role =
    fixed ??
    roleOfData(
      parsed.map(({ yaml }) => yaml.root),
      expected,
    );
  return parsed.map(({ rendering, yaml }) => readDocument({ path, sls, root, role, rendering }, yaml));
});

/** The renderings of a file as a tree loads it, perhaps under another of its names, such as `a/b` or `a.b.init`. */
export function documentsIn(workspace: Workspace, tree: Tree, { path, sls, root }: SlsFile): readonly SlsDocument[] {
  return documentsByKey(workspace, [path, sls, root, ...rootsOfTree(tree)].join("\0"));
}

/** The renderings of a file under its usual name. There are none if it is unreadable, or for another renderer. */
export const documentsOf = query((workspace, path): readonly SlsDocument[] => {
  const place = placeOf(workspace, path);
  return documentsIn(workspace, place.tree, place);
});
