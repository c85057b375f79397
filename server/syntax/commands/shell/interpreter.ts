// Walks a parsed script as a shell would, with its variables, functions and pipes, on a host that exists only in memory.
// What each program does is passed in from outside.

import { hasUnknown, UNKNOWN } from "../../../base/text/unknown.ts";
import {
  type Branch,
  type Chain,
  type Loop,
  MAX_NESTING,
  type Node,
  type Redirects,
  type Scope,
  type Simple,
  type Word,
} from "../syntax/tree.ts";
import { isAmong } from "../words/options.ts";
import { hostPath } from "../words/paths.ts";
import { delayed } from "../words/timing.ts";
import { FIELD } from "../words/values.ts";
import { Call, type KnownPrograms } from "./call.ts";
import type { Host } from "./host.ts";
import { entering, type Frame, setArguments, subshell, variableOf } from "./shell.ts";

export const MAX_DEPTH = 300;
export const TOO_DEEP = "This nests commands, functions and scripts more than # levels deep";
const MAX_VALUE_LENGTH = 2_000_000;

/** Commands that are run for what they do, so that `&&` after one is no condition. */
const NO_TEST =
  "sleep start-sleep timeout ping cd echo printf touch mkdir cp mv rm ln chmod chown sync logger true : export set " +
  "curl wget tail apt apt-get yum dnf zypper net sed tee";

/** Walks a script as a shell would, taking every branch once. Each method gives the output, where it is known. */
export class Interpreter {
  constructor(
    readonly host: Host,
    readonly programs: KnownPrograms,
  ) {}

  run(node: Node, outer: Frame): string | undefined {
    if (outer.depth > MAX_DEPTH) return void this.host.passLimit(TOO_DEEP, MAX_DEPTH);
    if (!this.host.spend()) return undefined;
    const frame = { ...outer, depth: outer.depth + 1 };
    const { shell } = frame;
    switch (node.kind) {
      case "simple":
        return this.simple(node, frame);
      case "value":
        return this.text(node.word, frame);
      case "assignment":
        shell.variables.set(node.name, this.text(node.value, frame));
        if (node.exported) shell.exported.add(node.name);
        return undefined;
      case "function":
        shell.functions.set(node.name, { body: node.body, place: frame.place });
        return undefined;
      case "sequence": {
        const outputs = node.items.map((item, index) => {
          const last = index === node.items.length - 1;
          const statusUsed = (last && frame.statusUsed) || shell.exitsOnError || !!node.checked?.has(item);
          return this.run(item, { ...frame, statusUsed, childOfJob: frame.childOfJob && last });
        });
        return outputs.some((output) => output !== undefined) ? outputs.join("") : undefined;
      }
      case "pipeline":
        return node.items.reduce((input: string | undefined, item, index) => {
          const last = index === node.items.length - 1;
          const statusUsed = frame.statusUsed && (last || shell.pipeFails);
          return this.run(item, { ...frame, input, statusUsed, redirects: last ? frame.redirects : [] });
        }, frame.input);
      case "chain":
        return this.chain(node, frame);
      case "scope":
        return this.scope(node, frame);
      case "branch":
        return void this.branch(node, frame);
      case "loop":
        return void this.loop(node, frame);
      case "too deep":
        return void this.host.passLimit("This command is nested more than # levels deep", MAX_NESTING);
    }
  }

  private simple(node: Simple, outer: Frame): string | undefined {
    const words = node.words.flatMap((word) => this.fields(word, outer));
    const environment = node.environment?.map(({ name, value }) => [name, this.text(value, outer)] as const) ?? [];
    const own = { start: node.start, end: node.end };
    const { range = own, script } = outer.place;
    const place = {
      range,
      script: script && { path: script.path, range: script.range ?? script.locate?.(own) ?? own },
    };
    const { shell } = outer;
    const defined = shell.functions.get((shell.dialect === "sh" ? words[0] : words[0]?.toLowerCase()) ?? "");
    return this.redirected(node, outer, (frame) => {
      if (!defined) return new Call(this, words, { ...frame, place, environment }).perform();
      const entered = entering(frame, words[0] ?? "", words.slice(1));
      if (!entered) return undefined;
      const callers = [...shell.variables].filter(([name]) => /^[\d@*-]/.test(name));
      setArguments(shell, words.slice(1));
      const output = this.run(defined.body, { ...entered, place: defined.place });
      setArguments(shell, []);
      for (const [name, value] of callers) shell.variables.set(name, value);
      return output;
    });
  }

  private redirected(node: Redirects, frame: Frame, run: (frame: Frame) => string | undefined): string | undefined {
    const pathOf = (word: Word): string => hostPath(frame.shell.directory, this.text(word, frame));
    const files = node.outputs?.map(pathOf).filter((path) => !/(^\/dev\/\w+|\bnul)$/i.test(path)) ?? [];
    let { input } = frame;
    if (node.input) input = this.text(node.input, frame);
    else if (node.inputFile) input = this.host.contentOf(pathOf(node.inputFile));
    const output = run({ ...frame, input, redirects: [...frame.redirects, ...files] });
    if (output !== undefined) for (const path of files) this.host.write(path, output, node.appends);
    return files.length > 0 ? undefined : output;
  }

