// Flattens a play into its tasks, in the order in which Ansible runs them, each with the variables that it sees.

import type { Span } from "../../base/text/span.ts";
import { join } from "../../base/workspace/paths.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Problem } from "../../model/finding.ts";
import { pastLimit } from "../../model/limit.ts";
import { itemsOf, valueAt, type YamlMap, type YamlNode } from "../../syntax/yaml/node.ts";
import { mapsIn, yamlOf } from "../project/documents.ts";
import { filesNamed, findFile, findRole, folderOf, roleOf } from "../project/layout.ts";
import { Handlers } from "./handlers.ts";
import { roundsOf } from "./loops.ts";
import { type Play, readPlay } from "./play.ts";
import { type Context, conditionsOf, PlayTask } from "./play-task.ts";
import { entryAt, fieldsOf, isKeyword, readTask, type Task, withDefaults } from "./task.ts";
import { dataOf, isNever, mayBeTrue, textFrom, valueFrom } from "./templating.ts";
import { type Imported, variablesOfPlay, withFactsSetBy, withGroups, withRole } from "./variable-files.ts";
import { type Limit, Variables } from "./variables.ts";

/** These bound files and roles that include each other many times over. */
const MAX_TASKS = 100_000;
const MAX_DEPTH = 200;

export interface Expansion {
  readonly steps: readonly PlayTask[];
  /** Every file of tasks or handlers that it reaches. */
  readonly files: ReadonlySet<string>;
  /** The note for a limit that kept some tasks out. */
  readonly limit: Problem | undefined;
}

export function expandPlay(workspace: Workspace, path: string, node: YamlMap, imported: Imported): Expansion {
  const folder = folderOf(path);
  const own = variablesOfPlay(workspace, path, node, imported);
  const play = readPlay(path, node, own);
  const hosts = entryAt(node, "hosts");
  const { start, end } = hosts?.key ?? node;
  const expander = new Expander(workspace, { path, start, end });
  const roles = itemsOf(valueAt(node, "roles"));
  let variables = withGroups(workspace, own, folder, ["all", ...play.patterns]);
  // The variables of each role are there for the whole play.
  for (const use of roles) {
    const role = findRole(workspace, roleNameIn(use, variables), folder);
    if (role) variables = withRole(workspace, variables, role);
  }
  const context = { ...firstContext(workspace, play, folder, variables), parents: [node] };
  const gathers = mayBeTrue(dataOf(valueFrom(valueAt(node, "gather_facts"), variables)) ?? true);
  if (hosts && gathers)
    expander.steps.push(new PlayTask({ path, node, module: "setup", entry: hosts, args: {} }, context));
  for (const use of roles) expander.handlersOfRole(findRole(workspace, roleNameIn(use, variables), folder), context);
  expander.handlersIn(path, valueAt(node, "handlers"), context);
  for (const section of ["pre_tasks", "tasks", "post_tasks"]) {
    if (section === "tasks") expander.roles(path, roles, context);
    expander.list(path, valueAt(node, section), context);
    expander.flush();
  }
  return expander;
}

/** A file that no playbook reaches, with the variables and handlers of the role that it lies in. */
export function expandAlone(workspace: Workspace, path: string): Expansion {
  const role = roleOf(path);
  const folder = role ? folderOf(role) : folderOf(path);
  const variables = role ? withRole(workspace, new Variables(), role) : new Variables();
  const context = { ...firstContext(workspace, undefined, folder, variables), role };
  const expander = new Expander(workspace, { path, start: 0, end: 0 });
  const isHandler = path.startsWith(`${role}/handlers/`);
  if (role && path.startsWith(`${role}/tasks/main.`)) expander.dependencies(role, context);
  if (!isHandler) expander.handlersOfRole(role, context);
  expander.file(path, { ...context, isHandler });
  expander.flush();
  return expander;
}

function firstContext(
  workspace: Workspace,
  play: Play | undefined,
  playbookFolder: string,
  variables: Variables,
): Context {
  const flags = { isHandler: false, isRescue: false };
  return {
    workspace,
    play,
    playbookFolder,
    variables,
    role: undefined,
    parents: [],
    includes: [],
    conditions: [],
    ...flags,
  };
}

