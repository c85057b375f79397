import { isDeepStrictEqual } from "node:util";
import { UNKNOWN } from "../../base/text/unknown.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { dialectOfScript } from "../../syntax/commands/syntax/dialect.ts";
import { moduleFile } from "../project/definitions.ts";
import { classAbove, codeOf, definitionsAt, moduleOf, type Unit, unitsAt, writtenText } from "../project/outline.ts";
import { type Attribute, type Block, canonical, type Expression, type ResourceBody, walk } from "../syntax/ast.ts";
import { holdsClue, programsIn, withoutComments } from "./text.ts";

/** A fact about a unit, a value or a script, from which other such facts follow. */
export type Trace =
  | "start"
  /** Some package, service or command is named by a variable of a class that is given a clue. */
  | "names a step"
  /** A value in this unit may hold a clue, so it is worth a probe. */
  | `holds ${string}`
  /** The variables of this class hold a clue from elsewhere; or this unit reads such a one, which no probe sees. */
  | `${"given" | "reads"} ${string}`
  /** This unit may declare a resource that concerns a rule. */
  | `shows ${string}`
  /** A probe saw this defined type put a clue that it was given into such a resource; or no probe could have. */
  | `${"carries" | "unprobed"} ${string}`
  /** A screening must evaluate this unit. */
  | `leads ${string}`
  /** This unit is screened as an entry, even if all that it includes is quiet by itself. */
  | `entry ${string}`
  /** This unit holds something that can combine with other code, so whatever includes it is an entry too. */
  | `combines ${string}`
  /** This unit sets defaults, or is a node that sets variables. They reach all that it includes. */
  | `sets ${string}`
  /** The parameters of this class may reach a resource that concerns a rule. */
  | `arguments ${string}`
  /** A resource of this type concerns a rule, and another unit may change or realize it. */
  | `${"declared" | "virtual"} ${string}`
  /** By type and title: a service that concerns a rule, or a step whose order does; or what holds one. */
  | `${"notified" | "related"} ${string}`
  /** Such a step notifies the resource of this type and title. */
  | `target ${string}`
  /** This variable, Hiera key, function or script may hold a clue. */
  | `${"variable" | "key" | "function" | "script"} ${string}`
  /** A step that concerns a rule runs the script of this name. */
  | `runs ${string}`;

/** If the first concerns a rule, so does the second. */
export type Link = readonly [from: Trace, to: Trace];

const MODULE_FILE = /^(?:puppet:\/\/[^/]*\/modules\/)?([\w\uFDD0]+\/[\w./-]+)$/;
const SCRIPT_PATH = /\.(sh|ps1|bat|cmd)$/i;
const NAME = /^[\w:]+$/;

/** Nodes have no name that code could use. */
export function nameOf({ keyword, name, path, index }: Unit): string {
  return keyword === "node" ? `${index} ${path}` : name;
}

/** All the links of a manifest. Like its units, they hold no offsets. */
export const linksAt = query(
  (workspace, path, root: string, clue: string): readonly Link[] =>
    unitsAt(workspace, path).flatMap((unit) => new Tracer(workspace, root, new RegExp(clue, "i"), unit).trace()),
  isDeepStrictEqual,
);

