import { isPlainlyAnsible } from "../../ansible/project/documents.ts";
import type { Range } from "../../base/text/span.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { walk } from "../../puppet/syntax/ast.ts";
import { parseManifest } from "../../puppet/syntax/parse.ts";
import { sourceOf } from "../../salt/editor/source/document.ts";
import { keysIn, lineageOf, type Part, partsBelow, sketch } from "../../salt/editor/source/sketch.ts";

/** What a snippet is made of. */
export type Unit = "state" | "resource" | "task" | "play";

const YAML = /\.ya?ml$/;
const TASK_LIST = /^((pre_|post_)?tasks|handlers|block|rescue|always)$/;
const PLAY_KEY = /^hosts$|import_playbook$/;
/** Plays and tasks come as a list. */
const TOP_LEVEL_KEY = /^["'\w]/m;
/** As much as a playbook has before its first section is typed. */
const NEW_PLAY = /^- +hosts:|^- +name:.*\n +hosts:/m;
/** Stands in for a snippet, to see how the file is read with one. */
const PROBE = "belay_probe";

/** Whether a file is Puppet's or Ansible's, even half-typed. */
export function isManifestOrPlays(path: string, text: string): boolean {
  return path.endsWith(".pp") || (YAML.test(path) && (isPlainlyAnsible(path, text) || NEW_PLAY.test(text)));
}

/** What can begin on a line of its own, so indented, that is put in place of `at`. Any YAML is taken for Ansible's. */
export function unitsAt(workspace: Workspace, path: string, at: Range, indent: string): Unit[] {
  const text = workspace.file(path)?.text ?? "";
  const start = at.start + 1 + indent.length;
  const probed = (whole: string, probe: string): string =>
    `${whole.slice(0, at.start)}\n${indent}${probe}\n${whole.slice(at.end)}`;
  if (path.endsWith(".pp")) return isStatement(probed(text, `${PROBE} { 'a': }`), start) ? ["resource"] : [];
  if (YAML.test(path) && TOP_LEVEL_KEY.test(probed(text, ""))) return [];
  if (YAML.test(path)) return listedUnits(probeIn(probed(text, `- ${PROBE}:`))?.parent);
  const source = sourceOf(workspace, path);
  if (indent || (source?.role !== "state" && source?.role !== "orchestration")) return [];
  const isInTag = source.template.tags.some((tag) => tag.start < at.start && at.start < tag.end);
  return !isInTag && probeIn(probed(source.masked, `${PROBE}:`))?.parent?.kind === "root" ? ["state"] : [];
}

/** `undefined` if it fell into a text, or took the lines below it from their owner. */
function probeIn(yaml: string): Part | undefined {
  const probe = partsBelow(sketch(yaml)).find(({ kind, text }) => kind === "key" && text === PROBE);
  return probe?.children.length === 0 && !probe.inFlow ? probe : undefined;
}

function listedUnits(item: Part | undefined): Unit[] {
  const list = item?.parent;
  if (
    !item ||
    !list ||
    item.children.length > 1 ||
    list.children.some((each) => each.column !== item.column || each.kind !== "item")
  )
    return [];
  if (list.kind !== "root") {
    const isTaskList = lineageOf(list).every(({ kind, text }, depth) =>
      depth % 2 ? TASK_LIST.test(text) : kind === "item",
    );
    return isTaskList && list.kind === "key" ? ["task"] : [];
  }
  if (list.children.length === 1) return ["task", "play"];
  return list.children.flatMap(keysIn).some(({ text }) => PLAY_KEY.test(text)) ? ["play"] : ["task"];
}

function isStatement(manifest: string, start: number): boolean {
  let found = false;
  walk(parseManifest(manifest).body, (node, parent) => {
    const isInBlock = !parent || ["definition", "if", "case"].includes(parent.kind);
    const isInLambda = parent?.kind === "call" && parent.lambda?.body.includes(node) === true;
    found ||= node.kind === "resource" && node.start === start && (isInBlock || isInLambda);
  });
  return found;
}
