import type { Argument, State } from "../../compile/model.ts";
import { GUARDS, isTrue } from "../../effects/arguments.ts";
import { type ListedPackage, packagesOf } from "../../effects/packages.ts";
import type { Step } from "../../effects/step.ts";
import type { NewFunction, Patch } from "../edit/patch.ts";
import { orRefuse, refuseUnless } from "../edit/refusal.ts";
import { changeFunction } from "../edit/states.ts";
import type { FixTarget } from "../edit/target.ts";
import { MINION_PACKAGE, SALT_PACKAGE } from "./formula.ts";

/**
 * Has a `pkg` state stop upgrading Salt's packages, and still install them where they are missing. Gives what must be
 * added for that: their install, where the state goes on upgrading others, or the hold that it no longer keeps up.
 */
export function stopUpgrading(patch: Patch, target: FixTarget, isPinned: boolean): NewFunction | undefined {
  const { step } = target;
  const { state } = step;
  const all = packagesBeside(step);
  const salt = all.filter(({ name }) => SALT_PACKAGE.test(name));
  const list = state.arguments.get("pkgs") ?? state.arguments.get("names");
  const isSaltAlone =
    !mayGrow(patch, list) && target.everywhere.flatMap(packagesBeside).every(({ name }) => SALT_PACKAGE.test(name));
  const pinsEachPackage = state.fun === "installed" && !sharedVersionOf(state);
  if (!isPinned && (isSaltAlone || pinsEachPackage)) {
    dropVersions(patch, target, salt);
    return undefined;
  }
  const guard = isPinned ? firstInstallGuard(state, salt) : [];
  if (isSaltAlone) {
    patch.addArguments(state.declaration, guard);
    return isTrue(state, "hold") ? { fun: "pkg.held", arguments: [`- name: ${salt[0]?.name}`] } : undefined;
  }
  refuseUnless(
    list !== undefined && salt.length < all.length,
    "Jinja may add other packages to this state, and it can't be left with none.",
  );
  refuseUnless(
    !isPinned || !isTrue(state, "hold"),
    "Salt's packages would lose their hold: give them a state of their own first.",
  );
  return { fun: "pkg.installed", arguments: [...moveOut(patch, state, list, salt, isPinned), ...guard] };
}

/** Those of every item of `names`, which are states of their own. */
export function packagesBeside({ all, state }: Step): ListedPackage[] {
  return all
    .filter((other) => other.state.declaration === state.declaration)
    .flatMap((other) => packagesOf(other.state));
}

/** A loop may add packages to the list that no rendering shows. */
function mayGrow(patch: Patch, list: Argument | undefined): boolean {
  if (!list) return false;
  const source = patch.source(list.declaration.document);
  const { start, end } = source.block(list.item, list.item);
  return /\{%[-+]?\s*for\b/.test(source.text.slice(start, end));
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
    refuseUnless(item.entries.length === 1, "One item of the list names several packages.");
    patch.replace(document, item, patch.source(document).written(node));
  }
}

const COPIED = ["require", "fromrepo", "require_in", "failhard", "hold"];

/** Takes Salt's packages off a list, and gives the arguments of a state that installs them. */
function moveOut(
  patch: Patch,
  { declaration }: State,
  list: Argument,
  salt: readonly ListedPackage[],
  isPinned: boolean,
): string[] {
  const source = patch.source(declaration.document);
  const items = salt.map((listed) => {
    const item = orRefuse(listed.item);
    patch.removeItem(declaration, list.value, item);
    return [source.written(isPinned ? item : listed.node), ...source.commentsIn(item)].join("  ");
  });
  const copied = declaration.arguments.filter(
    ({ name }) => GUARDS.test(name) || COPIED.includes(name) || (isPinned && name === "version"),
  );
  return [
    ...(items.length === 1 && !isPinned
      ? [`- name: ${items[0]}`]
      : [`- ${list.name}:`, ...items.map((item) => `  - ${item}`)]),
    ...copied.flatMap((argument) => patch.copyOf(argument)),
  ];
}

/**
 * Without its pin a missing package would come in at the newest release, from which the formula does not go back. So a
 * pinned state keeps its pins, and acts only while one of its programs is missing.
 */
function firstInstallGuard(state: State, own: readonly ListedPackage[]): string[] {
  const programs = [...new Set(own.map(({ name }) => (MINION_PACKAGE.test(name) ? "salt-minion" : name)))];
  const optional = programs.find((name) => !/^salt-(minion|master)$/.test(name));
  refuseUnless(!optional, `Where ${optional} is missing, its install would still upgrade Salt in the run.`);
  refuseUnless(
    !state.arguments.has("creates"),
    'The state needs "creates" to tell a first install, and has one already.',
  );
  const paths = programs.map((name) => `/usr/bin/${name}`);
  return [`- creates: ${paths.length === 1 ? paths[0] : `[${paths.join(", ")}]`}  # Only the first install.`];
}