function roleNameIn(use: YamlNode, variables: Variables): string {
  return textFrom(use.kind === "map" ? (valueAt(use, "role") ?? valueAt(use, "name")) : use, variables) ?? "";
}

/** The context inside a block, an import or a role. `undefined` if its `when` can't hold. */
function inside(node: YamlMap, context: Context, level: "task" | "given"): Context | undefined {
  const variables = context.variables.written(level, fieldsOf(valueAt(node, "vars")));
  const conditions = conditionsOf(node);
  if (conditions.some((condition) => isNever(condition, variables.firm))) return undefined;
  return {
    ...context,
    variables,
    parents: [...context.parents, node],
    conditions: [...context.conditions, ...conditions],
  };
}

/** Flattens the roles, blocks, includes and handlers of one play into steps. */
class Expander implements Expansion {
  readonly steps: PlayTask[] = [];
  readonly files = new Set<string>();
  limit: Problem | undefined;
  private readonly handlers = new Handlers();
  private readonly rolesDone = new Set<string>();
  private readonly open = new Set<string>();
  private facts = new Variables();
  private tasksRead = 0;
  private depth = 0;

  constructor(
    private readonly workspace: Workspace,
    /** The play, or the file that is expanded alone. */
    private readonly at: Span,
  ) {}

  file(path: string, context: Context): void {
    this.once(path, () => this.list(path, yamlOf(this.workspace, path), context));
  }

  list(path: string, list: YamlNode | undefined, context: Context): void {
    this.each(mapsIn(list), context, (node) => this.task(path, node, context));
  }

  flush(): void {
    for (const { path, node, context } of this.handlers.flush()) this.task(path, node, context);
  }

  /** A play's `roles`, or a role's `dependencies`. */
  roles(path: string, uses: readonly YamlNode[], context: Context): void {
    this.each(uses, context, (use) => this.listedRole(path, use, context));
  }

  /** With no parameters, it runs once in a play. */
  private listedRole(path: string, use: YamlNode, outer: Context): void {
    const parameters = Object.entries(fieldsOf(use)).filter(([key]) => key !== "role" && !isKeyword(key));
    const given = { ...outer, variables: outer.variables.written("given", Object.fromEntries(parameters)) };
    const context = use.kind === "map" ? inside(use, given, "given") : given;
    const role = findRole(this.workspace, roleNameIn(use, outer.variables), outer.playbookFolder, outer.role);
    if (!context || (role && this.rolesDone.has(role) && context.variables === outer.variables)) return;
    if (role) this.role(role, "main", context);
    else {
      const node: YamlMap = { kind: "map", entries: [], flow: true, start: use.start, end: use.end };
      this.steps.push(
        new PlayTask({ path, node, module: "role", entry: { key: use, value: use }, args: {} }, context, "missing"),
      );
    }
  }

  dependencies(role: string, context: Context): void {
    for (const path of filesNamed(this.workspace, join(role, "meta"), "main")) {
      const uses = itemsOf(valueAt(yamlOf(this.workspace, path), "dependencies"));
      this.once(path, () => this.roles(path, uses, context));
    }
  }

  handlersOfRole(role: string | undefined, context: Context): void {
    for (const path of role ? filesNamed(this.workspace, join(role, "handlers"), "main") : []) {
      this.once(path, () => this.handlersIn(path, yamlOf(this.workspace, path), { ...context, role, conditions: [] }));
    }
  }

  /** Blocks and imports are opened here, since the tasks in them are notified by their own names. */
  handlersIn(path: string, list: YamlNode | undefined, outer: Context): void {
    this.each(mapsIn(list), outer, (node) => {
      const context = { ...outer, isHandler: true, isRescue: false };
      const task = valueAt(node, "block") ? undefined : readTask(path, node);
      const imported = task && /^(import_tasks|include)$/.test(task.module) && this.fileOf(task, context);
      if (imported) this.once(imported, () => this.handlersIn(imported, yamlOf(this.workspace, imported), context));
      else if (task) this.handlers.add(path, node, context);
      else this.handlersIn(path, valueAt(node, "block"), { ...context, parents: [...context.parents, node] });
    });
  }

  private role(role: string, tasksFrom: string, outer: Context): void {
    const context = { ...outer, role, variables: withRole(this.workspace, outer.variables, role) };
    this.rolesDone.add(role);
    this.dependencies(role, context);
    this.handlersOfRole(role, context);
    for (const path of filesNamed(this.workspace, join(role, "tasks"), tasksFrom)) this.file(path, context);
  }

