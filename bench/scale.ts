import { type Shape, withTree } from "./generated.ts";
import { BELAY, type Cost, costOf, printTable, ratioOf, timesOf } from "./measure.ts";

const STEPS: Readonly<Record<string, readonly [Shape, Shape]>> = {
  "300 to 3,000 files": [
    { files: 300, services: 2, depth: 5 },
    { files: 3000, services: 2, depth: 5 },
  ],
  "1,500 to 15,000 states in a file": [
    { files: 1, services: 500, depth: 1 },
    { files: 1, services: 5000, depth: 1 },
  ],
  "100 to 1,000 includes deep": [
    { files: 100, services: 2, depth: 100 },
    { files: 1000, services: 2, depth: 1000 },
  ],
  "100 to 1,000 fixes in a file": [
    { files: 1, services: 2, depth: 1, fixes: 100 },
    { files: 1, services: 2, depth: 1, fixes: 1000 },
  ],
  "300 to 3,000 targets in top.sls": [
    { files: 50, services: 2, depth: 5, targets: 300 },
    { files: 50, services: 2, depth: 5, targets: 3000 },
  ],
};

/** What ten times the input costs `belay check`, or `belay fix` where there is something to fix. */
export async function benchScale(): Promise<void> {
  const cost = (shape: Shape): Promise<Cost> =>
    withTree(shape, (root) =>
      shape.fixes ? costOf([...BELAY, "fix", "--diff"], root, [1]) : costOf([...BELAY, "check"], root, [0]),
    );
  const rows = [["Growth", "Seconds", "Times", "MB", "Times"]];
  for (const [name, shapes] of Object.entries(STEPS)) {
    const [small, large] = [await cost(shapes[0]), await cost(shapes[1])];
    const megabytes = `${small.megabytes.toFixed(0)} to ${large.megabytes.toFixed(0)}`;
    const growth = (large.megabytes / small.megabytes).toFixed(1);
    rows.push([name, `${timesOf(small)} to ${timesOf(large)}`, ratioOf(large, small), megabytes, growth]);
  }
  printTable("Ten times the input", rows);
}
