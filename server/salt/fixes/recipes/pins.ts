import type { Workspace } from "../../../base/workspace/workspace.ts";
import type { Plan } from "../../../model/fix.ts";
import type { YamlScalar } from "../../../syntax/yaml/node.ts";
import type { SlsDocument } from "../../compile/model.ts";
import { packagesOf } from "../../effects/packages.ts";
import { spliceCommand } from "../edit/command-text.ts";
import { attempt, type Patch } from "../edit/patch.ts";
import { orRefuse, refuseUnless } from "../edit/refusal.ts";
import { keepRequisites } from "../edit/requisites.ts";
import { escapedFor } from "../edit/scalars.ts";
import { hostsToServe } from "../edit/states.ts";
import type { FixTarget } from "../edit/target.ts";
import { refuseInUnknownLoop } from "../edit/unknown-loops.ts";

const UNSPELT = "The state does not spell out the version of salt-minion, so Belay can't repeat it.";

export function quoteScalar(workspace: Workspace, document: SlsDocument, node: YamlScalar): Plan {
  return attempt(workspace, "Quote the version", (patch) =>
    patch.replace(document, node, `'${patch.source(document).written(node)}'`),
  );
}

export function pinCommon(target: FixTarget): Plan {
  const { step } = target;
  return attempt(step.workspace, "Pin salt-common to the same version", (patch) => {
    refuseInUnknownLoop(patch, target);
    if (step.state.module === "cmd") pinInCommand(patch, target);
    else pinInState(patch, target);
  });
}

function pinInCommand(patch: Patch, target: FixTarget): void {
  const { state } = target.step;
  const typed = patch.source(state.nameDocument).valueOf(state.nameNode);
  const [, version] = orRefuse(/\bsalt-minion=((?:\{\{.*?\}\}|[^\s;&|'")])+)/.exec(typed), UNSPELT);
  const start = orRefuse(/(?<=\s)salt-minion=/.exec(state.name), UNSPELT).index;
  refuseUnless(!/\bsalt-common\b/.test(state.name), "The command names salt-common already, without that version.");
  spliceCommand(patch, target, [{ start, end: start, text: `salt-common=${version} ` }]);
}

function pinInState(patch: Patch, target: FixTarget): void {
  const { state, document } = target.step;
  const source = patch.source(document);
  refuseUnless(
    state.module === "pkg" && state.namesIndex === 0,
    'Belay adds the pin only to a command, or to a pkg state without "names".',
  );
  const listed = packagesOf(state);
  const minion = orRefuse(
    listed.find(({ name }) => name === "salt-minion"),
    UNSPELT,
  );
  const common = listed.find(({ name }) => name === "salt-common");
  const pkgs = state.arguments.get("pkgs");
  refuseUnless(!pkgs || pkgs.value.kind === "list", UNSPELT);
  const pinned = pkgs
    ? orRefuse(minion.item?.kind === "map" && minion.item.entries[0], UNSPELT).value
    : orRefuse(state.arguments.get("version"), UNSPELT).value;
  const version = `'${escapedFor("single", source.valueOf(pinned))}'`;
  const entry = `salt-common: ${version}`;
  // Only Debian has a package of that name.
  const reachesOthers = hostsToServe({ ...target, hosts: target.everywhere.flatMap(({ run }) => run.hosts) }).some(
    (host) => host !== "Debian",
  );
  refuseUnless(
    !reachesOthers || source.hasJinja,
    "Only Debian has salt-common, and this file has no Jinja to tell hosts apart.",
  );
  const guarded = (line: string): string[] =>
    reachesOthers ? ["{% if grains['os_family'] == 'Debian' %}", line, "{% endif %}"] : [line];
  if (common) patch.replace(document, orRefuse(common.item), entry);
  else if (pkgs && !reachesOthers) patch.addItems(pkgs, [entry]);
  else if (pkgs) {
    const { end, indent } = source.block(orRefuse(minion.item), orRefuse(minion.item));
    patch.edit(source.path, { start: end, end }, `\n${guarded(`${" ".repeat(indent)}- ${entry}`).join("\n")}`);
  } else {
    const name = state.arguments.get("name");
    if (name) patch.removeArgument(name);
    const own = `  - ${source.valueOf(minion.node)}: ${version}`;
    patch.replaceArgument(orRefuse(state.arguments.get("version")), ["- pkgs:", own, ...guarded(`  - ${entry}`)]);
    keepRequisites(patch, target);
  }
}
