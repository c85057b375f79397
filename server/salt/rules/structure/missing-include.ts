import { hasUnknown } from "../../../base/text/unknown.ts";
import { join } from "../../../base/workspace/paths.ts";
import { textOf } from "../../../syntax/yaml/node.ts";
import type { Include, SlsDocument } from "../../compile/model.ts";
import { fixOf, respell } from "../../fixes/edit/rendered-text.ts";
import { isGlob } from "../../render/glob.ts";
import { hasAbsentFormulas } from "../../tree/formulas.ts";
import { rootsOfTree, slsNamesIn, type Tree } from "../../tree/layout.ts";
import { filesOfInclude } from "../../tree/load.ts";
import { pillarIncludesOf } from "../../tree/pillar.ts";
import { entriesForTree, otherEnvironmentsOf, topFileOf } from "../../tree/top.ts";
import { type FileRule, isReadable, type Subject } from "../support/file-rule.ts";
import { certainProblems, type RenderedProblem } from "../support/structure/certain-problems.ts";
import { problemsFromPillar } from "../support/structure/from-pillar.ts";
import { ownsFolder } from "../support/structure/own-folders.ts";
import { intended, plainlyIntended } from "../support/structure/typos.ts";

/** The endings of a file from which a build, or each site, makes an SLS. */
const SOURCE_ENDINGS = ["in", "j2", "tmpl", "template", "example", "sample", "dist"];
/** How a template asks whether a file is there. */
const LOOKS_FIRST = /\b(sls_exists|list_states|list_master|stat_file|hash_file|file_exists)\b/;

export const missingInclude: FileRule = {
  id: "salt/missing-include",
  severity: "warning",
  summary: "An `include` or a top file names an SLS that is nowhere in the roots.",
  explanation: `
    Salt refuses a run when one of its files is missing. Belay reports a name that is relative, that lies in a folder
    of this tree which no formula seems to share, that is a slip for one of the tree's names, or that is a folder with no \`init.sls\`. It checks each
    environment of a top file whose folder it can find.

    Any other name may come from a formula or another environment, and stays quiet. So does a name that is built
    from unknown data, one that the template looks for first, one that a build makes from \`name.sls.in\`, and pillar
    that is no slip, since it may be secret. The fix respells a name that is a slip for exactly one other, except in
    pillar.`,
  basis: "The tests run the examples on real Salt 3006 and 3008.",
  fixable: true,
  noFix: "No file in the tree is plainly the one that was meant.",
  bad: { "web/init.sls": "include:\n  - .confg", "web/config.sls": "/etc/nginx: file.directory" },
  good: { "web/init.sls": "include:\n  - .config", "web/config.sls": "/etc/nginx: file.directory" },

  check: (subject) => [...certainProblems(subject, isReadable, problemsIn), ...problemsFromPillar(subject, problemsIn)],
};

function problemsIn(document: SlsDocument, subject: Subject): RenderedProblem[] {
  return listsIn(document, subject).flatMap(({ tree, includes }) => {
    const there = { ...subject, place: { ...subject.place, tree } };
    return includes.flatMap((include) => problemOf(document, include, includes, there) ?? []);
  });
}

/** The names that a file lists, with the tree in which Salt looks for them. A top file has a list for each environment. */
function listsIn(document: SlsDocument, { workspace, place }: Subject): { tree: Tree; includes: readonly Include[] }[] {
  const { tree } = place;
  if (document.role === "pillar") return [{ tree, includes: pillarIncludesOf(document) }];
  if (document.role !== "top") return [{ tree, includes: document.includes }];
  if (topFileOf(workspace, tree) !== place.path || document.rendering.text.includes("ignore_missing")) return [];
  return [{ tree, entries: entriesForTree(document, tree) }, ...otherEnvironmentsOf(workspace, document, tree)].map(
    ({ tree, entries }) => ({ tree, includes: entries.flatMap(({ includes }) => includes) }),
  );
}

