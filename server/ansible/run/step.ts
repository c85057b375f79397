import type { Span } from "../../base/text/span.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { itemsOf, textOf, valueAt, type YamlMap, type YamlNode } from "../../syntax/yaml/node.ts";
import { loopOf, roundsOf } from "./loops.ts";
import { isLocalhost, type Play } from "./play.ts";
import type { Task } from "./task.ts";
import { type Data, dataOf, isNever, isTrue, textOfData, valueFrom, variableOf, variantsFrom } from "./templating.ts";
import type { Variables } from "./variables.ts";

/** A module's rendered arguments, for one round of its loop. */
export type Arguments = Readonly<Record<string, Data>>;

/** All that surrounds a task. */
export interface Context {
  readonly workspace: Workspace;
  /** Left out for tasks that no playbook reaches. */
  readonly play: Play | undefined;
  readonly playbookFolder: string;
  /** The folder of its role. */
  readonly role: string | undefined;
  readonly variables: Variables;
  /** The play, roles, imports and blocks whose keywords it inherits, outermost first. */
  readonly parents: readonly YamlMap[];
  /** The tasks that include or import it, outermost first. */
  readonly includes: readonly YamlMap[];
  /** Each `when` above it. */
  readonly conditions: readonly string[];
  readonly isHandler: boolean;
  readonly isRescue: boolean;
}

/** Modules that touch no host. */
const ON_NO_HOST =
  /^(debug|set_fact|set_stats|assert|fail|meta|pause|add_host|group_by|include_vars|validate_argument_spec)$/;

export function conditionsOf(node: YamlMap): string[] {
  return itemsOf(valueAt(node, "when")).map((item) => (item.kind === "scalar" ? String(item.value) : ""));
}

/** A task at one point of a run. Nothing in it is rendered until a rule asks. */
export class Step {
  private rendered: readonly Arguments[] | undefined;

  /** An `unread` step stands for a role or a file that is not in the tree, and could do anything. */
  constructor(
    readonly task: Task,
    readonly context: Context,
    readonly unread = false,
  ) {}

  get module(): string {
    return this.task.module;
  }

  get play(): Play | undefined {
    return this.context.play;
  }

  /** For a message, in quotes. */
  get title(): string {
    if (this.task.node === this.play?.node) return "the next play";
    const name = textOf(valueAt(this.task.node, "name"));
    return name ? `"${name.trim()}"` : `the ${this.module} task`;
  }

  /** The same at the start of a sentence. */
  get subject(): string {
    return this.title.replace(/^the/, "This");
  }

  /** The module's name, with its arguments if they are on that line. */
  get at(): Span {
    const { key, value } = this.task.entry;
    const isInline = value.kind === "scalar" && value.style !== "block" && value.start > key.start;
    return { path: this.task.path, start: key.start, end: isInline ? value.end : key.end };
  }

  /** The port that Ansible connects to, if anything in the tree sets it. */
  get port(): string | undefined {
    return textOfData(this.variable("ansible_port") ?? this.variable("ansible_ssh_port") ?? this.keyword("port"));
  }

  get loops(): boolean {
    return loopOf(this.task.node) !== undefined;
  }

  get conditions(): string[] {
    return [...this.context.conditions, ...conditionsOf(this.task.node)];
  }

  /** `host` is the one that the play is about, even where that is the controller. */
  get runsOn(): "host" | "controller" | "another host" | "nothing" {
    if (ON_NO_HOST.test(this.module)) return "nothing";
    const written = textOf(this.written("delegate_to"));
    const delegate = /^\{\{\s*inventory_hostname\s*\}\}$/.test(written ?? "") ? undefined : this.keyword("delegate_to");
    const connection = this.variable("ansible_connection") ?? this.keyword("connection");
    const isLocal = isLocalhost(textOfData(delegate)) || textOf(this.task.entry.key) === "local_action";
    if (delegate && !isLocal) return "another host";
    return (isLocal || connection === "local") && !this.play?.isLocal ? "controller" : "host";
  }

  /** It runs on the play's host, at the far end of the connection. */
  get isOverConnection(): boolean {
    return this.runsOn === "host" && !this.play?.isLocal;
  }

  get isOnController(): boolean {
    return this.runsOn === (this.play?.isLocal ? "host" : "controller");
  }

  /** One for each round of its loop, and for each branch of an unknown condition in an argument. None for a dry run. */
  get calls(): readonly Arguments[] {
    this.rendered ??= (isTrue(this.keyword("check_mode")) ? [] : roundsOf(this.task.node, this.context.variables))
      .filter((round) => round === this.context.variables || !this.conditions.some((it) => isNever(it, round.firm)))
      .flatMap((round) => this.render(round));
    return this.rendered;
  }

  /** A keyword of its own, or the nearest that it inherits. */
  keyword(name: string): Data {
    const node = this.written(name);
    return node && dataOf(valueFrom(node, this.context.variables));
  }

  /** `undefined` if nothing in the tree sets it. */
  variable(name: string): Data {
    return dataOf(variableOf(name, this.context.variables));
  }

  private written(name: string): YamlNode | undefined {
    const { parents } = this.context;
    let node = valueAt(this.task.node, name);
    for (let index = parents.length - 1; !node && index >= 0; index--) node = valueAt(parents[index], name);
    return node;
  }

  private render(variables: Variables): Arguments[] {
    const variants = Object.entries(this.task.args).map(([key, it]) => [key, variantsFrom(it, variables)] as const);
    const count = Math.max(1, ...variants.map(([, values]) => values.length));
    return Array.from({ length: count }, (_, index) =>
      Object.fromEntries(variants.map(([key, values]) => [key, dataOf(values[index] ?? values[0])])),
    );
  }
}

/**
 * Makes a function of a step remember its results, since one step lies in many runs.
 * A step that sends a file is worked out anew, since that file can change while the step stays.
 */
export function perStep<T>(compute: (step: Step) => T): (step: Step) => T {
  const results = new WeakMap<Step, T>();
  return (step) => {
    if (step.module === "script" || step.task.args.src) return compute(step);
    if (!results.has(step)) results.set(step, compute(step));
    return results.get(step) as T;
  };
}
