import type { Argument, State } from "../../compile/model.ts";
import { GUARDS } from "../../effects/arguments.ts";
import { type ListedPackage, packagesOf } from "../../effects/packages.ts";
import type { Step } from "../../effects/step.ts";
import type { Patch } from "../edit/patch.ts";
import { orRefuse, refuseUnless } from "../edit/refusal.ts";
import type { Conditions } from "../edit/source.ts";
import { changeFunction, derivedId, typedId } from "../edit/states.ts";
import type { FixTarget } from "../edit/target.ts";
import { SALT_PACKAGE } from "./systemd-unit.ts";

/**
 * Has a `pkg` state stop upgrading Salt's packages. Gives the id of the state that still installs them where they are
 * missing: this one, or a new one where this one goes on upgrading others.
 */
export function stopUpgrading(patch: Patch, target: FixTarget, conditions: Conditions): string {
  const { step } = target;
  const { state } = step;
  const all = packagesBeside(step);
  const salt = all.filter(({ name }) => SALT_PACKAGE.test(name));
  const list = state.arguments.get("pkgs") ?? state.arguments.get("names");
  const hasOthers = salt.length < all.length;
  const isSaltAlone = !mayGrow(patch, list) && !hasOthers;
  const pinsEachPackage = state.fun === "installed" && !sharedVersionOf(state);
  const guard = firstInstallGuard(state, salt);
  if (guard && isSaltAlone) patch.addArguments(state.declaration, guard);
  else if (!guard && (isSaltAlone || pinsEachPackage)) dropVersions(patch, target, salt);
  else return moveToOwnState(patch, target, { list: orRefuse(hasOthers && list), salt, guard, conditions });
  return typedId(patch, step);
}

/** Those of every item of `names`, which are states of their own. */
export function packagesBeside({ all, state }: Step): ListedPackage[] {
  return all
    .filter((other) => other.state.declaration === state.declaration)
    .flatMap((other) => packagesOf(other.state));
}

/** Jinja may add packages to the list that this rendering lacks. */
function mayGrow(patch: Patch, list: Argument | undefined): boolean {
  if (!list) return false;
  const source = patch.source(list.declaration.document);
  const { start, end } = source.block(list.item, list.item);
  return source.text.slice(start, end).includes("{%");
}

/** Beside `pkgs`, Salt ignores `version`. */
function sharedVersionOf(state: State): Argument | undefined {
  return state.arguments.has("pkgs") ? undefined : state.arguments.get("version");
}

function dropVersions(patch: Patch, target: FixTarget, salt: readonly ListedPackage[]): void {
  const { state, document } = target.step;
  const version = sharedVersionOf(state);
  if (state.fun === "latest") changeFunction(patch, target, "pkg.installed");
  if (version) patch.removeArgument(version);
  for (const { item, node } of salt) {
    if (item?.kind !== "map") continue;
    refuseUnless(item.entries.length === 1);
    patch.replace(document, item, patch.source(document).written(node));
  }
}

interface Move {
  readonly list: Argument;
  readonly salt: readonly ListedPackage[];
  /** With it, the packages keep their versions. */
  readonly guard: readonly string[] | undefined;
  readonly conditions: Conditions;
}

const COPIED = ["require", "fromrepo", "require_in", "failhard", "refresh"];

function moveToOwnState(patch: Patch, target: FixTarget, { list, salt, guard, conditions }: Move): string {
  const { declaration } = target.step.state;
  const source = patch.source(declaration.document);
  const lines = [`- ${list.name}:`];
  for (const listed of salt) {
    const item = orRefuse(listed.item);
    patch.removeItem(declaration, list.value, item);
    lines.push([`  - ${source.written(guard ? item : listed.node)}`, ...source.commentsIn(item)].join("  "));
  }
  for (const argument of declaration.arguments) {
    const { name } = argument;
    if (GUARDS.test(name) || COPIED.includes(name) || (guard && name === "version"))
      lines.push(...patch.copyOf(argument));
  }
  const id = derivedId(patch, target, "salt").typed;
  patch.addState(
    declaration,
    { id, fun: "pkg.installed", arguments: [...lines, ...(guard ?? [])], conditions },
    "before",
  );
  return id;
}

/**
 * A missing master would come in at the newest release without its pin, and drag the running minion along.
 * So such a state keeps its pins, and acts only while one of its programs is missing. With the API or the like, which
 * a working host may well lack, that would still be an upgrade in the run.
 */
function firstInstallGuard(state: State, own: readonly ListedPackage[]): string[] | undefined {
  const programs = own.map(({ name }) => name).filter((name) => /^salt-(?!common)/.test(name));
  const isPinned = state.fun === "installed" && own.some(({ version }) => version && version !== "latest");
  if (!isPinned || programs.every((name) => name === "salt-minion")) return undefined;
  refuseUnless(!state.arguments.has("unless") && programs.every((name) => /^salt-(minion|master)$/.test(name)));
  return ["- unless:", ...programs.map((name) => `  - command -v ${name}`)];
}
