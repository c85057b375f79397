import { hasUnknown } from "../../base/text/unknown.ts";
import type { Command } from "../../syntax/commands/read.ts";
import { type Arguments, type PlayTask, perTask } from "../tasks/play-task.ts";
import { isTrue } from "../tasks/templating.ts";
import { readingsOf } from "./commands.ts";

export interface Drain {
  /** The product whose own tool does it, where the tool serves only one. */
  readonly product: string | undefined;
  /** It names the same node whichever host it runs for. */
  readonly isFixed: boolean;
}

/** A pattern for the program and its arguments, with a space after each. `?` is a program that is not known. */
const COMMANDS: readonly (readonly [RegExp, string?])[] = [
  [/^(oc|oadm|\?) (.* )?(adm drain|manage-node .*--(evacuate|drain)(=true)?) |^oadm (.* )?drain /, "openshift"],
  [/^(\w+\.)?(kubectl|k3s|k0s|microk8s) (.* )?drain |^\? (.* )?drain .*--ignore-daemonsets/],
  [/^docker node update .*--availability[= ]drain /],
  [/^nomad node[ -]drain .*-enable /],
  [/^nova host-evacuate(-live)? /],
];

const MODULES: Readonly<Record<string, readonly [(args: Arguments) => boolean, string?]>> = {
  k8s_drain: [({ state = "drain" }) => state === "drain"],
  docker_node: [({ availability }) => availability === "drain"],
  oc_adm_manage_node: [(args) => (isTrue(args.evacuate) || isTrue(args.drain)) && !isTrue(args.dry_run), "openshift"],
};

/** How a task moves the work off a node, if it does. */
export const drainOf = perTask((step): Drain | undefined => {
  const [drains, product] = (Object.hasOwn(MODULES, step.module) && MODULES[step.module]) || [];
  const args = drains && step.calls.find(drains);
  if (args) return { product, isFixed: !hasUnknown(JSON.stringify(args)) };
  return readingsOf(step).flatMap(({ commands }) => commands.flatMap(drainBy))[0];
});

export function reopensNode(step: PlayTask): boolean {
  if (Object.hasOwn(MODULES, step.module)) return !drainOf(step);
  return readingsOf(step).some(({ commands }) => commands.some(({ words }) => words.includes("uncordon")));
}

export function removesNode(step: PlayTask): boolean {
  return readingsOf(step).some(({ commands }) => commands.some(({ words }) => / delete nodes? /.test(words.join(" "))));
}

function drainBy({ program, words }: Command): Drain[] {
  const line = `${hasUnknown(program) ? "?" : program} ${words.slice(1).join(" ")} `;
  const row = /--dry-run|--help/.test(line) ? undefined : COMMANDS.find(([pattern]) => pattern.test(line));
  return row ? [{ product: row[1], isFixed: !hasUnknown(line) && !line.includes(" -self ") }] : [];
}
