import { isDeepStrictEqual } from "node:util";
import { pastLimit } from "../../model/limit.ts";
import { filesUnder } from "../../workspace/walk.ts";
import { query, type Workspace } from "../../workspace/workspace.ts";
import { textOf, valueAt } from "../../yaml/node.ts";
import { type Expansion, expandAlone, expandPlay } from "../run/expand.ts";
import type { Run } from "../run/run.ts";
import { keysOf } from "../run/task.ts";
import { textFrom } from "../run/templating.ts";
import { Variables } from "../run/variables.ts";
import { kindOf, mapsIn, yamlOf } from "./documents.ts";
import { findFile, folderOf, realPath } from "./layout.ts";

/** Bounds playbooks that import each other many times over. */
const MAX_PLAYS = 2000;

export function isYamlName(path: string): boolean {
  return path.endsWith(".yml") || path.endsWith(".yaml");
}

export const projectFiles = query(
  (workspace, project): readonly string[] => [
    ...new Set(filesUnder(workspace, project).map((path) => realPath(workspace, path))),
  ],
  isDeepStrictEqual,
);

/** A playbook's plays, and the paths of the playbooks that it imports between them. */
const partsOf = query((workspace, path): readonly (Expansion | string)[] =>
  mapsIn(yamlOf(workspace, path)).flatMap((node): (Expansion | string)[] => {
    if (valueAt(node, "hosts")) return [expandPlay(workspace, path, node)];
    const key = keysOf(node).find((each) => /(^|\.)(import_playbook|include)$/.test(each));
    const target = valueAt(node, key ?? "");
    const name = textOf(target) && textFrom(target, new Variables().given({ playbook_dir: folderOf(path) }));
    const imported = name && findFile(workspace, name.trim().split(" ")[0] ?? "", [folderOf(path)]);
    return imported ? [imported] : [];
  }),
);

const aloneOf = query(expandAlone);

/**
 * Every run of a project: each playbook that no other imports, and each file of tasks that nothing reaches.
 * What is imported or included is judged only there, since what comes before and after it matters.
 */
export function runsOf(workspace: Workspace, project: string): Run[] {
  const files = projectFiles(workspace, project).filter(isYamlName);
  const playbooks = files.filter((path) => kindOf(workspace, path) === "playbook");
  const imported = new Set(playbooks.flatMap((path) => partsOf(workspace, path)));
  const played = playbooks.filter((path) => !imported.has(path)).map((path) => playsOf(workspace, path));
  const reached = new Set([...new Set(played.flat())].flatMap((play) => [...play.files]));
  const loose = files.filter((path) => !reached.has(path) && kindOf(workspace, path) === "tasks");
  const included = new Set(loose.flatMap((path) => [...aloneOf(workspace, path).files].filter((it) => it !== path)));
  const alone = loose.filter((path) => !included.has(path)).map((path) => [aloneOf(workspace, path)]);
  return [...played, ...alone].map((plays) => ({
    workspace,
    project,
    steps: plays.flatMap(({ steps }) => steps),
    limits: plays.flatMap(({ limit }) => limit ?? []),
  }));
}

function playsOf(workspace: Workspace, top: string): Expansion[] {
  const plays: Expansion[] = [];
  let visits = 0;
  const visit = (path: string, above: readonly string[]): void => {
    for (const part of partsOf(workspace, path)) {
      if (++visits > MAX_PLAYS) return;
      if (typeof part !== "string") plays.push(part);
      else if (!above.includes(part)) visit(part, [...above, part]);
    }
  };
  visit(top, [top]);
  if (visits <= MAX_PLAYS) return plays;
  const limit = pastLimit({ path: top, start: 0, end: 0 }, "This leads to more than # plays and imports", MAX_PLAYS);
  return [...plays, { steps: [], files: new Set(), limit }];
}
