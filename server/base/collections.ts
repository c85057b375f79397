export function append<K, V>(table: Map<K, V[]>, key: K, value: V): void {
  const values = table.get(key);
  if (values) values.push(value);
  else table.set(key, [value]);
}

export function getOrAdd<K, V>(
  table: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: (key: K) => V,
): V {
  let value = table.get(key);
  if (value === undefined) {
    value = make(key);
    table.set(key, value);
  }
  return value;
}

/** Computes a value when it is first asked for. */
export function lazy<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}

export function sameItems<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

/** All that `next` leads to from `starts`, those included. */
export function reachable<T>(starts: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const found = new Set(starts);
  for (const item of found) for (const neighbour of next(item)) found.add(neighbour);
  return found;
}

/** Orders texts by code point, as Python does. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  let index = 0;
  while (a.charCodeAt(index) === b.charCodeAt(index)) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

/** A shortest way from one of `starts` to an item that `isGoal`, with both its ends. */
export function shortestWay<T>(
  starts: Iterable<T>,
  next: (item: T) => Iterable<T>,
  isGoal: (item: T) => boolean,
): T[] | undefined {
  const cameFrom = new Map<T, T | undefined>([...starts].map((start) => [start, undefined]));
  for (const item of cameFrom.keys()) {
    if (isGoal(item)) {
      const way: T[] = [];
      for (let step: T | undefined = item; step !== undefined; step = cameFrom.get(step)) way.push(step);
      return way.reverse();
    }
    for (const neighbour of next(item)) if (!cameFrom.has(neighbour)) cameFrom.set(neighbour, item);
  }
  return undefined;
}
