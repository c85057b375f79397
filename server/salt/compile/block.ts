import { getOrAdd } from "../../base/collections.ts";
import { type Form, formsOf } from "./forms.ts";
import { type Link, REQUISITE_KINDS } from "./links.ts";
import type { Declaration } from "./model.ts";
import { isFollowed, linksToFollow, type Slot } from "./slots.ts";

/** A block's arguments, and what follows from them. Every run that leaves the block alone shares one. */
export class Contents {
  private followed: readonly Link[] | undefined;
  private ownForms: readonly Form[] | undefined;

  /** `twin` has the same arguments, and fewer requisites. */
  constructor(
    readonly home: Declaration,
    readonly slots: readonly Slot[],
    private readonly twin?: Contents,
  ) {}

  get forms(): readonly Form[] {
    this.ownForms ??= this.twin?.forms ?? formsOf(this.home, this.slots);
    return this.ownForms;
  }

  get linksToFollow(): readonly Link[] {
    this.followed ??= this.slots.filter(isFollowed).flatMap(linksToFollow);
    return this.followed;
  }

  /** A requisite list grows; any other argument is replaced. */
  merged(additions: readonly Slot[]): Contents {
    const slots = [...this.slots];
    const grown = new Map<number, Link[]>();
    for (const added of additions) {
      let merged = false;
      slots.forEach((slot, index) => {
        if (slot.name !== added.name && !(added.name === "name" && slot.name === "names")) return;
        merged = true;
        if (!REQUISITE_KINDS.has(added.name)) slots[index] = added;
        else {
          const links = getOrAdd(grown, index, () => [...slot.links]);
          for (const link of added.links) links.push(link);
          slots[index] = { name: slot.name, argument: slot.argument, links };
        }
      });
      if (!merged) slots.push(added);
    }
    // An `extend` with no arguments can still change the function.
    const isTwin = additions.length > 0 && additions.every(({ argument }) => !argument);
    return new Contents(this.home, slots, isTwin ? this : undefined);
  }
}

/** One module under one id, while `extend`, `use` and the `_in` forms change it. */
export interface Block {
  readonly declaration: Declaration;
  /** The id's first block, which is another declaration where `extend` added this one. */
  readonly home: Declaration;
  fun: string;
  contents: Contents;
  readonly autoOrder: number | undefined;
  prerequiredBy: readonly Block[];
}

export const NO_BLOCKS: readonly Block[] = [];