  private task(path: string, node: YamlMap, outer: Context): void {
    const task = valueAt(node, "block") ? undefined : readTask(path, node);
    const includes = /^(include|(include|import)_(tasks|role))$/.test(task?.module ?? "");
    const current = { ...outer, variables: outer.variables.withFactsOf(this.facts) };
    const context = inside(node, current, includes ? "given" : "task");
    if (!context) return;
    if (task && includes) this.include(task, context);
    else if (task)
      this.step(new PlayTask(withDefaults(task, context.parents), { ...current, variables: context.variables }));
    else {
      this.list(path, valueAt(node, "block"), context);
      this.list(path, valueAt(node, "rescue"), { ...context, isRescue: true });
      this.list(path, valueAt(node, "always"), context);
    }
  }

  private step(step: PlayTask): void {
    this.steps.push(step);
    this.facts = withFactsSetBy(step);
    this.handlers.notifyFrom(step);
    if (step.module === "meta" && step.task.args.cmd === "flush_handlers" && !step.context.isHandler) this.flush();
  }

  private include(task: Task, outer: Context): void {
    // What an `include_…` hands down is only what it has under `apply`.
    const { apply } = task.args;
    const applied = typeof apply === "object" && apply.kind === "map" ? [apply] : [];
    const parents = task.module.startsWith("include_") ? [...outer.parents.slice(0, -1), ...applied] : outer.parents;
    // The old `include` takes variables after the file's name.
    const given =
      task.module === "include" ? outer.variables.written("given", task.args, outer.variables) : outer.variables;
    const { rounds, limit } = roundsOf(task.node, given);
    if (limit) this.leaveOut(limit, outer);
    for (const variables of rounds) {
      if (!this.mayRead(outer)) return;
      const context = { ...outer, variables, parents, includes: [...outer.includes, task.node] };
      const isRole = task.module.endsWith("_role");
      const name = isRole ? (textFrom(task.args.name, variables) ?? "") : "";
      const found = isRole
        ? findRole(this.workspace, name, context.playbookFolder, context.role)
        : this.fileOf(task, context);
      if (!found) this.steps.push(new PlayTask(task, context, "missing"));
      else if (isRole) this.role(found, textFrom(task.args.tasks_from, variables) ?? "main", context);
      else this.file(found, context);
    }
  }

  private fileOf({ path, args }: Task, { variables, role, playbookFolder }: Context): string | undefined {
    const folders = [folderOf(path), ...(role ? [join(role, "tasks")] : []), playbookFolder];
    return findFile(this.workspace, textFrom(args.file ?? args.cmd, variables) ?? "", folders);
  }

  /** Every list is read through this, which keeps to the limits. */
  private each<T>(items: readonly T[], context: Context, read: (item: T) => void): void {
    this.depth++;
    for (const item of items) if (this.mayRead(context)) read(item);
    this.depth--;
  }

  private mayRead(context: Context): boolean {
    if (++this.tasksRead > MAX_TASKS)
      this.leaveOut({ excess: "This leads to more than # tasks and roles", limit: MAX_TASKS }, context);
    else if (this.depth > MAX_DEPTH)
      this.leaveOut(
        { excess: "This nests blocks, includes and roles more than # levels deep", limit: MAX_DEPTH },
        context,
      );
    return this.tasksRead <= MAX_TASKS && this.depth <= MAX_DEPTH;
  }

  /** What is left out could do anything, so a step that says so takes its place. */
  private leaveOut({ excess, limit }: Limit, context: Context): void {
    this.limit ??= pastLimit(this.at, excess, limit);
    if (this.steps.at(-1)?.gap === "past a limit") return;
    const { path, start, end } = this.at;
    const node: YamlMap = { kind: "map", entries: [], flow: true, start, end };
    this.steps.push(
      new PlayTask(
        { path, node, module: "role", entry: { key: node, value: node }, args: {} },
        context,
        "past a limit",
      ),
    );
  }

  /** A file that includes itself is read once. */
  private once(path: string, read: () => void): void {
    if (this.open.has(path)) return;
    this.files.add(path);
    this.open.add(path);
    read();
    this.open.delete(path);
  }
}