function problemOf(
  document: SlsDocument,
  include: Include,
  listed: readonly Include[],
  subject: Subject,
): RenderedProblem | undefined {
  const { workspace, place } = subject;
  const { node, sls, saltenv } = include;
  const written = textOf(node) ?? "";
  if (saltenv !== undefined || hasUnknown(written) || filesOfInclude(workspace, place.tree, include).length > 0)
    return undefined;
  const isGuarded = document.rendering.map.segmentAt(node.start)?.guess !== undefined;
  if (isGuarded && LOOKS_FIRST.test(workspace.file(place.path)?.text ?? "")) return undefined;
  if (sls === undefined)
    return { at: node, message: `"${written}" leads above the root, so Salt refuses the run. Use fewer dots.` };
  const names = slsNamesIn(workspace, place.tree).filter((name) => name !== place.sls);
  if (names.includes(sls)) {
    const message = `Salt reads each dot in "${sls}" as a folder, so it misses the file and refuses the run. Take the dots out of the file's name.`;
    return { at: node, message };
  }
  const stem = sls.replace(/([./]init)?\.sls$/, "");
  const isNested = /[./]/.test(stem);
  const sibling = isGlob(sls) ? undefined : siblingFor(stem, names, isNested ? undefined : 1);
  // Whoever lists `web_a` beside `web_b` means two files.
  const isListed = listed.some((other) => other.sls === sibling);
  const slip = names.includes(stem) ? stem : isListed ? undefined : sibling;
  const stemPath = sls.replaceAll(".", "/");
  // Secret and generated pillar is often kept in the same folders, but out of the repository.
  const inside = isGlob(sls) ? [] : names.filter((name) => name.startsWith(`${sls}.`));
  const isWhole = (): boolean =>
    topFileOf(workspace, place.tree) !== undefined && !hasAbsentFormulas(workspace, place.tree);
  const lacksInit = inside.length > 0 && !place.isPillar && (ownsFolder(subject, stemPath) || isWhole());
  const isOurs =
    lacksInit || written.startsWith(".") || slip !== undefined || (!place.isPillar && ownsFolder(subject, stemPath));
  if (!isOurs || isGenerated(subject, stemPath)) return undefined;
  const dots = /^\.*/.exec(written)?.[0] ?? "";
  const meant = slip && dots + slip.slice(sls.length - (written.length - dots.length));
  const remedy = lacksInit
    ? `Its folder has no init.sls: add one, or name a file in it, such as "${inside[0]}".`
    : "Add the file, or correct the name.";
  const advice = meant ? `Did you mean "${meant}"?` : remedy;
  return {
    at: node,
    isSlip: slip !== undefined,
    message: `There is no SLS "${sls}" in the roots, so Salt refuses the run. ${advice}`,
    // A name at the top level could still be a formula's, and other pillar is another host's secrets.
    fix:
      meant && (slip === stem || (!place.isPillar && (isNested || dots)))
        ? fixOf(document, `Include "${slip}"`, respell(document, node, written, meant))
        : undefined,
  };
}

/** The name in the same folder that a name's last part is a slip for. */
function siblingFor(sls: string, names: readonly string[], mostTypos: number | undefined): string | undefined {
  const prefix = sls.slice(0, sls.lastIndexOf(".") + 1);
  const siblings = names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
  const word = sls.slice(prefix.length);
  // Short names lie close to each other, and to those of formulas.
  const meant =
    prefix === "" && word.length < 5 ? plainlyIntended(word, siblings) : intended(word, siblings, mostTypos);
  return meant && prefix + meant;
}

/** Whether a file such as `name.sls.in` lies where the SLS is looked for. */
function isGenerated({ workspace, place }: Subject, stemPath: string): boolean {
  return rootsOfTree(place.tree).some((root) =>
    SOURCE_ENDINGS.some((ending) => workspace.isFile(join(root, `${stemPath}.sls.${ending}`))),
  );
}
