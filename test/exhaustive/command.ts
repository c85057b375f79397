import { statSync } from "node:fs";
import { resolve } from "node:path";
import { diskFiles, toPath } from "../../server/disk/files.ts";
import { compareModes } from "../support/exhaustive.ts";

const trees = process.argv.slice(2).map((tree) => toPath(resolve(process.env.INIT_CWD ?? ".", tree)));
const missing = trees.find((tree) => !statSync(tree, { throwIfNoEntry: false })?.isDirectory());
if (trees.length === 0 || missing) {
  console.error(missing ? `There is no folder ${missing}.` : "Usage: npm run compare:exhaustive -- TREE...");
  process.exit(2);
}

for (const tree of trees) {
  const { normal, differences } = compareModes(diskFiles, tree);
  console.log(`${tree}: findings ${normal.length}, differences ${differences.length}`);
  for (const difference of differences) console.log(`  ${difference}`);
  if (differences.length > 0) process.exitCode = 1;
}
