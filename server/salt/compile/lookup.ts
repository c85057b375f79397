import { append, getOrAdd } from "../../base/collections.ts";
import { globMatcher, isGlob } from "../render/glob.ts";

export interface Named {
  readonly module: string;
  readonly id: string;
  readonly name: string;
}

/** Finds what `module: target` names: the items whose id or name matches it. `id` stands for any module. */
export class Lookup<T extends Named> {
  private readonly byText = new Map<string, T[]>();
  private readonly byModule = new Map<string, T[]>();
  private readonly byGlob = new Map<string, T[]>();

  constructor(private readonly items: readonly T[]) {
    for (const item of items) {
      append(this.byText, item.id, item);
      if (item.name !== item.id) append(this.byText, item.name, item);
    }
  }

  exactly(module: string, target: string): readonly T[] {
    const found = this.byText.get(target) ?? [];
    return module === "id" ? found : found.filter((item) => item.module === module);
  }

  matching(module: string, target: string): readonly T[] {
    if (!isGlob(target)) return this.exactly(module, target);
    return getOrAdd(this.byGlob, `${module}\0${target}`, () => {
      const matches = globMatcher(target);
      const candidates =
        module === "id"
          ? this.items
          : getOrAdd(this.byModule, module, () => this.items.filter((item) => item.module === module));
      return candidates.filter((item) => matches(item.id) || matches(item.name));
    });
  }
}
