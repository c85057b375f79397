import { basename } from "node:path";
import { LARGE_TREE, withTree } from "./generated.ts";
import { BELAY, type Cost, costOf, printTable, ratioOf, saltLint, slsFilesUnder, timesOf } from "./measure.ts";

interface Row {
  readonly name: string;
  readonly files: number;
  readonly belay: Cost;
  readonly lint: Cost;
}

function measured(tree: string, name = basename(tree)): Row {
  const files = slsFilesUnder(tree);
  const belay = costOf([...BELAY, "check"], tree, [0, 1]);
  return { name, files: files.length, belay, lint: costOf([saltLint(), ...files], tree, [0, 2]) };
}

/** `belay check` beside salt-lint, one command a tree. */
export async function benchCheck(trees: readonly string[]): Promise<void> {
  const rows = trees.filter((tree) => slsFilesUnder(tree).length > 0).map((tree) => measured(tree));
  const sum = (of: (row: Row) => number): number => rows.reduce((total, row) => total + of(row), 0);
  const total = (tool: "belay" | "lint"): Cost => ({
    seconds: sum((row) => row[tool].seconds),
    cpuSeconds: sum((row) => row[tool].cpuSeconds),
    megabytes: Math.max(...rows.map((row) => row[tool].megabytes)),
  });
  const all = { name: "All of these", files: sum((row) => row.files), belay: total("belay"), lint: total("lint") };
  const generated = await withTree(LARGE_TREE, (root) => measured(root, "Generated"));
  printTable("belay check", [
    ["Tree", "SLS files", "Belay, s", "Belay, MB", "salt-lint, s", "Times as fast"],
    ...[...rows, ...(rows.length > 1 ? [all] : []), generated].map(({ name, files, belay, lint }) => [
      name,
      files,
      timesOf(belay),
      belay.megabytes.toFixed(0),
      timesOf(lint),
      ratioOf(lint, belay),
    ]),
  ]);
}
