import { namesStates } from "../../compile/links.ts";
import type { Role } from "../../compile/model.ts";
import { lineageOf, listedIn, type Part } from "./sketch.ts";

/** What Salt takes a key or scalar to be, by where it stands. A half-typed key is still a scalar. */
export type Slot =
  | { readonly kind: "directive" | "id" | "sls" | "pillar-key" }
  /** With `module` where the function is a list item below it. */
  | { readonly kind: "function"; readonly module?: string }
  | { readonly kind: "argument"; readonly call: Call }
  | { readonly kind: "value"; readonly call: Call; readonly argument: string }
  /** The `pkg` of `- pkg: nginx`. */
  | { readonly kind: "target-module" }
  /** A state that is named. `module` is `id` for any module, and with `byId` a state's `name` doesn't count. */
  | { readonly kind: "target"; readonly module: string; readonly byId?: boolean };

/** One module's block under an id. */
export interface Call {
  readonly part: Part;
  readonly module: string;
  readonly fun: string;
}

export function callOf(part: Part): Call {
  const [module = "", dotted] = part.text.split(".");
  return { part, module, fun: dotted ?? listedIn(part).find(({ kind }) => kind === "scalar")?.text ?? "" };
}

export function slotOf(part: Part, role: Role): Slot | undefined {
  if (part.kind === "item" || role === "winrepo") return undefined;
  const [first, ...rest] = lineageOf(part);
  const isListed = part.kind === "scalar" && part.parent?.kind === "item";
  if (!first) return undefined;
  if (role === "top") return isListed ? { kind: "sls" } : undefined;
  if (first.text === "include" && first.kind === "key") {
    if (part === first) return { kind: "directive" };
    const isName = role === "pillar" ? rest.length === 2 : part.kind === "scalar";
    return isName && rest[0]?.kind === "item" ? { kind: "sls" } : undefined;
  }
  if (role === "pillar") return part.kind === "key" ? { kind: "pillar-key" } : undefined;
  if (first.kind !== "key" || (first.text !== "extend" && first.text !== "exclude")) return inState([first, ...rest]);
  if (part === first) return { kind: "directive" };
  if (first.text === "extend") return rest.length === 1 ? BY_ID : inState(rest);
  return part.parent?.text === "sls" ? { kind: "sls" } : part.parent?.text === "id" ? BY_ID : undefined;
}

const BY_ID: Slot = { kind: "target", module: "id", byId: true };

/** `lineage` begins at a state's id. */
function inState([, function_, item, ...below]: readonly Part[]): Slot | undefined {
  if (!function_) return { kind: "id" };
  if (function_.kind === "item") return undefined;
  if (!item) return { kind: "function" };
  if (item.kind !== "item") return undefined;
  const call = callOf(function_);
  const [argument] = below;
  const namesFunction = !function_.text.includes(".") && argument?.kind === "scalar" && argument.text === call.fun;
  return namesFunction ? { kind: "function", module: call.module } : inArgument(call, below);
}

/** `lineage` begins at an argument's name. */
function inArgument(call: Call, [argument, ...below]: readonly Part[]): Slot | undefined {
  if (!argument) return undefined;
  const [item, entry, target] = below;
  if (!item) return { kind: "argument", call };
  if (argument.text === "names" && below.length > 3) return inArgument(call, below.slice(3));
  if (below.at(-1)?.kind === "scalar" && !namesStates(argument.text))
    return call.module === "salt" && argument.text === "sls"
      ? { kind: "sls" }
      : { kind: "value", call, argument: argument.text };
  if (!namesStates(argument.text) || item.kind !== "item" || !entry || below.length > 3) return undefined;
  if (!target) return entry.kind === "key" ? { kind: "target-module" } : { kind: "target", module: "id" };
  return entry.text === "sls" ? { kind: "sls" } : { kind: "target", module: entry.text.split(".")[0] ?? "" };
}
