import type { YamlEntry, YamlError, YamlNode } from "../../syntax/yaml/node.ts";
import type { Series } from "../catalog/series.ts";
import type { Host, Rendering } from "../render/rendering.ts";
import type { Layout } from "./table.ts";

export type Role = "state" | "orchestration" | "pillar" | "top" | "reactor" | "winrepo";

/** One rendering of an SLS file, read as YAML. Its nodes hold offsets into `rendering.text`. */
export interface SlsDocument {
  readonly path: string;
  /** The dotted name, and the file root that it counts from. */
  readonly sls: string;
  readonly root: string;
  readonly role: Role;
  readonly rendering: Rendering;
  readonly data: YamlNode | undefined;
  /** Its own states, in written order, without those under `extend`. */
  readonly declarations: readonly Declaration[];
  /** The blocks under `extend`. */
  readonly extensions: readonly Declaration[];
  readonly includes: readonly Include[];
  /** The items of `exclude`. */
  readonly exclusions: readonly YamlNode[];
  readonly yamlErrors: readonly YamlError[];
  /** It may hold states that Belay can't see: it failed to render or parse, or a whole part of it is unknown. */
  readonly open: boolean;
  /** Made by the first run that compiles it, for all the others. */
  layout: Layout | undefined;
}

/** An SLS name under `include` or in a top file. */
export interface Include {
  readonly node: YamlNode;
  /** With leading dots resolved; `undefined` if they lead above the root. It may be a glob, or partly unknown. */
  readonly sls: string | undefined;
  /** The environment, where the entry names one. */
  readonly saltenv: string | undefined;
}

/** One module's block under an id, as written. */
export interface Declaration {
  readonly document: SlsDocument;
  readonly id: string;
  readonly module: string;
  /** Empty under an `extend` that names none. */
  readonly fun: string;
  /** The id, with all its modules. */
  readonly idEntry: YamlEntry;
  /** `module.fun` or `module`, with its list. `undefined` for `id: module.fun`. */
  readonly moduleEntry: YamlEntry | undefined;
  /** The scalar that names the function. */
  readonly funNode: YamlNode | undefined;
  readonly arguments: readonly Argument[];
}

export interface Argument extends YamlEntry {
  readonly name: string;
  /** The mapping in the argument list that holds it. */
  readonly item: YamlNode;
  /** Where it is written, which may be an `extend` in another file. */
  readonly declaration: Declaration;
}

/** One entry of a requisite list, seen from the state that waits. */
export interface Requisite {
  /** `require`, `watch`, `listen`, …, never an `_in` form. */
  readonly kind: string;
  /** The entry, and the argument that holds it: a `watch_in` of another state, if `reversed`. */
  readonly entry: YamlNode;
  readonly argument: Argument;
  readonly reversed: boolean;
  /** What the entry names: a module, `sls` or `id` (for a bare entry too), and an id, name or glob. */
  readonly module: string;
  readonly target: string;
  /** What it matches in this run, in table order. For `sls`, with the states that only 3008 takes from includes. */
  readonly targets: readonly State[];
}

/** What Salt calls a chunk: one id, module and name, after `extend`, `use` and `names`. */
export interface State {
  readonly declaration: Declaration;
  readonly id: string;
  /** The file that has the id, also where an `extend` in another file added the module. */
  readonly sls: string;
  readonly name: string;
  /** The `name` value, the item of `names`, or else the id. It lies in `nameDocument`. */
  readonly nameNode: YamlNode;
  readonly nameDocument: SlsDocument;
  readonly module: string;
  readonly fun: string;
  /** The arguments that count. States of different runs that share this map differ only in order and requisites. */
  readonly arguments: ReadonlyMap<string, Argument>;
  readonly requisites: readonly Requisite[];
  /** Its `order`, or else the number that Salt counts out for it. */
  readonly order: string | number | undefined;
  /** Its place in `names`, from 1; 0 without `names`. */
  readonly namesIndex: number;
  /** The states that name it in `prereq`, as far as 3006 finds them: a list for each, empty if it is excluded. */
  readonly prerequiredBy: readonly (readonly State[])[];
}

/** An `extend`, or an `_in` entry, whose target is not in the run. Salt then runs nothing. */
export interface Dangling {
  readonly declaration: Declaration;
  /** `undefined` for an `extend`. */
  readonly argument: Argument | undefined;
  readonly entry: YamlNode;
  readonly module: string;
  readonly target: string;
}

/** A `mod_watch` call that `listen` adds after every state. */
export interface Listener {
  readonly state: State;
}

export interface RunOrder {
  readonly states: readonly State[];
  readonly listeners: readonly Listener[];
  /** For a state that runs before its own slot: the state whose requisite pulled it there. */
  readonly pulledBy: ReadonlyMap<State, State>;
  /** The state at which 3006 goes round a cycle of `prereq` targets until it crashes. */
  readonly endlessAt?: State;
}

/** The files of a run, as Salt loads them. */
export interface Loaded {
  /** Each file, then what it includes. */
  readonly documents: readonly SlsDocument[];
  /** Each file after what it includes. */
  readonly numbered: readonly SlsDocument[];
  /** How many of the documents after each one were first loaded through it. */
  readonly loadedThrough: readonly number[];
}

/** One job: what `state.apply` of some SLS names, or a highstate, compiles to on some hosts. */
export interface Run {
  /** The file that is applied, or the top file. */
  readonly entry: string;
  readonly hosts: readonly Host[];
  /** In table order: each file, then what it includes. */
  readonly documents: readonly SlsDocument[];
  /** In table order. */
  readonly states: readonly State[];
  /** Something that Belay can't read may add states: an unknown include, a `#!py` file, a formula. */
  readonly open: boolean;
  readonly dangling: readonly Dangling[];
  /** One file alone, standing for all its runs: whatever another file might add to its states counts as added. */
  readonly isIsolated: boolean;
  order(series: Series): RunOrder;
}
