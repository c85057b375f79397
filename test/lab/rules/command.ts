// `npm run lab:rules`: proves rules on real hosts, and records what was seen for their pages.
import { InvalidArgumentError, Option, program } from "commander";
import { run } from "../../support/cache.ts";
import { PROJECT } from "../host.ts";
import { allScenarios } from "./harness/all.ts";
import { Prover } from "./harness/prover.ts";
import { record, rowOf } from "./harness/results.ts";
import { type Half, type Scenario, titleOf } from "./harness/scenario.ts";
import { fixedTree, listing } from "./harness/trees.ts";

function count(text: string) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

program
  .name("npm run lab:rules --")
  .argument("[patterns...]", "run only scenarios whose title (rule, name and version) matches one of these")
  .option("--jobs <count>", "how many trials run at once", count, 4)
  .option("--missing", "leave out the scenarios that have a recorded result")
  .option("--list", "print the titles, and run nothing")
  .option("--show-fixed", "check and fix each tree and print the result, with no lab")
  .addOption(new Option("--half <half>", "run one half only, and record nothing").choices(["bad", "fixed"]))
  .parse();
const options = program.opts<{ jobs: number; missing?: true; list?: true; showFixed?: true; half?: Half }>();

const all = await allScenarios();
const matching = (pattern: string) => all.filter((scenario) => new RegExp(pattern).test(titleOf(scenario)));
const stray = program.args.find((pattern) => matching(pattern).length === 0);
if (stray) program.error(`No scenario matches "${stray}". --list prints them all.`);
const named = program.args.length > 0 ? [...new Set(program.args.flatMap(matching))] : all;
const chosen = named.filter((scenario) => !(options.missing && rowOf(scenario)));

async function attempt(prover: Prover, scenario: Scenario) {
  if (options.showFixed) return listing(await fixedTree(scenario));
  if (options.half) return `  ${await prover.try(scenario, options.half)}`;
  const seen = await prover.prove(scenario).catch((error) => {
    record(all, scenario);
    throw error;
  });
  record(all, scenario, seen);
  return `  as written: ${seen.bad}\n  fixed:      ${seen.fixed}`;
}

if (options.list) {
  console.log(chosen.map(titleOf).join("\n"));
} else {
  run("npm", ["run", "build"], { cwd: PROJECT });
  const prover = new Prover(options.jobs);
  const failed: string[] = [];
  const report = async (scenario: Scenario) => {
    try {
      console.log(`ok ${titleOf(scenario)}\n${await attempt(prover, scenario)}`);
    } catch (error) {
      failed.push(titleOf(scenario));
      console.log(`FAILED ${titleOf(scenario)}\n${(error as Error).message}`);
    }
  };
  if (options.showFixed) for (const scenario of chosen) await report(scenario);
  else {
    // The shared lab is taken down before any scenario starts one of its own.
    await Promise.all(chosen.filter(({ lab }) => !lab).map(report));
    await prover.close();
    await Promise.all(chosen.filter(({ lab }) => lab).map(report));
  }
  console.log(`\n${chosen.length - failed.length} of ${chosen.length} scenarios passed.`);
  for (const title of failed) console.log(`FAILED ${title}`);
  process.exitCode = failed.length > 0 ? 1 : 0;
}
