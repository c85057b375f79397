import { Callable } from "../library/builtin.ts";
import type { NamedBlock } from "../syntax/ast.ts";
import { walk } from "../syntax/walk.ts";
import { raise } from "../values/failure.ts";
import { Instance, type Value } from "../values/value.ts";
import { executeAll, spanOf } from "./execute.ts";
import { Scope } from "./scope.ts";

/** Notes the blocks of a template that is about to run, behind those of the templates that extend it. */
export function declareBlocks(top: Scope): void {
  const { template, blocks } = top.frame;
  if (!template.hasBlocks) return;
  walk(template.body, (node) => {
    if (node.kind === "block") blocks.set(node.name.name, [...(blocks.get(node.name.name) ?? []), { node, top }]);
  });
  if (blocks.size > 0) top.bindings.set("self", { value: new Blocks(top), isImported: true });
}

export function runBlock(node: NamedBlock, scope: Scope): undefined {
  const { runtime, extended } = scope.frame;
  if (extended) return;
  new BlockValue(node.name.name, 0, scope, node.scoped).call();
  if (runtime.origin) runtime.output.splice(runtime.origin, spanOf(node.open, scope), runtime.guess);
}

/** A template's `self`. */
class Blocks extends Instance {
  readonly type = "TemplateReference";

  constructor(private readonly scope: Scope) {
    super();
  }

  override attribute(name: string): Value | undefined {
    return this.scope.frame.blocks.has(name) ? new BlockValue(name, 0, this.scope, false) : undefined;
  }
}

class BlockValue extends Callable {
  readonly type = "BlockReference";

  constructor(
    private readonly name: string,
    private readonly version: number,
    private readonly place: Scope,
    private readonly scoped: boolean,
  ) {
    super();
  }

  override call(): Value {
    const { name, version, place, scoped } = this;
    const { runtime, blocks } = place.frame;
    const { node, top } = blocks.get(name)?.[version] ?? raise(`there is no parent block called '${name}'`);
    const scope = new Scope({ ...top.frame, extended: undefined }, scoped ? place : top);
    scope.bindings.set("super", { value: new BlockValue(name, version + 1, place, scoped) });
    runtime.origin = runtime.capture(() => executeAll(node.body, scope));
    return runtime.origin.text;
  }
}
