import { basename } from "../../base/workspace/paths.ts";
import { itemsOf, textOf, valueAt, type YamlMap } from "../../syntax/yaml/node.ts";
import type { Context, PlayTask } from "./play-task.ts";
import { dataOf, textFrom, valueFrom } from "./templating.ts";

export interface Handler {
  readonly path: string;
  readonly node: YamlMap;
  readonly context: Context;
}

/** A play's handlers, and the notifications that are waiting for them. */
export class Handlers {
  private readonly handlers: Handler[] = [];
  private readonly notified = new Set<string>();

  add(path: string, node: YamlMap, context: Context): void {
    if (!this.handlers.some((handler) => handler.node === node)) this.handlers.push({ path, node, context });
  }

  notifyFrom({ task, context }: PlayTask): void {
    const written = [task.node, ...context.parents].map((node) => valueAt(node, "notify")).find(Boolean);
    if (!written) return;
    for (const name of [dataOf(valueFrom(written, context.variables))].flat()) this.notified.add(String(name));
  }

  /** Those that are due, in the order written, which is how Ansible runs them. One may notify a later one. */
  *flush(): Generator<Handler> {
    for (const handler of this.handlers) {
      if (this.notified.size > 0 && this.isDue(handler)) yield handler;
    }
    this.notified.clear();
  }

  private isDue(handler: Handler): boolean {
    const topics = itemsOf(valueAt(handler.node, "listen")).map(textOf);
    if (topics.some((topic) => topic !== undefined && this.notified.has(topic))) return true;
    return namesOf(handler).some((name) => this.notified.has(name) && this.named(name) === handler);
  }

  /** A name calls one handler: the first that has it in the file that was loaded last. */
  private named(name: string): Handler | undefined {
    const all = this.handlers.filter((handler) => namesOf(handler).includes(name));
    return all.find(({ path }) => path === all.at(-1)?.path);
  }
}

function namesOf({ node, context: { variables, role } }: Handler): string[] {
  const name = textFrom(valueAt(node, "name"), variables);
  return name ? [name, `${basename(role ?? "")} : ${name}`] : [];
}
