import { cpus } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { benchCheck } from "./check.ts";
import { benchEdits } from "./edits.ts";
import { benchAnsible, benchPuppet } from "./linters.ts";
import { benchOrder } from "./order.ts";
import { benchRequests } from "./requests.ts";
import { benchScale } from "./scale.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string", multiple: true } },
});
const trees = positionals.map((tree) => resolve(process.env.INIT_CWD ?? ".", tree));
const parts = new Map<string, () => void | Promise<void>>([
  ["check", () => benchCheck(trees)],
  ["puppet", () => benchPuppet(trees)],
  ["ansible", () => benchAnsible(trees)],
  ["order", benchOrder],
  ["edits", () => benchEdits(trees)],
  ["requests", () => benchRequests(trees)],
  ["scale", benchScale],
]);

console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}. Times are wall (CPU).`);
for (const name of values.only ?? parts.keys()) {
  const part = parts.get(name);
  if (!part) throw new Error(`--only takes ${[...parts.keys()].join(", ")}.`);
  await part();
}
