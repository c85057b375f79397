import names3006 from "./names-3006.json" with { type: "json" };
import names3008 from "./names-3008.json" with { type: "json" };

const TABLES: readonly Readonly<Record<string, string>>[] = [names3006, names3008];

/** The execution modules of any series. Unlike modules.ts, this is small enough for every check. */
export function executionModules(): string[] {
  return [...new Set(TABLES.flatMap(Object.keys))];
}

export function executionFunctionsOf(module: string): string[] {
  return TABLES.flatMap((table) => (Object.hasOwn(table, module) ? (table[module]?.split(" ") ?? []) : []));
}
