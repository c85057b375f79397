import type { Doubt } from "../guess/doubt.ts";
import { GUESS } from "../guess/doubt.ts";
import { BoundBuiltin } from "../library/apply.ts";
import { builtin, Callable } from "../library/builtin.ts";
import type { For } from "../syntax/ast.ts";
import { spend } from "../values/budget.ts";
import { type Given, given, itemsOf } from "../values/coerce.ts";
import { equals } from "../values/compare.ts";
import { raise } from "../values/failure.ts";
import { More, Unknown } from "../values/unknown.ts";
import type { Value } from "../values/value.ts";
import { evaluate, holds } from "./evaluate.ts";
import { assign, entering, executeAll } from "./execute.ts";
import type { Scope } from "./scope.ts";

export function runLoop(node: For, scope: Scope): undefined {
  new Loop(node, scope, evaluate(node.items, scope), 0).run();
}

interface Turn {
  readonly item: Value;
  readonly doubt: Doubt | undefined;
}

/** Runs a loop, and is its `loop` variable. Like Jinja's, it looks at an item only when it has to. */
class Loop extends Callable {
  readonly type = "LoopContext";
  private readonly items: readonly Value[];
  private readonly doubt: Doubt | undefined;
  private readonly turns: Turn[] = [];
  private looked = 0;
  private index = 0;
  private lastSeen: Given;

  constructor(
    private readonly node: For,
    private readonly scope: Scope,
    collection: Value,
    private readonly depth: number,
  ) {
    super();
    const { runtime, template } = scope.frame;
    this.doubt = runtime.guesser.doubt;
    try {
      this.items = itemsOf(collection);
    } catch (failure) {
      this.items = itemsOf(runtime.recover(failure, template, node.items));
    }
  }

  run(): void {
    const { node, scope, doubt } = this;
    const { guesser } = scope.frame.runtime;
    if (doubt && this.items.length === 0) guesser.tookInDoubt(node, false, doubt);
    // Jinja runs the `else` also where every turn was cut short.
    let hasFinishedTurn = false;
    for (let turn = this.turn(0); turn; turn = this.turn(++this.index)) {
      const inner = scope.child();
      guesser.doubt = turn.doubt;
      assign(node.target, turn.item, inner);
      inner.bindings.set("loop", { value: this });
      const signal = entering(node.open, scope, () => executeAll(node.body, inner));
      if (signal === "break") break;
      if (!signal) hasFinishedTurn = true;
    }
    const { otherwise } = node;
    if (otherwise && !hasFinishedTurn) entering(otherwise.open, scope, () => executeAll(otherwise.body, scope.child()));
  }

  private turn(index: number): Turn | undefined {
    const { node, scope } = this;
    const { guesser } = scope.frame.runtime;
    while (this.turns.length <= index && this.looked < this.items.length) {
      spend(1);
      let item = this.items[this.looked++] ?? null;
      guesser.doubt = this.doubt;
      if (item instanceof More) {
        // With an `else`, the empty collection is a branch of its own.
        if ((item.optional || node.otherwise) && !guesser.decide(item.collection, node.items)) continue;
        guesser.addDoubt(GUESS);
        item = new Unknown(item.id);
      }
      if (node.test) {
        const trial = scope.child();
        assign(node.target, item, trial);
        if (!holds(node.test, trial)) continue;
      }
      this.turns.push({ item, doubt: guesser.doubt });
    }
    return index < 0 ? undefined : this.turns[index];
  }

  private get length(): number {
    this.turn(Number.POSITIVE_INFINITY);
    return this.turns.length;
  }

  override attribute(name: string): Given {
    const { index } = this;
    switch (name) {
      case "index":
      case "index0":
        return name === "index" ? index + 1 : index;
      case "revindex":
      case "revindex0":
        return this.length - index - (name === "revindex" ? 0 : 1);
      case "depth":
      case "depth0":
        return name === "depth" ? this.depth + 1 : this.depth;
      case "first":
        return index === 0;
      case "last":
        return this.turn(index + 1) === undefined;
      case "length":
        return this.length;
      case "previtem":
      case "nextitem":
        return this.turn(name === "previtem" ? index - 1 : index + 1)?.item;
      case "cycle":
        return new BoundBuiltin(
          name,
          builtin("self *", ([, ...choices]) => given(choices[index % choices.length])),
          this,
        );
      case "changed":
        return new BoundBuiltin(
          name,
          builtin("self *", ([, ...values]) => this.changed(values.map(given))),
          this,
        );
    }
    return undefined;
  }

  private changed(values: Value): boolean {
    const previous = this.lastSeen;
    this.lastSeen = values;
    return previous === undefined || !equals(previous, values);
  }

  override call([collection]: readonly Value[]): Value {
    const { runtime } = this.scope.frame;
    if (!this.node.recursive) raise("this loop must be marked 'recursive' to be called");
    // Unknown data has no bottom, so one level of it stands for all.
    if (collection instanceof Unknown && this.depth > 0) return "";
    runtime.origin = runtime.capture(() => new Loop(this.node, this.scope, given(collection), this.depth + 1).run());
    return runtime.origin.text;
  }
}
