import { append, getOrAdd, reachable } from "../../../base/collections.ts";
import { hasUnknown } from "../../../base/text/unknown.ts";
import { query } from "../../../base/workspace/workspace.ts";
import type { Problem } from "../../../model/finding.ts";
import type { Declaration, Include, Run, SlsDocument } from "../../compile/model.ts";
import type { Host } from "../../render/rendering.ts";
import { documentsIn } from "../../tree/documents.ts";
import { appliedByTop, familyHeadOf, familyOf, includedBy, includersOf } from "../../tree/include-graph.ts";
import { placeOf } from "../../tree/layout.ts";
import { filesOfInclude, runsOfJob } from "../../tree/load.ts";
import { outlineOf } from "../../tree/outline.ts";
import { jobOfHighstate, runsOf } from "../../tree/runs.ts";
import { highstatesOf, topFileOf } from "../../tree/top.ts";
import { type FileRule, isReadable, type Subject } from "../support/file-rule.ts";
import { scoped } from "../support/structure/certain-problems.ts";
import { conditionsOf } from "../support/structure/certainty.ts";

export const duplicateId: FileRule = {
  id: "salt/duplicate-id",
  severity: "error",
  summary: "Two files of one run declare the same id.",
  explanation: `
    Ids are global within a run, and Salt refuses a run in which two files share one. \`exclude\` doesn't help. The
    finding is in the file that brings the two together: at its own id, or at the later entry of its \`include\` list
    or of the top file. A file that is loaded under two names, such as \`a.b\` and \`a/b\`, conflicts with itself.

    It is quiet for files that never meet, for top targets that are not known to match one host together, and
    where pillar decides whether an included file has the id.`,
  basis: "The tests run the examples on real Salt 3006 and 3008.",
  fixable: false,
  bad: { "common.sls": "tools: test.nop", "web.sls": "include:\n  - common\ntools: test.nop" },
  good: { "common.sls": "tools: test.nop", "web.sls": "include:\n  - common\nweb-tools: test.nop" },

  check(subject) {
    const { workspace, place, documents } = subject;
    const isTop = documents[0]?.role === "top" && topFileOf(workspace, place.tree) === place.path;
    if (!(isTop || includedBy(workspace, place.path).length > 0)) return [];
    if (!workspace.options.exhaustive && !isMeetingPoint(workspace, place.path)) return [];
    // Two files may meet under many targets, and one new name parts them in all.
    const found = new Map<string, { problem: Problem; hosts: Host[] }>();
    for (const meeting of isTop ? highstateMeetings(subject) : ownMeetings(subject)) {
      for (const problem of isReadable(meeting.document) ? conflictsIn(subject, meeting) : []) {
        getOrAdd(found, problem.message, () => ({ problem, hosts: [] })).hosts.push(...meeting.run.hosts);
      }
    }
    return [...found.values()].map(({ problem, hosts }) => scoped(problem, subject, hosts));
  },
};

/** The files of a family at which two ways to one id come together. Only their runs need a look. */
const meetingPointsIn = query((workspace, head): ReadonlySet<string> => {
  const family = familyOf(workspace, head);
  const holders = new Map<string, string[]>();
  for (const path of family)
    for (const id of outlineOf(workspace, path).ids) if (!hasUnknown(id)) append(holders, id, path);
  const groups = new Map(
    [...holders.values()].filter((paths) => paths.length > 1).map((paths) => [paths.join("\0"), paths]),
  );
  const loaded = [
    ...appliedByTop(workspace, placeOf(workspace, head).tree),
    ...family.flatMap((path) => includedBy(workspace, path)),
  ];
  const firstNames = new Map<string, string>();
  for (const { path, sls } of loaded) if (getOrAdd(firstNames, path, () => sls) !== sls) groups.set(path, [path]);
  const points = new Set<string>();
  for (const paths of groups.values()) {
    const entered = new Set(paths);
    for (const path of reachable(paths, (file) => includersOf(workspace, file))) {
      for (const includer of includersOf(workspace, path)) (entered.has(includer) ? points : entered).add(includer);
    }
  }
  return points;
});

const isMeetingPoint = query((workspace, path): boolean =>
  meetingPointsIn(workspace, familyHeadOf(workspace, path)).has(path),
);

/** A run, with the rendering of the checked file that starts it and the names that this applies. */
interface Meeting {
  readonly run: Run;
  readonly document: SlsDocument;
  readonly includes: readonly Include[];
}

