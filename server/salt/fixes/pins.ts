import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Fix } from "../../model/finding.ts";
import type { YamlScalar } from "../../syntax/yaml/node.ts";
import type { SlsDocument } from "../compile/model.ts";
import { packagesOf } from "../effects/packages.ts";
import type { Fault } from "../rules/step-rule.ts";
import { needsOwnSource } from "./bystanders.ts";
import { attempt, type Patch } from "./patch.ts";
import { keepRequisites } from "./requisites.ts";
import { escapedFor } from "./scalars.ts";
import { need } from "./source.ts";
import { spliceCommand } from "./splice.ts";
import { hostsToServe } from "./states.ts";

export function quoteScalar(workspace: Workspace, document: SlsDocument, node: YamlScalar): Fix | undefined {
  return attempt(workspace, "Quote the version", (patch) =>
    patch.replace(document, node, `'${patch.source(document).written(node)}'`),
  );
}

export function pinCommon(fault: Fault): Fix | undefined {
  const { step } = fault;
  return attempt(step.workspace, "Pin salt-common to the same version", (patch) => {
    needsOwnSource(patch, fault);
    if (step.state.module === "cmd") pinInCommand(patch, fault);
    else pinInState(patch, fault);
  });
}

function pinInCommand(patch: Patch, fault: Fault): void {
  const { state } = fault.step;
  const typed = patch.source(state.nameDocument).valueOf(state.nameNode);
  const [, version] = need(/\bsalt-minion=((?:\{\{.*?\}\}|[^\s;&|'")])+)/.exec(typed));
  const start = need(/(?<=\s)salt-minion=/.exec(state.name)).index;
  need(!/\bsalt-common\b/.test(state.name));
  spliceCommand(patch, fault, [{ start, end: start, text: `salt-common=${version} ` }]);
}

function pinInState(patch: Patch, fault: Fault): void {
  const { state, document } = fault.step;
  const source = patch.source(document);
  need(state.module === "pkg" && state.namesIndex === 0);
  const listed = packagesOf(state);
  const minion = need(listed.find(({ name }) => name === "salt-minion"));
  const common = listed.find(({ name }) => name === "salt-common");
  const pkgs = state.arguments.get("pkgs");
  need(!pkgs || pkgs.value.kind === "list");
  const pinned = pkgs
    ? need(minion.item?.kind === "map" && minion.item.entries[0]).value
    : need(state.arguments.get("version")).value;
  const version = `'${escapedFor("single", source.valueOf(pinned))}'`;
  const entry = `salt-common: ${version}`;
  // Only Debian has a package of that name.
  const reachesOthers = hostsToServe({ ...fault, hosts: fault.everywhere.flatMap(({ run }) => run.hosts) }).some(
    (host) => host !== "Debian",
  );
  need(!reachesOthers || source.hasJinja);
  const guarded = (line: string): string[] =>
    reachesOthers ? ["{%- if grains['os_family'] == 'Debian' %}", line, "{%- endif %}"] : [line];
  if (common) patch.replace(document, need(common.item), entry);
  else if (pkgs && !reachesOthers) patch.addItems(pkgs, [entry]);
  else if (pkgs) {
    const { end, indent } = source.block(need(minion.item), need(minion.item));
    patch.edit(source.path, { start: end, end }, `\n${guarded(`${" ".repeat(indent)}- ${entry}`).join("\n")}`);
  } else {
    const name = state.arguments.get("name");
    if (name) patch.removeArgument(name);
    const own = `  - ${source.valueOf(minion.node)}: ${version}`;
    patch.replaceArgument(need(state.arguments.get("version")), ["- pkgs:", own, ...guarded(`  - ${entry}`)]);
    keepRequisites(patch, fault);
  }
}
