import { hasUnknown } from "../../../base/text/unknown.ts";
import type { YamlNode } from "../../../syntax/yaml/node.ts";
import { entriesOf, stringOf } from "../../compile/declarations.ts";
import { isBare, type Link, ORDERING_KINDS, REVERSED_KINDS } from "../../compile/links.ts";
import type { Declaration } from "../../compile/model.ts";
import { asGuess, fixOf, respell } from "../../fixes/edit/rendered-text.ts";
import { isGlob } from "../../render/glob.ts";
import { findSls, slsNamesIn } from "../../tree/layout.ts";
import { allLinksOf } from "../../tree/outline.ts";
import type { Subject } from "../support/file-rule.ts";
import { asSlip, type RenderedProblem, stateRule } from "../support/structure/certain-problems.ts";
import { companyOf } from "../support/structure/company.ts";
import { mayLieOutside } from "../support/structure/outside.ts";
import { isNowhere, slipFor, type Wanted } from "../support/structure/target-resolution.ts";
import { intended, plainlyIntended } from "../support/structure/typos.ts";
import { forgetsInclude, unloadedHomeOf } from "../support/structure/unloaded.ts";

export const missingRequisite = stateRule(
  {
    id: "salt/missing-requisite",
    severity: "warning",
    summary: "A requisite or an `extend` names a state that is nowhere in the roots, or in no highstate with it.",
    explanation: `
      Salt 3008 refuses the whole run, and 3006 fails the state and all that depend on it. A missing target of
      \`extend\` or of an \`_in\` form stops both.

      In a file that the top file leads to, the target must be in another such file. Otherwise
      it is quiet if any file of the tree has the target, on any host, or an id that pillar could complete to it. It is
      also quiet if a run with this file holds something that Belay can't see into: a formula, another environment, a
      \`#!py\` file, or a wholly unknown id. A plain slip for a state of the tree is reported all the same, and so is an
      \`sls\` that no run with the file loads, if the file includes the others that it names. The fix respells a target where just one state is that close. Where
      another module has that id, the editor offers that one, but never swaps \`pkg\` and \`service\`.`,
    basis: "The tests run the examples on real Salt 3006 and 3008.",
    fixable: true,
    noFix: "No state is plainly the one that was meant.",
    bad: {
      "web.sls": `
        nginx: pkg.installed
        web-service:
          service.running:
            - require:
              - pkg: ngnix`,
    },
    good: {
      "web.sls": `
        nginx: pkg.installed
        web-service:
          service.running:
            - require:
              - pkg: nginx`,
    },
  },
  (document, subject) => [
    ...[...document.declarations, ...document.extensions]
      .flatMap(allLinksOf)
      .flatMap((link) => linkProblem(link, subject) ?? []),
    ...document.extensions.flatMap((extension) => extensionProblem(extension, subject) ?? []),
  ],
);

function outcomeOf(link: Link): string {
  if (ORDERING_KINDS.includes(link.kind)) return "so Salt 3006 fails this state and 3008 refuses the run";
  if (link.kind.startsWith("listen")) return "so the run ends with a failure";
  return REVERSED_KINDS.has(link.kind) && !isBare(link) && link.module !== "sls"
    ? "so Salt refuses the run"
    : "so Salt ignores this entry";
}

