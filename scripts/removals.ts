// Writes what each newer series of Salt lacks, and which extension has it now, from real installs.
// For a new series, add its release to RELEASES and bring extensions.txt up to date.

import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { cached, run } from "../test/support/cache.ts";
import { condaPackage, pythonPackage } from "../test/support/packages.ts";

/** Oldest first, each with the Python that its official packages bundle. */
const RELEASES: readonly (readonly [salt: string, python: string])[] = [
  ["3006.25", "3.10.22"],
  ["3008.4", "3.14.8"],
];

/** One file of a kind, as loadable.py describes it. */
interface Module {
  readonly file: string;
  readonly names: string[];
  readonly needs: string[];
  readonly functions: Record<string, string[]>;
}

type Modules = Record<string, Module[]>;

interface Salt {
  readonly release: string;
  readonly python: string;
  readonly modules: Modules;
  readonly files: Record<string, { defines: string[]; words: string[] | "*" }>;
  readonly standard: string[];
  /** Those of the older Python's standard modules that can be imported. */
  readonly installed: string[];
}

interface Extension {
  readonly name: string;
  readonly version: string;
  readonly accepts: string[];
  readonly modules: Modules;
}

/** The kinds whose functions are called by name. Salt calls fixed ones in the others. */
const CALLED_BY_NAME = ["states", "modules", "runners"];

const here = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

function install(python: string, ...words: string[]): void {
  run(`${pythonPackage("uv", "0.13.15")}/bin/uv`, ["pip", "install", "--quiet", "--python", python, ...words]);
}

function pythonOf([salt, python]: (typeof RELEASES)[number]): string {
  const home = cached(`salt-${salt}-on-${python}`, (folder) => {
    run(`${condaPackage("python", python)}/bin/python3`, ["-m", "venv", "--without-pip", folder]);
    install(`${folder}/bin/python3`, `salt==${salt}`, "pip");
  });
  return `${home}/bin/python3`;
}

function describe<T>(python: string, input: unknown, ...words: string[]): T {
  const env = { PATH: "/usr/sbin:/usr/bin:/sbin:/bin", PYTHONPATH: words[1] ?? "" };
  const options = { env, input: JSON.stringify(input), stdio: ["pipe", "pipe", "inherit"] };
  return JSON.parse(run(python, ["-W", "ignore", here("loadable.py"), ...words], options));
}

