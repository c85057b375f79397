// `npm run lab:faults [NAME…]`: upgrades that go wrong in the lab, each checked against what the hosts really hold.
import { program } from "commander";
import { chunks } from "../../../upgrade/collections.ts";
import { run } from "../../support/cache.ts";
import { PROJECT } from "../host.ts";
import { startLab } from "../lab.ts";
import { ANSIBLE_FAULTS } from "./ansible/faults.ts";
import { runHostFaults } from "./fleet.ts";
import { HOST_FAULTS } from "./host-faults.ts";
import { RUN_FAULTS } from "./run-faults.ts";
import { type Row, withLab } from "./truth.ts";

const HOSTS_AT_ONCE = 6;
const WITH_OWN_LAB = { ...RUN_FAULTS, ...ANSIBLE_FAULTS };
const known = [...Object.keys(WITH_OWN_LAB), ...Object.keys(HOST_FAULTS)];

program
  .name("npm run lab:faults --")
  .argument("[names...]", `default: all of ${known.join(" ")}`)
  .parse();
const names = program.args.length > 0 ? program.args : known;
for (const name of names)
  if (!known.includes(name)) program.error(`There is no fault "${name}". There are: ${known.join(" ")}`);
run("npm", ["run", "build"], { cwd: PROJECT });

const rows: Row[] = [];

async function attempt(label: string, work: () => Promise<Row[]>) {
  console.error(`Running ${label}.`);
  try {
    for (const row of await work()) {
      rows.push(row);
      console.error(`  ${row.fault}: ${row.result}. ${row.reason ?? ""}`);
    }
  } catch (error) {
    console.error(`FAILED ${label}: ${(error as Error).message}`);
    rows.push({ fault: label, result: "FAILED" });
    process.exitCode = 1;
  }
}

for (const name of names) {
  const fault = WITH_OWN_LAB[name];
  if (fault) await attempt(name, () => withLab(startLab(fault.lab), fault.run));
}
for (const some of chunks(
  names.filter((name) => name in HOST_FAULTS),
  HOSTS_AT_ONCE,
)) {
  await attempt(some.join(", "), () => withLab(startLab(), (lab) => runHostFaults(lab, some)));
}
console.log(
  ["| What happens | Result |", "|---|---|", ...rows.map(({ fault, result }) => `| ${fault} | ${result} |`)].join("\n"),
);
