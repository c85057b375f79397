// `npm run lab:faults [NAME…]`: runs that go wrong in the lab, each checked against what the hosts really hold.
import { availableParallelism } from "node:os";
import { program } from "commander";
import { chunks } from "../../../upgrade/base/collections.ts";
import { run } from "../../support/cache.ts";
import { PROJECT } from "../host.ts";
import { type Lab, startLab } from "../lab.ts";
import { ANSIBLE_FAULTS } from "./ansible/faults.ts";
import { HOST_FAULTS, startHostFaults } from "./fleet.ts";
import { HIGHSTATE_FAULTS } from "./highstate-faults.ts";
import { MASTER_FAULTS } from "./master-faults.ts";
import { PATCH_FAULTS } from "./patch-faults.ts";
import { PIP_FAULTS } from "./pip-faults.ts";
import { PROCESS_FAULTS } from "./process-faults.ts";
import { REBOOT_FAULTS } from "./reboot-faults.ts";
import { RESTART_FAULTS } from "./restart-faults.ts";
import { RUN_FAULTS } from "./run-faults.ts";
import { formatTable, recordRows } from "./table.ts";
import { type Row, withLab } from "./truth.ts";

const runFaults = {
  ...RUN_FAULTS,
  ...MASTER_FAULTS,
  ...PATCH_FAULTS,
  ...PIP_FAULTS,
  ...HIGHSTATE_FAULTS,
  ...ANSIBLE_FAULTS,
  ...RESTART_FAULTS,
  ...REBOOT_FAULTS,
  ...PROCESS_FAULTS,
};
const known = Object.keys({
  ...RUN_FAULTS,
  ...MASTER_FAULTS,
  ...PATCH_FAULTS,
  ...PIP_FAULTS,
  ...HIGHSTATE_FAULTS,
  ...HOST_FAULTS,
  ...ANSIBLE_FAULTS,
  ...RESTART_FAULTS,
  ...REBOOT_FAULTS,
  ...PROCESS_FAULTS,
});

program
  .name("npm run lab:faults --")
  .argument("[names...]", `default: all of ${known.join(" ")}`)
  .option("--hosts <n>", "how many minions may be up at once", String(4 * availableParallelism()))
  .parse();
const names = program.args.length > 0 ? program.args : known;
const room = Number(program.opts().hosts);
if (!Number.isInteger(room) || room < 1) program.error("--hosts must be a whole number above 0.");
for (const name of names)
  if (!known.includes(name)) program.error(`There is no fault "${name}". There are: ${known.join(" ")}`);
run("npm", ["run", "build"], { cwd: PROJECT });

const failed: string[] = [];

async function record(name: string, outcome: Promise<Row[]>) {
  try {
    const rows = await outcome;
    for (const { result, reason } of rows) console.log(`ok      ${name}: ${result}. ${reason ?? ""}`);
    recordRows(known, name, rows);
  } catch (error) {
    console.log(`FAILED  ${name}: ${(error as Error).message}`);
    recordRows(known, name, [{ fault: "", result: "**The check failed.**" }]);
    failed.push(name);
  }
}

interface Job {
  hosts: number;
  run(lab: Lab): Promise<unknown>;
}

const hostJobs = chunks(
  names.filter((name) => name in HOST_FAULTS),
  room,
).map(
  (group): Job => ({
    hosts: group.length,
    async run(lab) {
      const started = startHostFaults(lab, group);
      const resultOf = async (name: string) => (await started).get(name) as Promise<Row[]>;
      await Promise.all(group.map((name) => record(name, resultOf(name))));
      for (const name of group) if (lab.hosts.has(name)) await lab.removeHost(lab.host(name));
    },
  }),
);
const chosen = names.filter((name) => name in runFaults).map((name) => ({ name, ...runFaults[name] }));
const sharedJobs = chosen.flatMap(({ name, hosts, run }): Job[] =>
  hosts === undefined ? [] : [{ hosts, run: (lab) => record(name, run(lab)) }],
);

/** Starts each job as soon as there is room for its hosts. */
async function share(lab: Lab, jobs: Job[]) {
  const running = new Map<Job, Promise<unknown>>();
  const hostsUp = () => [...running.keys()].reduce((sum, { hosts }) => sum + hosts, 0);
  for (const job of jobs) {
    while (running.size > 0 && hostsUp() + job.hosts > room) await Promise.race(running.values());
    running.set(
      job,
      job.run(lab).finally(() => running.delete(job)),
    );
  }
  await Promise.all(running.values());
}

const jobs = [...sharedJobs, ...hostJobs];
if (jobs.length > 0) await withLab(startLab(), (lab) => share(lab, jobs));
for (const { name, hosts, lab, run } of chosen)
  if (hosts === undefined) await record(name, withLab(startLab(lab), run));
console.log(
  `${names.length - failed.length} of ${names.length} passed.${failed.length > 0 ? ` Failed: ${failed.join(" ")}` : ""}`,
);
formatTable();
process.exitCode = failed.length > 0 ? 1 : 0;