function linkProblem(link: Link, subject: Subject): RenderedProblem | undefined {
  const { workspace, place } = subject;
  const { kind, module, target, entry, argument } = link;
  const { document, id: ownId } = argument.declaration;
  const [pair] = entriesOf(entry);
  const node: YamlNode = pair?.value ?? entry;
  if (hasUnknown(module) || stringOf(node) !== target) return undefined;
  const problem = (what: string, meant: string | undefined, fix: RenderedProblem["fix"]): RenderedProblem => ({
    at: node,
    evidence: [pair?.key ?? node, node],
    message: `"${kind}" names ${what}, which is nowhere in the roots, ${outcomeOf(link)}. ${meant ? `Did you mean "${meant}"?` : "Add it, or correct the name."}`,
    fix,
  });
  const respelt = (meant: string | undefined): RenderedProblem["fix"] =>
    meant === undefined
      ? undefined
      : fixOf(document, `Point "${kind}" at "${meant}"`, respell(document, node, target, meant));
  if (module === "sls") {
    if (isGlob(target) || hasUnknown(target)) return undefined;
    if (findSls(workspace, place.tree, target).length > 0) return notInHighstate(link, node, subject);
    const meant = (companyOf(workspace, place.path) ? intended : plainlyIntended)(
      target,
      slsNamesIn(workspace, place.tree),
    );
    return meant || companyOf(workspace, place.path) ? problem(`the SLS "${target}"`, meant, undefined) : undefined;
  }
  const by: Wanted["by"] = ORDERING_KINDS.includes(kind) ? "glob" : kind.startsWith("listen") ? "exact" : "value";
  const what = isBare(link) ? `"${target}"` : `"${module}: ${target}"`;
  const slip = slipFor(workspace, place.path, { module, target, by });
  const asTypo = slip && { ...problem(what, slip, respelt(slip)), ...asSlip(document, node, target, slip) };
  if (hasUnknown(target)) return asTypo || undefined;
  if (!isNowhere(workspace, place.path, { module, target, by })) return asTypo || notInHighstate(link, node, subject);
  const company = companyOf(workspace, place.path) ?? [];
  const others = company.filter((state) => state.id !== ownId || state.module !== argument.declaration.module);
  const [otherModule, rival] = new Set(
    others.filter(({ id, name }) => id === target || name === target).map((state) => state.module),
  );
  if (pair && otherModule !== undefined && rival === undefined) {
    const isPair = [module, otherModule].sort().join() === "pkg,service";
    const changes = respell(document, pair.key, module, otherModule);
    return problem(
      what,
      `${otherModule}: ${target}`,
      isPair
        ? { reason: "A package and its service share a name, so the state may well be missing." }
        : asGuess(fixOf(document, `Point "${kind}" at "${otherModule}: ${target}"`, changes)),
    );
  }
  const names = others
    .filter((state) => module === "id" || state.module === module)
    .flatMap(({ id, name }) => [id, name]);
  const meant = isGlob(target)
    ? undefined
    : intended(
        target,
        names.filter((name) => !hasUnknown(name)),
      );
  if (meant === undefined && mayLieOutside(workspace, place.path, target)) return undefined;
  return asTypo && slip === meant ? asTypo : problem(what, meant, respelt(meant));
}

function notInHighstate(link: Link, at: YamlNode, subject: Subject): RenderedProblem | undefined {
  const { workspace, place } = subject;
  const { kind, module, target } = link;
  const home = ORDERING_KINDS.includes(kind) ? unloadedHomeOf(workspace, place.path, link) : undefined;
  if (home === undefined) return forgottenInclude(link, at, subject);
  const what = isBare(link) ? target : `${module}: ${target}`;
  return {
    at,
    message: `"${kind}" names "${what}", but no highstate loads "${home}", ${outcomeOf(link)}. Include "${home}", or remove this entry.`,
  };
}

function forgottenInclude(link: Link, at: YamlNode, { workspace, place }: Subject): RenderedProblem | undefined {
  const { kind, module, target } = link;
  if (module !== "sls" || !ORDERING_KINDS.includes(kind) || !forgetsInclude(workspace, place.path, target))
    return undefined;
  return {
    at,
    message: `"${kind}" names "sls: ${target}", but no run with this file loads it, ${outcomeOf(link)}. Include it, as the other files that are named here are.`,
  };
}

function extensionProblem(
  { id, module, idEntry }: Declaration,
  { workspace, place }: Subject,
): RenderedProblem | undefined {
  const wanted = { module, target: id, by: "extend" } as const;
  if (hasUnknown(id)) return undefined;
  const slip = slipFor(workspace, place.path, wanted);
  if (!slip && !isNowhere(workspace, place.path, wanted)) return undefined;
  const meant = slip ?? intended(id, companyOf(workspace, place.path)?.map((state) => state.id) ?? []);
  if (meant === undefined && mayLieOutside(workspace, place.path, id)) return undefined;
  const advice = meant ? `Did you mean "${meant}"?` : "Add it, or correct the id.";
  return {
    at: idEntry.key,
    message: `"extend" names "${id}", which is nowhere in the roots, so Salt refuses the run. ${advice}`,
  };
}