class Tracer {
  private readonly links: Link[] = [];
  private readonly holds: Trace;
  private readonly shows: Trace;
  private readonly leads: Trace;
  private readonly combines: Trace;
  /** The classes that it declares with no arguments, and those that it gives some. */
  private readonly included = new Set<string>();
  private readonly configured = new Set<string>();
  private readonly declared = new Set<string>();
  private setsContext = false;
  /** The other classes whose variables it reads. */
  private readonly foreign = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly root: string,
    private readonly clue: RegExp,
    private readonly unit: Unit,
  ) {
    this.holds = `holds ${nameOf(unit)}`;
    this.shows = `shows ${nameOf(unit)}`;
    this.combines = `combines ${nameOf(unit)}`;
    this.leads = `leads ${nameOf(unit)}`;
  }

  trace(): Link[] {
    const { workspace, unit, holds, shows, leads, combines } = this;
    const entry: Trace = `entry ${nameOf(unit)}`;
    const given: Trace = `given ${nameOf(unit)}`;
    const reads: Trace = `reads ${nameOf(unit)}`;
    const code = codeOf(workspace, unit);
    const { parent, parameters = [] } = definitionsAt(workspace, unit.path)[unit.index] ?? {};
    const sources = this.sourcesOf(code);
    for (const { name } of parameters) sources.delete(`variable ${name}`);
    walk(code, (node) => this.traceStatement(node, sources));
    for (const source of sources) {
      this.link(source, holds);
      // A probe knows nothing of what a node sets.
      if (source.startsWith("variable")) this.link(source, reads);
    }
    this.link(reads, given).link(reads, shows).link(reads, combines);
    this.link(shows, leads).link(shows, entry).link(combines, leads).link(combines, entry);
    if (this.setsContext) this.link("start", `sets ${nameOf(unit)}`);
    if (this.setsContext || unit.computesNames || unit.keyword === "define") this.link(leads, entry);
    for (const name of unit.mentions) {
      this.link(`leads ${name}`, leads).link(`combines ${name}`, combines).link(reads, `unprobed ${name}`);
      if (!this.included.has(name) || this.configured.has(name)) this.link(`leads ${name}`, entry);
      if (unit.keyword === "define") this.link(`unprobed ${unit.name}`, `unprobed ${name}`);
    }
    if (unit.keyword === "function") this.link(holds, `function ${unit.name}`);
    if (unit.keyword === "class") {
      for (const { name } of parameters) this.link(`key ${unit.name}::${name}`, holds);
      this.link(leads, `leads below ${classAbove(unit.name)}`);
      if (unit.computesNames) this.link(`leads below ${unit.name}`, leads);
    }
    for (const name of new Set([...(parent ? [parent] : []), ...this.foreign])) {
      this.link(`holds ${name}`, holds).link(`given ${name}`, reads);
      this.link(shows, `arguments ${name}`).link(`arguments ${unit.name}`, `arguments ${name}`);
    }
    return this.links;
  }

  private traceStatement(node: Expression, sources: Set<Trace>): void {
    const { shows, combines } = this;
    if (node.kind === "assignment" && node.left.kind === "variable") {
      const variable: Trace = `variable ${node.left.name}`;
      // What a node sets, every class can read. What a class sets hides that.
      this.setsContext ||= this.unit.keyword === "node";
      if (this.unit.keyword !== "node") sources.delete(variable);
      else for (const source of this.sourcesOf([node.right])) this.link(source, variable);
    } else if (node.kind === "resource") {
      const type = canonical(writtenText(node.type) ?? "");
      this.declared.add(type);
      if (node.form === "virtual") this.link(shows, `virtual ${type}`);
      for (const body of node.bodies) {
        for (const { name, value } of body.attributes) {
          if (name === "notify") this.traceReferences("notified", value);
          if (/^(before|require|notify|subscribe)$/.test(name)) this.traceReferences("related", value);
        }
        const name = canonical(writtenText(body.title) ?? "");
        if (type === "service") this.link(`target service ${writtenText(body.title)}`, this.leads);
        if (/^(package|service|exec)$/.test(type)) this.traceName(body);
        else if (type !== "class") this.traceScript(body);
        else if (body.attributes.length === 0) this.included.add(name);
        else this.link(`arguments ${name}`, combines).configured.add(name);
      }
    } else if (node.kind === "chain") {
      for (const side of [node.left, node.right]) if (side.kind !== "chain") this.traceReferences("related", side);
      if (node.arrow.includes("~")) this.traceReferences("notified", node.arrow === "~>" ? node.right : node.left);
    } else if (node.kind === "collector" && !node.exported) {
      this.link(`virtual ${typeIn(node.type)}`, combines);
      if (node.attributes.some(changesWhatItDoes)) this.link(`declared ${typeIn(node.type)}`, combines);
    } else if (node.kind === "amendment" && node.attributes.some(changesWhatItDoes)) {
      if (node.target.kind === "type") this.setsContext = true;
      // An override that follows its own resource is in the probe.
      else if (!this.declared.has(typeIn(node.target))) this.link(`declared ${typeIn(node.target)}`, combines);
    } else if (node.kind === "call") {
      const callee = writtenText(node.callee) ?? "";
      for (const argument of node.args) {
        if (callee === "realize") this.link(typeIn(argument) ? `virtual ${typeIn(argument)}` : "start", combines);
        else if (/^(include|contain|require)$/.test(callee)) this.included.add(canonical(writtenText(argument) ?? ""));
      }
    }
  }

  private traceReferences(kind: "notified" | "related", references: Expression): void {
    walk([references], (node) => {
      const type = node.kind === "access" ? typeIn(node) : "";
      for (const key of node.kind === "access" ? node.keys : []) {
        const title = writtenText(key) ?? "";
        this.link(`${kind} ${type} ${type === "class" ? canonical(title) : title}`, this.leads);
      }
    });
  }

  private traceName({ title, attributes }: ResourceBody): void {
    const names = attributes.filter(({ name }) => name === "name" || name === "command").map(({ value }) => value);
    walk([title, ...names], (node) => {
      const owner = node.kind === "variable" ? classAbove(canonical(node.name)) : "";
      if (owner) this.link(`given ${owner}`, "names a step");
    });
  }

  /** Whatever runs a script with a clue has a part in what the script does. */
  private traceScript({ title, attributes }: ResourceBody): void {
    const valuesOf = (...names: string[]): Expression[] =>
      attributes.filter(({ name }) => names.includes(name)).map(({ value }) => value);
    const contents = valuesOf("content", "source");
    if (contents.length === 0) return;
    const written: string[] = [];
    walk(contents, (node) => written.push(writtenText(node) ?? ""));
    const files = written.flatMap((text) => this.filesNamedBy(text));
    const [target = title] = valuesOf("path");
    const path = writtenText(target) ?? "";
    const isExecutable =
      files.length === 0 && valuesOf("mode").some((mode) => /^0?[57]\d\d$/.test(writtenText(mode) ?? ""));
    const texts = [...written, ...files];
    const isScript = SCRIPT_PATH.test(path) || path.includes("bin/") || texts.some((text) => text.startsWith("#!"));
    if (!(isScript || isExecutable) || !texts.every((text) => dialectOfScript(path, text))) return;
    const sources = new Set<Trace>();
    for (const text of files.length > 0 ? files : written) this.read(withoutComments(text), sources);
    // Variables fill in a template or a string.
    if (isScript && (files.length === 0 || files.some((text) => text.includes("<%")))) sources.add(this.holds);
    const name = programsIn(path).at(-1);
    const id = name ?? `of-${this.unit.name}`;
    const script: Trace = `script ${id}`;
    for (const source of sources) this.link(source, script);
    this.link(`runs ${id}`, this.shows).link(`runs ${id}`, this.combines);
    for (const source of sources)
      if (source.startsWith("script")) this.link(`runs ${id}`, `runs ${source.slice("script ".length)}`);
    // Where another class names the path, whatever reads it there may run it.
    if (target.kind === "variable" && target.name.includes("::"))
      this.link(script, this.combines).link(script, `given ${classAbove(canonical(target.name))}`);
  }

  /** What can bring a clue into some code. */
  private sourcesOf(code: Block): Set<Trace> {
    const sources = new Set<Trace>();
    walk(code, (node, parent) => {
      if (node.kind === "variable") {
        const name = canonical(node.name);
        if (name.includes("::")) this.foreign.add(classAbove(name));
        else sources.add(`variable ${name}`);
      }
      const text = writtenText(node);
      if (text === undefined) return;
      if (parent?.kind === "call" && parent.callee === node) return void sources.add(`function ${canonical(text)}`);
      if (NAME.test(text)) sources.add(`key ${text}`);
      // The name of a class is no clue: whether the class holds one is traced.
      if (!NAME.test(text) || !text.includes("::")) this.read(text, sources);
      for (const file of this.filesNamedBy(text)) if (holdsClue(this.clue, file)) sources.add("start");
    });
    return sources;
  }

  private read(text: string, sources: Set<Trace>): void {
    if (holdsClue(this.clue, text)) sources.add("start");
    for (const name of programsIn(text)) sources.add(`script ${name}`);
  }

  /** The texts of the file and the template that a string may name. */
  private filesNamedBy(text: string): string[] {
    const name = MODULE_FILE.exec(text)?.[1]?.replace(UNKNOWN, moduleOf(this.unit));
    if (!name) return [];
    return (["files", "templates"] as const).flatMap(
      (it) => moduleFile(this.workspace, name, this.root, it)?.text ?? [],
    );
  }

  private link(from: Trace, to: Trace): this {
    this.links.push([from, to]);
    return this;
  }
}

/** `package` for `Package` and `Package['a']`. Empty where the text doesn't show it. */
function typeIn(node: Expression): string {
  const type = node.kind === "access" ? node.target : node;
  return type.kind === "type" ? canonical(type.name) : "";
}

/** A screening knows no order, takes every service for refreshed, and minds no owner or mode. */
function changesWhatItDoes({ name }: Attribute): boolean {
  return !/^(before|require|notify|subscribe|stage|tag|owner|group|mode|user|logoutput|timeout)$/.test(name);
}
