import { parseArgs } from "node:util";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { TARGETS } from "./targets.ts";

const BATCH = 200;
const HANG_MS = 120_000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { minutes: { type: "string", default: "30" }, seed: { type: "string", default: "1" } },
});

/** Other work on the machine doesn't shorten a run that is measured in these. */
function cpuMinutes() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 60e6;
}

for (const name of positionals.length > 0 ? positionals : Object.keys(TARGETS)) {
  if (!Object.hasOwn(TARGETS, name)) throw new Error(`The targets are ${Object.keys(TARGETS).join(", ")}.`);
  const [inputs, attempt] = TARGETS[name];
  const end = cpuMinutes() + Number(values.minutes);
  const seen = new Set();
  let cases = 0;
  for (let seed = Number(values.seed); cpuMinutes() < end; seed++) {
    const batch = fc.sample(inputs, { seed, numRuns: BATCH, unbiased: true });
    while (batch.length > 0) {
      let input: unknown;
      const work = () => {
        while (batch.length > 0) {
          input = batch.pop();
          cases++;
          attempt(input);
        }
      };
      try {
        // Only a script's timeout can stop a loop that never yields.
        runInNewContext("work()", { work }, { timeout: HANG_MS });
      } catch (error) {
        const kind = `${error.message.split("\n")[0]}\n${/^ +at .*/m.exec(error.stack)}`;
        if (!seen.has(kind)) console.log(`${name}, seed ${seed}: ${kind}\n${JSON.stringify(input)}\n`);
        seen.add(kind);
        process.exitCode = 1;
      }
    }
  }
  console.log(`${name}: ${cases} cases, ${seen.size} kinds of failure`);
}