function ownMeetings({ workspace, place }: Subject): Meeting[] {
  return runsOf(workspace, place.path).flatMap((run) =>
    run.documents.slice(0, 1).map((document) => ({ run, document, includes: document.includes })),
  );
}

function highstateMeetings({ workspace, place }: Subject): Meeting[] {
  return highstatesOf(workspace, place.tree).flatMap((highstate) =>
    runsOfJob(workspace, jobOfHighstate(workspace, place.tree, highstate)).map((run) => ({
      document: highstate.document,
      includes: highstate.sureIncludes,
      run,
    })),
  );
}

/** For each pair of files that share ids, the declarations of the first such id. */
function clashesIn(run: Run, own: SlsDocument): [Declaration, Declaration][] {
  const firstById = new Map<string, Declaration>();
  const clashes = new Map<string, [Declaration, Declaration]>();
  for (const declaration of run.documents.filter(isReadable).flatMap(({ declarations }) => declarations)) {
    const first = getOrAdd(firstById, declaration.id, () => declaration);
    if (first.document === declaration.document || hasUnknown(first.id)) continue;
    const key = [first.document.sls, declaration.document.sls, first.document === own ? first.id : ""].join("\0");
    if (!clashes.has(key)) clashes.set(key, [first, declaration]);
  }
  return [...clashes.values()];
}

function* conflictsIn(subject: Subject, { run, document, includes }: Meeting): Iterable<Problem> {
  const { workspace, place } = subject;
  const clashes = clashesIn(run, document);
  if (clashes.length === 0) return;
  const bySls = new Map(run.documents.filter((each) => each !== document).map((each) => [each.sls, each]));
  const loadedBy = (include: Include): SlsDocument[] =>
    filesOfInclude(workspace, place.tree, include).flatMap(({ sls }) => bySls.get(sls) ?? []);
  const isSure = (within: SlsDocument, node: Include["node"]): boolean =>
    conditionsOf(workspace, within, [node], documentsIn(workspace, place.tree, within))?.size === 0;
  const surelyIncludedBy = (each: SlsDocument): SlsDocument[] =>
    each.includes.filter(({ node }) => isSure(each, node)).flatMap(loadedBy);
  const namesOwn = (each: SlsDocument, include: Include): boolean =>
    filesOfInclude(workspace, place.tree, include).some(({ sls }) => sls === document.sls) &&
    isSure(each, include.node);
  const leadsBack = (start: SlsDocument): boolean =>
    [...reachable([start], surelyIncludedBy)].some((each) => each.includes.some((include) => namesOwn(each, include)));
  const reach = includes.flatMap((include) =>
    loadedBy(include).map((loaded) => ({ include, documents: reachable([loaded], surelyIncludedBy) })),
  );
  for (const [first, second] of clashes) {
    // Where one included file brings both, the finding is that file's.
    if (reach.some(({ documents }) => documents.has(first.document) && documents.has(second.document))) continue;
    const nodes = [first, second].flatMap(({ document: holder, idEntry }) => {
      if (holder === document) return idEntry.key;
      return (isSure(holder, idEntry.key) && reach.find(({ documents }) => documents.has(holder))?.include.node) || [];
    });
    const [a, b] = nodes;
    if (!a || !b || (conditionsOf(workspace, document, nodes, subject.documents)?.size ?? 2) > 1) continue;
    const isOwn = first.document === document;
    // Two files that include each other both bring the two together, so the first by name has the finding.
    if (isOwn && second.document.path < place.path && isSure(document, a) && leadsBack(second.document)) continue;
    const holders = isOwn
      ? `"${second.document.sls}", which this file includes, has`
      : `"${first.document.sls}" and "${second.document.sls}" both have`;
    const advice =
      first.document.path === second.document.path
        ? "They are one file, so use one of its names."
        : 'Rename one, or change it with "extend".';
    yield {
      at: document.rendering.map.locate(isOwn ? a : a.start > b.start ? a : b),
      message: `${holders} the id "${first.id}"${isOwn ? " too" : ""}, so Salt refuses the run. ${advice}`,
      related: (isOwn ? [second] : [first, second]).map((each) => ({
        at: each.document.rendering.map.locate(each.idEntry.key),
        message: `The id in "${each.document.sls}".`,
      })),
    };
  }
}
