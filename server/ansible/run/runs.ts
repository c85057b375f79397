import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { pastLimit } from "../../model/limit.ts";
import { plainData, textOf, valueAt } from "../../syntax/yaml/node.ts";
import { keysOf, kindOf, mapsIn, yamlOf } from "../project/documents.ts";
import { findFile, folderOf, isYamlName, projectFiles } from "../project/layout.ts";
import { type Expansion, expandAlone, expandPlay } from "../tasks/expand.ts";
import { fieldsOf } from "../tasks/task.ts";
import { textFrom } from "../tasks/templating.ts";
import type { Imported } from "../tasks/variable-files.ts";
import { Variables } from "../tasks/variables.ts";
import { Run } from "./run.ts";

/** Bounds playbooks that import each other many times over. */
const MAX_PLAYS = 20_000;

interface Import {
  readonly path: string;
  readonly variables: Imported;
}

/** For each entry of a playbook, what it imports, if anything. */
const importsOf = query((workspace, path): readonly (Import | undefined)[] =>
  mapsIn(yamlOf(workspace, path)).map((node) => {
    const key = valueAt(node, "hosts")
      ? ""
      : keysOf(node).find((each) => /(^|\.)(import_playbook|include)$/.test(each));
    const target = valueAt(node, key ?? "");
    const name = textOf(target) && textFrom(target, new Variables().given({ playbook_dir: folderOf(path) }));
    const imported = name && findFile(workspace, name.trim().split(" ")[0] ?? "", [folderOf(path)]);
    const fields = Object.entries(fieldsOf(valueAt(node, "vars")));
    const variables = Object.fromEntries(fields.map(([field, value]) => [field, plainData(value)]));
    return imported ? { path: imported, variables } : undefined;
  }),
);

/** For each entry of a playbook, its play if it is one. The key also holds the variables that it is imported with. */
const playsIn = query((workspace, key): readonly (Expansion | undefined)[] => {
  const { path, variables } = JSON.parse(key) as Import;
  return mapsIn(yamlOf(workspace, path)).map(
    (node) => valueAt(node, "hosts") && expandPlay(workspace, path, node, variables),
  );
});

const aloneOf = query(expandAlone);

/**
 * Every run of a project: each playbook that no other imports, and each file of tasks that nothing reaches.
 * What is imported or included is judged only there, since what comes before and after it matters.
 */
export const runsOf = query((workspace, project): readonly Run[] => {
  const files = projectFiles(workspace, project).filter(isYamlName);
  const playbooks = files.filter((path) => kindOf(workspace, path) === "playbook");
  const imported = new Set(playbooks.flatMap((path) => importsOf(workspace, path).map((each) => each?.path)));
  const played = playbooks.filter((path) => !imported.has(path)).map((path) => playsOf(workspace, path));
  const reached = new Set([...new Set(played.flat())].flatMap((play) => [...play.files]));
  const loose = files.filter((path) => !reached.has(path) && kindOf(workspace, path) === "tasks");
  const included = new Set(loose.flatMap((path) => [...aloneOf(workspace, path).files].filter((it) => it !== path)));
  const alone = loose.filter((path) => !included.has(path)).map((path) => [aloneOf(workspace, path)]);
  return [...played, ...alone].map((plays) => new Run(workspace, project, plays));
});

function playsOf(workspace: Workspace, top: string): Expansion[] {
  const plays: Expansion[] = [];
  let visits = 0;
  const visit = (playbook: Import, above: readonly string[]): void => {
    const own = playsIn(workspace, JSON.stringify(playbook));
    for (const [index, inner] of importsOf(workspace, playbook.path).entries()) {
      if (++visits > MAX_PLAYS) return;
      const play = own[index];
      if (play) plays.push(play);
      else if (inner && !above.includes(inner.path))
        visit({ path: inner.path, variables: { ...inner.variables, ...playbook.variables } }, [...above, inner.path]);
    }
  };
  visit({ path: top, variables: {} }, [top]);
  if (visits <= MAX_PLAYS) return plays;
  const limit = pastLimit({ path: top, start: 0, end: 0 }, "This leads to more than # plays and imports", MAX_PLAYS);
  return [...plays, { steps: [], files: new Set(), limit }];
}
