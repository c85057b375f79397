import type { Doubt } from "../guess/doubt.ts";
import { bothDoubts } from "../guess/doubt.ts";
import type { Guesser } from "../guess/guesser.ts";
import { spend } from "../values/budget.ts";
import { asInteger, type Given, given } from "../values/coerce.ts";
import { raise } from "../values/failure.ts";
import { Dict, Instance, Sequence, type Value } from "../values/value.ts";
import { BoundBuiltin } from "./apply.ts";
import { awareBuiltin, builtin, entryOf, type Library } from "./builtin.ts";
import { updated } from "./collection-methods.ts";

/** The longest range that Jinja's sandbox allows. */
const MAX_RANGE = 100_000;

export class Namespace extends Instance {
  readonly type = "Namespace";
  private doubt: Doubt | undefined;

  constructor(
    private readonly attributes: Dict,
    private readonly guesser: Guesser,
  ) {
    super();
  }

  assign(name: string, value: Value, doubt: Doubt | undefined): void {
    this.attributes.set(name, value);
    this.doubt = bothDoubts(this.doubt, doubt);
  }

  override get data(): Value {
    return this.attributes;
  }

  override attribute(name: string): Given {
    this.guesser.addDoubt(this.doubt);
    return name.startsWith("_") ? undefined : this.attributes.get(name);
  }
}

class Cycler extends Instance {
  readonly type = "Cycler";
  private turns = 0;

  constructor(private readonly items: readonly Given[]) {
    super();
  }

  override attribute(name: string): Given {
    const current = (): Value => given(this.items[this.turns % this.items.length]);
    if (name === "current") return current();
    if (name !== "next" && name !== "reset") return undefined;
    const step = (): Value => {
      const result = name === "next" ? current() : null;
      this.turns = name === "next" ? this.turns + 1 : 0;
      return result;
    };
    return new BoundBuiltin(name, builtin("", step));
  }
}

const GLOBALS: Library = {
  range: builtin("start stop step", ([first, second, third]) => {
    const [start, stop] = second === undefined ? [0, asInteger(first)] : [asInteger(first), asInteger(second)];
    const step = asInteger(third ?? 1) || raise("range() arg 3 must not be zero");
    const length = Math.max(0, Math.ceil((stop - start) / step));
    if (length > MAX_RANGE) raise(`the sandbox blocks ranges of more than ${MAX_RANGE} items`);
    spend(length / 4);
    const items = Array.from({ length }, (_, index) => start + index * step);
    return new Sequence("range", items, `range(${start}, ${stop}${step === 1 ? "" : `, ${step}`})`);
  }),
  dict: awareBuiltin("* **", ([source], { keywords }) => updated(new Dict(), source, keywords)),
  namespace: builtin("* **", ([source], { keywords, runtime }) => {
    return new Namespace(updated(new Dict(), source, keywords), runtime.guesser);
  }),
  cycler: awareBuiltin("*", (items) => new Cycler(items)),
  joiner: builtin("sep", ([separator = ", "]) => {
    let calls = 0;
    return new BoundBuiltin(
      "joiner",
      builtin("", () => (calls++ === 0 ? "" : separator)),
    );
  }),
};

export function jinjaGlobal(name: string): Value | undefined {
  const found = entryOf(GLOBALS, name);
  return found && new BoundBuiltin(name, found);
}