  private chain({ items, operators }: Chain, frame: Frame): string | undefined {
    let { conditional } = frame;
    let output: string | undefined;
    for (const [index, item] of items.entries()) {
      const next = items[index + 1];
      const ignored = operators[index] === "||" && next?.kind === "simple" && isAmong(String(next.words[0]), "true :");
      const effectsBefore = this.host.effects.length;
      const result = this.run(item, { ...frame, conditional, statusUsed: next ? !ignored : frame.statusUsed });
      output ??= result;
      const { program, words = [] } = this.host.commands.at(-1) ?? {};
      const acted =
        this.host.effects.length > effectsBefore || isAmong(program, NO_TEST) || words[1] === "daemon-reload";
      conditional ||= operators[index] === "||" || !acted;
    }
    return output;
  }

  private scope(node: Scope, frame: Frame): string | undefined {
    if (!node.process) return this.redirected(node, frame, (inner) => this.run(node.body, inner));
    const inner = node.process === "background" ? Call.inBackground(frame) : { ...frame, shell: subshell(frame.shell) };
    const output = this.run(node.body, inner);
    for (const trap of inner.shell.traps.splice(0)) trap();
    return output;
  }

  private branch(node: Branch, frame: Frame): void {
    const subject = node.subject && this.text(node.subject, frame);
    const patternsOf = (arm: Branch["arms"][number]): string[] => arm.patterns?.map((it) => this.text(it, frame)) ?? [];
    const literal = node.arms.flatMap(patternsOf).every((pattern) => /^(\*|[\w.-]*)$/.test(pattern));
    if (subject !== undefined && literal && !hasUnknown(subject)) {
      const arm = node.arms.find((it) => patternsOf(it).some((pattern) => pattern === "*" || pattern === subject));
      if (arm) this.run(arm.body, frame);
      return;
    }
    const { clock } = frame.shell;
    const before = clock.timing;
    const timings = node.arms.map(({ test, body }, index) => {
      clock.timing = before;
      if (test) this.run(test, { ...frame, statusUsed: true, conditional: frame.conditional || index > 0 });
      this.run(body, { ...frame, conditional: true });
      return clock.timing;
    });
    const soonest = timings.toSorted((a, b) => (a.delay ?? Infinity) - (b.delay ?? Infinity))[0] ?? before;
    clock.timing = timings.find((timing) => timing.waitsForJob) ?? soonest;
  }

  private loop({ test, each, body }: Loop, outer: Frame): void {
    const frame = { ...outer, inLoop: true, childOfJob: false };
    const { clock, variables, dialect } = frame.shell;
    const before = clock.timing;
    const fields = each?.values.flatMap((word) => this.fields(word, frame)) ?? [UNKNOWN];
    const values = dialect === "powershell" ? fields.flatMap((field) => field.split(",")) : fields;
    if (test) this.run(test, { ...frame, statusUsed: true });
    for (const value of values) {
      if (each) variables.set(each.variable, value);
      this.run(body, { ...frame, conditional: frame.conditional || !each });
    }
    if (clock.timing.waitsForJob && !before.waitsForJob) clock.timing = { ...clock.timing, delay: before.delay };
    else if (clock.timing !== before && values.some(hasUnknown)) clock.timing = delayed(before, undefined);
  }

  /** The words that one written word becomes. */
  private fields(word: Word, frame: Frame): string[] {
    const text = this.text(word, frame, true);
    if (text === "") return word.some((part) => typeof part === "string") ? [""] : [];
    return text.split(FIELD).filter((field) => field !== "");
  }

  private text(word: Word, frame: Frame, splitting = false): string {
    let text = "";
    for (const part of word) {
      if (typeof part === "string") text += part;
      else {
        const value =
          "variable" in part
            ? this.variable(part.variable, part.fallback, frame)
            : (this.run(part.outputOf, {
                ...frame,
                redirects: [],
                statusUsed: frame.statusUsed && !splitting,
              })?.trimEnd() ?? UNKNOWN);
        text += splitting && part.split && !hasUnknown(value.charAt(0)) ? value.replace(/\s+/g, FIELD) : value;
      }
      if (text.length > MAX_VALUE_LENGTH) {
        this.host.passLimit("This command makes a value of more than # characters", MAX_VALUE_LENGTH);
        return UNKNOWN;
      }
    }
    return this.host.spend(text.length >> 8) ? text : UNKNOWN;
  }

  private variable(name: string, fallback: Word | undefined, frame: Frame): string {
    const value = variableOf(frame.shell, name);
    return fallback && !value ? this.text(fallback, frame) : (value ?? UNKNOWN);
  }
}
