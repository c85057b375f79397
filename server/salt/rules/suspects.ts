import { sameItems } from "../../base/collections.ts";
import { query } from "../../base/workspace/workspace.ts";
import type { Effect } from "../../model/effect.ts";
import type { Step } from "../effects/step.ts";
import { familyHeadOf, familyOf } from "../tree/include-graph.ts";
import { outlineOf } from "../tree/outline.ts";
import { removesIdentity } from "./maintenance/identity-lost.ts";

/** No rule minds these by themselves. */
const HARMLESS: readonly Effect["action"][] = ["install", "hold"];

/** Most states never touch Salt or the host, and judging one means compiling every run that reaches it. */
export function mayMatter(step: Step): boolean {
  const { effects, commands, files } = step;
  // Another file may create the task that it starts.
  if (commands.some(({ program }) => /^(schtasks|start-scheduledtask|task\.run)/.test(program))) return true;
  if (files.written.some((path) => /(minion_id|policy-rc\.d)$/.test(path)) || removesIdentity(step)) return true;
  const own = effects.filter(({ lifeline }) => lifeline.startsWith("salt") || lifeline === "host");
  if (own.some(({ action, command }) => command !== undefined || !HARMLESS.includes(action))) return true;
  return (own.length > 0 || files.removed.some((path) => path.includes("salt"))) && mayBeAltered(step);
}

/** Another file can give it a version, a function or a name that its draft lacks. */
function mayBeAltered({ workspace, document, state }: Step): boolean {
  return alteredIn(workspace, familyHeadOf(workspace, document.path)).includes(state.module);
}

/** The modules whose states the files of a family change through `extend` or `use_in`. */
const alteredIn = query((workspace, head): readonly string[] => {
  const modules = familyOf(workspace, head).flatMap((path) => {
    const { named, mentions } = outlineOf(workspace, path);
    const givers = mentions
      .filter(({ kind }) => kind === "use_in")
      .flatMap(({ from, module }) => [from.module, module]);
    return [...named.filter(({ isExtension }) => isExtension).map(({ module }) => module), ...givers];
  });
  return [...new Set(modules)];
}, sameItems);
