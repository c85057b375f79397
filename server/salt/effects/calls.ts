import { getOrAdd } from "../../base/collections.ts";
import { itemsOf, textOf, type YamlNode } from "../../syntax/yaml/node.ts";
import type { State } from "../compile/model.ts";
import { argumentOf, isFalse, isTrue, keywordsOf, textArgument, watchesOf, writtenData } from "./arguments.ts";

/** A call of one of Salt's execution functions. */
export interface SaltCall {
  readonly fun: string;
  readonly args: readonly unknown[];
  readonly kwargs: Readonly<Record<string, unknown>>;
}

/** To tell whether a state is watched, the requisites of its whole run are matched, so few translations ask. */
type Translation = (state: State, isWatched: (state: State) => boolean) => SaltCall[];

const call = (fun: string, args: readonly unknown[], kwargs: SaltCall["kwargs"] = {}): SaltCall => ({
  fun,
  args,
  kwargs,
});

/** The function takes the state's name and arguments as they are. */
const direct =
  (fun: string): Translation =>
  (state) => [call(fun, [state.name], keywordsOf(state))];

/** A `wait` function does nothing until something that it watches changes. */
const whenWatched =
  (translate: Translation): Translation =>
  (state, isWatched) =>
    isWatched(state) ? translate(state, isWatched) : [];

/** Under `root`, it runs in a chroot and acts on another system's files. */
const command: Translation = (state, isWatched) =>
  (textArgument(state, "root") || "/") === "/" ? direct("cmd.run")(state, isWatched) : [];

const script: Translation = (state) => {
  const keywords = keywordsOf(state);
  return [call("cmd.script", [], { ...keywords, source: textArgument(state, "source") ?? state.name })];
};

const running: Translation = (state, isWatched) => {
  const onChange = isTrue(state, "reload") && !isTrue(state, "force") ? "service.reload" : "service.restart";
  // A service ignores `restart`, which only supervisord's state takes.
  const isTold = state.module === "supervisord" && isTrue(state, "restart");
  const restarts = isWatched(state) || state.fun === "mod_watch" || isTold;
  return [call(restarts ? onChange : "service.start", [state.name])];
};

const dead: Translation = (state) => {
  const disables = argumentOf(state, "enable") !== undefined && !isTrue(state, "enable");
  return [call("service.stop", [state.name]), ...(disables ? [call("service.disable", [state.name])] : [])];
};

/** Any value of `noifupdown` counts. Salt takes down no member of a bond by itself. */
const managedInterface: Translation = (state) => {
  if (state.arguments.has("noifupdown") || /^(slave|source)$/.test(textArgument(state, "type") ?? "")) return [];
  return [call("ip.down", [state.name]), ...(isFalse(state, "enabled") ? [] : [call("ip.up", [state.name])])];
};

/** `module.run`, in its new style (dotted keys) or its old one (the name is the function). */
const moduleRun: Translation = (state) => {
  const dotted = [...state.arguments].filter(([name]) => name.includes("."));
  if (dotted.length > 0) return dotted.map(([fun, { value }]) => newStyleCall(fun, value));
  const { name: _, kwargs, args, ...keywords } = keywordsOf(state);
  return [call(state.name, Array.isArray(args) ? args : [], { ...(kwargs as object), ...keywords })];
};

function newStyleCall(fun: string, value: YamlNode): SaltCall {
  const items = itemsOf(value);
  const keywords = items.filter((item) => item.kind === "map").map(writtenData);
  return call(fun, items.filter((item) => item.kind !== "map").map(writtenData), Object.assign({}, ...keywords));
}

/** Only `arg` and `kwarg` reach the function; the step's other arguments are the master's. */
const saltFunction: Translation = (state) => {
  const args: unknown[] = [];
  const kwarg = argumentOf(state, "kwarg");
  const kwargs = { ...(kwarg && (writtenData(kwarg) as object)) } as Record<string, unknown>;
  for (const item of itemsOf(argumentOf(state, "arg"))) {
    const [, key, value] = /^([a-z_]\w*)=(?!=)(.*)$/s.exec(textOf(item) ?? "") ?? [];
    if (key) kwargs[key] = value;
    else args.push(writtenData(item));
  }
  return [call(state.name, args, kwargs)];
};

const TRANSLATIONS: Readonly<Record<string, Translation>> = {
  "cmd.run": command,
  "cmd.wait": whenWatched(command),
  "cmd.watch": whenWatched(command),
  "cmd.script": script,
  "cmd.wait_script": whenWatched(script),
  "module.run": moduleRun,
  "module.wait": whenWatched(moduleRun),
  "module.watch": whenWatched(moduleRun),
  "mgrcompat.module_run": moduleRun,
  "salt.function": saltFunction,
  "service.running": running,
  "service.mod_watch": running,
  "service.dead": dead,
  "service.disabled": direct("service.disable"),
  "service.masked": direct("service.mask"),
  "service.unmasked": direct("service.unmask"),
  "supervisord.running": running,
  "supervisord.dead": direct("supervisord.stop"),
  "network.managed": managedInterface,
  "network.system": direct("ip.apply_network_settings"),
  "network.routes": direct("ip.apply_network_settings"),
  "pip.installed": direct("pip.install"),
  "chocolatey.installed": direct("chocolatey.install"),
  "chocolatey.upgraded": direct("chocolatey.upgrade"),
  "pkg.uptodate": (state) => [call("pkg.upgrade", [], { ...keywordsOf(state), name: undefined })],
  "system.reboot": (state) => [call("system.reboot", [], { timeout: 5, ...keywordsOf(state) })],
  "task.present": direct("task.create_task"),
  "at.present": (state) => [call("at.at", [textArgument(state, "timespec"), textArgument(state, "job") ?? state.name])],
};

const BY_MODULE = new Map<string, Map<string, Translation>>();
for (const [name, translate] of Object.entries(TRANSLATIONS)) {
  const [module = "", fun = ""] = name.split(".");
  getOrAdd(BY_MODULE, module, () => new Map<string, Translation>()).set(fun, translate);
}

/** A `wait` function that watches nothing never changes anything, and so sets nothing off. */
function mayChange(state: State): boolean {
  return !/^(cmd|module)\.(wait|watch)/.test(`${state.module}.${state.fun}`) || watchesOf(state).length > 0;
}

function isWatching(state: State): boolean {
  return watchesOf(state).some(({ targets }) => targets.length === 0 || targets.some(mayChange));
}

/** What a state has Salt call, for the functions that can touch a lifeline. */
export function callsOf(state: State, countsAsWatched = false): readonly SaltCall[] {
  const translate = BY_MODULE.get(state.module)?.get(state.fun);
  return translate?.(state, countsAsWatched ? () => true : isWatching) ?? [];
}