/** Each goes into a folder of its own, so that none can lend another a library. */
function extensionsFor(python: string, release: string): Extension[] {
  const pins = readFileSync(here("extensions.txt"), "utf8").match(/^[^#\s]+/gm) ?? [];
  return pins.flatMap((pin) => {
    const [name = "", version = ""] = pin.split("==");
    const folder = cached(`${name}-${version}-for-${release}`, (target) => {
      writeFileSync(`${target}.excludes`, "salt\n");
      install(python, "--target", target, "--excludes", `${target}.excludes`, pin);
    });
    const extension = { ...describe<Extension>(python, RELEASES, name, folder), name, version };
    if (extension.accepts.includes(release)) return extension;
    console.error(`${pin} left out: it doesn't accept Salt ${release}.`);
    return [];
  });
}

/** The functions under each name. Files that share a name are merged, since any of them may be the one loaded. */
function byName(modules: readonly Module[]): Map<string, Set<string>> {
  const table = new Map<string, Set<string>>();
  for (const { names, functions } of modules)
    for (const name of names) table.set(name, new Set([...(table.get(name) ?? []), ...Object.keys(functions)]));
  return table;
}

/** What would let a state module load again, where Salt had it in `old` and these execution modules don't. */
function lostNeed({ needs }: Module, old: Salt, execution: readonly Module[]): string | undefined {
  const isIn = (modules: readonly Module[], need: string): boolean => {
    const [module = "", fun = ""] = need.split(".");
    return modules.some(({ names, functions }) => names.includes(module) && fun in functions);
  };
  if (needs.some((need) => isIn(execution, need))) return undefined;
  return needs.find((need) => isIn(old.modules.modules ?? [], need));
}

/** What a kind offers once an extension, or none, is added to `next`. */
function offered(kind: string, old: Salt, next: Salt, added: Modules = {}): Map<string, Set<string>> {
  const all = (each: string): Module[] => [...(next.modules[each] ?? []), ...(added[each] ?? [])];
  return byName(all(kind).filter((module) => lostNeed(module, old, all("modules")) === undefined));
}

/** Each module and function that is gone, with its extension or "". A function is listed if it differs from its module. */
function removedOf(kind: string, old: Salt, next: Salt, extensions: readonly Extension[]): Record<string, string> {
  const kept = offered(kind, old, next);
  const offers = extensions.map(({ name, modules }) => ({ name, has: offered(kind, old, next, modules) }));
  const removed: Record<string, string> = {};
  for (const [module, functions] of byName(old.modules[kind] ?? [])) {
    const gone = [...functions].filter((fun) => !kept.get(module)?.has(fun) && !fun.startsWith("mod_"));
    const heirs = offers
      .map(({ name, has }) => ({ name, functions: gone.filter((fun) => has.get(module)?.has(fun)) }))
      .filter((heir) => heir.functions.length > 0)
      .sort((a, b) => b.functions.length - a.functions.length);
    if (!kept.has(module)) removed[module] = heirs[0]?.name ?? "";
    for (const fun of CALLED_BY_NAME.includes(kind) ? gone : []) {
      const heir = heirs.find((each) => each.functions.includes(fun))?.name ?? "";
      if (heir !== removed[module]) removed[`${module}.${fun}`] = heir;
    }
  }
  return removed;
}

/** The arguments that a function rejects now, in Salt's own copy of its file or else in its extension's. */
function argumentsOf(kind: string, old: Salt, next: Salt, extensions: readonly Extension[]): Record<string, string> {
  const names = (words: readonly string[]): string[] => words.map((word) => word.replace(/=.*/s, ""));
  const removed = removedOf(kind, old, next, extensions);
  const gone: Record<string, string> = {};
  for (const before of old.modules[kind] ?? []) {
    for (const module of before.names) {
      for (const [fun, words] of Object.entries(before.functions)) {
        const heir = removed[`${module}.${fun}`] ?? removed[module];
        const home = heir === undefined ? next : extensions.find(({ name }) => name === heir);
        const files = (home?.modules[kind] ?? []).filter((each) => each.names.includes(module) && each.functions[fun]);
        if (files.length === 0 || (home === next && !files.some(({ file }) => file === before.file))) continue;
        const taken = files.flatMap(({ functions }) => names(functions[fun] ?? []));
        const lost = names(words).filter((name) => !name.startsWith("*") && !taken.includes(name));
        if (lost.length > 0 && !taken.some((name) => name.startsWith("**"))) gone[`${module}.${fun}`] = lost.join(" ");
      }
    }
  }
  return gone;
}

/** Salt's own Python modules that are gone, without those in a package that is, and the names gone from the others. */
function saltImportsOf(old: Salt, next: Salt): string[] {
  const packages = new Set(Object.keys(next.files).flatMap((name) => name.split(".").map(prefixOf(name))));
  return Object.entries(old.files).flatMap(([name, { defines }]) => {
    const words = next.files[name]?.words;
    if (words) return defines.flatMap((each) => (words === "*" || words.includes(each) ? [] : `${name}.${each}`));
    return name
      .split(".")
      .map(prefixOf(name))
      .filter((prefix) => !packages.has(prefix))
      .slice(0, 1);
  });
}

function prefixOf(name: string): (part: string, index: number) => string {
  return (_, index) => name.split(".", index + 1).join(".");
}

function sorted<T>(table: Record<string, T>): Record<string, T> {
  return Object.fromEntries(Object.entries(table).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Dotted names, as the words under each parent. */
function grouped(names: readonly string[]): Record<string, string> {
  const groups: Record<string, string> = {};
  for (const name of [...new Set(names)].sort()) {
    const [, parent = "", last] = /^(?:(.*)\.)?([^.]*)$/.exec(name) ?? [];
    groups[parent] = `${groups[parent] ?? ""} ${last}`.trim();
  }
  return sorted(groups);
}

/** The names that each extension has, and under "" those that none has. */
function byExtension(removed: Record<string, string>): Record<string, string> {
  const groups: Record<string, string> = {};
  for (const [name, heir] of Object.entries(sorted(removed))) groups[heir] = `${groups[heir] ?? ""} ${name}`.trim();
  return sorted(groups);
}

function tableOf(old: Salt, next: Salt, extensions: readonly Extension[]): object {
  const forKinds = <T>(kinds: string[], make: (kind: string) => T): Record<string, T> =>
    Object.fromEntries(kinds.map((kind) => [kind, make(kind)]));
  const removed = forKinds(Object.keys(old.modules), (kind) => byExtension(removedOf(kind, old, next, extensions)));
  const heirs = extensions.filter(({ name }) => Object.values(removed).some((groups) => name in groups));
  const needs = (next.modules.states ?? []).flatMap((module) => {
    const need = lostNeed(module, old, next.modules.modules ?? []);
    return need ? module.names.map((name): [string, string] => [name, need]) : [];
  });
  const standard = old.standard.filter((name) => !next.installed.includes(name));
  return {
    from: old.release,
    release: next.release,
    python: next.python,
    extensions: Object.fromEntries(
      heirs.map(({ name, version, accepts }) => [name, { version, fitsOld: accepts.includes(old.release) }]),
    ),
    removed,
    needs: sorted(Object.fromEntries(needs)),
    parameters: forKinds(CALLED_BY_NAME, (kind) => sorted(argumentsOf(kind, old, next, extensions))),
    imports: grouped([...standard.filter((name) => !name.startsWith("_")), ...saltImportsOf(old, next)]),
  };
}

const [oldest = "", ...newer] = RELEASES.map(pythonOf);
const old = describe<Salt>(oldest, []);
for (const python of newer) {
  const next = describe<Salt>(python, old.standard);
  const name = `removals-${next.release.split(".")[0]}.json`;
  const table = tableOf(old, next, extensionsFor(python, next.release));
  writeFileSync(here(`../server/salt/catalog/${name}`), `${JSON.stringify(table, undefined, 1)}\n`);
  console.log(`Wrote ${name} from Salt ${old.release} and ${next.release}.`);
}
