/** A binary heap that gives the least item first. */
export class Heap<T> {
  private readonly items: T[] = [];

  constructor(private readonly compare: (a: T, b: T) => number) {}

  push(item: T): void {
    let index = this.items.length;
    while (index > 0) {
      const parent = this.items[(index - 1) >> 1] as T;
      if (this.compare(parent, item) <= 0) break;
      this.items[index] = parent;
      index = (index - 1) >> 1;
    }
    this.items[index] = item;
  }

  pop(): T | undefined {
    const { items } = this;
    const least = items[0];
    const item = items.pop();
    if (item === undefined || items.length === 0) return least;
    let index = 0;
    for (let child = 1; child < items.length; child = 2 * index + 1) {
      if (child + 1 < items.length && this.compare(items[child + 1] as T, items[child] as T) < 0) child++;
      if (this.compare(item, items[child] as T) <= 0) break;
      items[index] = items[child] as T;
      index = child;
    }
    items[index] = item;
    return least;
  }
}
