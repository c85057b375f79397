import type { Span } from "../../base/text/span.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Problem } from "../../model/finding.ts";
import { pastLimit } from "../../model/limit.ts";
import { itemsOf, textOf, valueAt, type YamlMap, type YamlNode } from "../../syntax/yaml/node.ts";
import { loopOf, roundsOf } from "./loops.ts";
import { isLocalhost, type Play } from "./play.ts";
import type { Task } from "./task.ts";
import {
  type Data,
  dataOf,
  isNever,
  isTrue,
  sideBySide,
  textOfData,
  valueFrom,
  variableOf,
  variantsFrom,
} from "./templating.ts";
import type { Limit, Variables } from "./variables.ts";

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

/** What has been worked out about a task. */
class Results {
  readonly byFunction = new Map<unknown, unknown>();
  calls: readonly Arguments[] | undefined;
  limit: Limit | undefined;
}

/** A task at one point of a play. Nothing in it is rendered until a rule asks. */
export class PlayTask {
  constructor(
    readonly task: Task,
    readonly context: Context,
    /** It stands for a role or a file that is not in the tree, or for all that lies past a limit. */
    readonly gap?: "missing" | "past a limit",
    readonly results = new Results(),
  ) {}

  /** It stands for tasks that could do anything. */
  get unread(): boolean {
    return this.gap !== undefined;
  }

  /** The note for a limit that kept a part of it from being rendered or read. */
  get limit(): Problem | undefined {
    const { limit } = this.results;
    return limit && pastLimit(this.at, limit.excess, limit.limit);
  }

  get module(): string {
    return this.task.module;
  }

  get play(): Play | undefined {
    return this.context.play;
  }

  /** For a message, in quotes. */
  get label(): string {
    if (this.task.node === this.play?.node) return "the next play";
    const name = textOf(valueAt(this.task.node, "name"));
    return name ? `"${name.trim()}"` : `the ${this.module} task`;
  }

  /** The same at the start of a sentence. */
  get subject(): string {
    return this.label.replace(/^the/, "This");
  }

  /** The module's name, with its arguments if they are on that line. */
  get at(): Span {
    const { key, value } = this.task.entry;
    const isInline = value.kind === "scalar" && value.style !== "block" && value.start > key.start;
    const end = isInline && value.value === null && value.text === "" ? key.end + ":".length : value.end;
    return { path: this.task.path, start: key.start, end: isInline ? end : key.end };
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
    if (this.results.calls) return this.results.calls;
    const { variables } = this.context;
    const { rounds, limit } = roundsOf(this.task.node, variables);
    this.results.limit ??= limit;
    this.results.calls = (isTrue(this.keyword("check_mode")) ? [] : rounds)
      .filter((round) => round === variables || !this.conditions.some((it) => isNever(it, round.firm)))
      .flatMap((round) => this.callsIn(round));
    return this.results.calls;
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

  /** The calls of one round: with the first branch of each variable that it reads, and then with each other branch. */
  private callsIn(round: Variables): Arguments[] {
    const calls: Arguments[] = [];
    const tried = new Set<string>();
    const pending = [round.copy()];
    for (const variables of pending) {
      calls.push(...this.render(variables));
      this.results.limit ??= variables.limit;
      for (const [name, others] of variables.otherValues) {
        if (!tried.has(name)) pending.push(...others.map((value) => variables.given({ [name]: value })));
        tried.add(name);
      }
    }
    return calls;
  }

  private render(variables: Variables): Arguments[] {
    const args = Object.entries(this.task.args);
    return sideBySide(args.map(([, written]) => variantsFrom(written, variables))).map((values) =>
      Object.fromEntries(args.map(([key], index) => [key, dataOf(values[index])])),
    );
  }
}

/**
 * Makes a function of a task remember its results, since one task lies in many runs.
 * A task that sends a file is worked out anew, since that file can change while the task stays.
 */
export function perTask<T>(compute: (step: PlayTask) => T): (step: PlayTask) => T {
  return (step) => {
    if (step.context.workspace.options.exhaustive || step.module === "script" || step.task.args.src)
      return compute(step);
    const { byFunction } = step.results;
    if (!byFunction.has(compute)) byFunction.set(compute, compute(step));
    return byFunction.get(compute) as T;
  };
}
