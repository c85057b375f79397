import { posix } from "node:path";
import type { SourceFile } from "../../base/text/source-file.ts";
import type { Guesser } from "../../syntax/jinja/guess/guesser.ts";
import { BoundBuiltin } from "../../syntax/jinja/library/apply.ts";
import { awareBuiltin, builtin, entryOf, type Library } from "../../syntax/jinja/library/builtin.ts";
import { jinjaGlobal } from "../../syntax/jinja/library/globals.ts";
import type { Environment, Observer, Reuse } from "../../syntax/jinja/run/environment.ts";
import type { Tape } from "../../syntax/jinja/run/tape.ts";
import type { Template } from "../../syntax/jinja/syntax/ast.ts";
import { given, isTrue } from "../../syntax/jinja/values/coerce.ts";
import { fromPlain } from "../../syntax/jinja/values/convert.ts";
import { raise } from "../../syntax/jinja/values/failure.ts";
import { str } from "../../syntax/jinja/values/print.ts";
import { Unknown } from "../../syntax/jinja/values/unknown.ts";
import { ABSENT, type Dict, Instance, type Value } from "../../syntax/jinja/values/value.ts";
import { SALT_3006_FILTERS, SALT_FILTERS, SALT_TESTS } from "./filters.ts";
import { SALT_FUNCTIONS } from "./functions.ts";
import { Grains, typically } from "./grains.ts";
import type { Roots } from "./roots.ts";

/** What is the same in every rendering of a file. */
export interface Setting {
  readonly roots: Roots;
  /** The file's path below its root. */
  readonly file: string;
  readonly sls: string;
  readonly is3006: boolean;
  /** Makes the pillar for one rendering, which may change it. Without it the pillar is unknown. */
  readonly pillar: (() => Value) | undefined;
  /** Further variables, as plain data. */
  readonly context: Readonly<Record<string, unknown>>;
  readonly observe: Observer | undefined;
  readonly exhaustive: boolean;
  readonly recordingsOf: Reuse["recordingsOf"];
}

const SALT_GLOBALS: Library = {
  raise: awareBuiltin("msg", ([message]) => raise(str(message))),
  ifelse: builtin("*", (args) =>
    given(args.find((_, index) => index % 2 === 1 && isTrue(args[index - 1])) ?? args.at(-1)),
  ),
  show_full_context: builtin("", () => new Unknown("context")),
};

const MAPPING_METHODS = new Set(["get", "keys", "items", "has_key"]);

/** `salt`, and with a `prefix`, one of its modules. */
class Functions extends Instance {
  readonly type = "Loader";

  constructor(private readonly prefix: string) {
    super();
  }

  override attribute(key: string): Value {
    const name = this.prefix + key;
    if (!name.includes(".") && !MAPPING_METHODS.has(name)) return new Functions(`${name}.`);
    const known = entryOf(SALT_FUNCTIONS, name);
    return known ? new BoundBuiltin(name, known) : new Unknown(`salt.${name}`, { whenAbsent: ABSENT });
  }
}

const SALT = new Functions("");
const OPTS = new Unknown("opts");
const PILLAR = new Unknown("pillar", { isMapping: true });

/** What a template sees of one minion, in one rendering. */
export class SaltEnvironment implements Environment {
  readonly filters: Library;
  readonly tests = SALT_TESTS;
  readonly observe: Observer | undefined;
  readonly opts = OPTS;
  readonly reuse: Reuse | undefined;
  private readonly made = new Map<string, Value | undefined>();
  /** Jinja keeps templates by the name that was written, even a relative one. */
  private templates = new Map<string, Template>();
  /** Where relative names start. It moves with each template that is loaded by its full name. */
  private folder: string;
  /** The name of the template that was last looked for. */
  private current: string;

  constructor(
    private readonly setting: Setting,
    readonly grains: Dict,
    readonly guesser: Guesser,
    private readonly tape: Tape,
  ) {
    this.filters = setting.is3006 ? SALT_3006_FILTERS : SALT_FILTERS;
    this.observe = setting.observe;
    // Given data can be changed in place by any template, and an observer must hear every import run.
    if (grains instanceof Grains && !setting.pillar && !setting.observe && !setting.exhaustive)
      this.reuse = { shared: grains, recordingsOf: setting.recordingsOf, checkpoint: () => this.checkpoint() };
    this.folder = folderOf(setting.file);
    this.current = setting.file;
  }

  get exhaustive(): boolean {
    return this.setting.exhaustive;
  }

  get pillar(): Value {
    return this.global("pillar") ?? PILLAR;
  }

  global(name: string): Value | undefined {
    const isOpen = name === "saltenv" && !this.setting.pillar;
    if (isOpen) return typically("base", new Unknown(name), this.guesser);
    if (!this.made.has(name)) this.made.set(name, this.make(name));
    return this.made.get(name);
  }

  startingVariables(): ReadonlyMap<string, Value> {
    return placeOf(this.current, this.folder);
  }

  load(name: string): Template | undefined {
    const earlier = this.templates.get(name);
    if (earlier) return earlier;
    const isRelative = /^\.\.?(\/|$)/.test(name);
    const file = isRelative ? posix.join(this.folder, name) : name;
    if (!isRelative) this.folder = folderOf(file);
    this.current = name;
    const template = this.setting.roots.template(file);
    if (template) this.templates.set(name, template);
    return template;
  }

  fileAt(name: string): SourceFile | undefined {
    const file = this.setting.roots.file(name);
    return this.tape.note(file, ({ environment }) => (environment as SaltEnvironment).fileAt(name));
  }

  private checkpoint(): () => void {
    const { folder, current } = this;
    const known = this.templates.size;
    return () => {
      this.folder = folder;
      this.current = current;
      if (this.templates.size > known) this.templates = new Map([...this.templates].slice(0, known));
    };
  }

  private make(name: string): Value | undefined {
    const { context, file, pillar, sls } = this.setting;
    if (Object.hasOwn(context, name)) return fromPlain(context[name]);
    const separator = entryOf({ slspath: "/", sls_path: "_", slsdotpath: ".", slscolonpath: ":" }, name);
    if (separator) return folderOf(file).replaceAll("/", separator);
    switch (name) {
      case "salt":
        return SALT;
      case "grains":
        return this.grains;
      case "pillar":
        return pillar ? pillar() : PILLAR;
      case "opts":
        return OPTS;
      case "sls":
        return sls;
      case "saltenv":
        return "base";
      case "tplpath":
      case "proxy":
        return new Unknown(name);
      case "odict":
        return jinjaGlobal("dict");
    }
    const known = entryOf(SALT_GLOBALS, name);
    return known && new BoundBuiltin(name, known);
  }
}

function folderOf(file: string): string {
  return file.slice(0, Math.max(0, file.lastIndexOf("/")));
}

function placeOf(file: string, folder: string): ReadonlyMap<string, Value> {
  return new Map<string, Value>()
    .set("tplfile", file)
    .set("tpldir", folder || ".")
    .set("tpldot", folder.replaceAll("/", ".") || (file.startsWith("./") ? "." : ""));
}
