// `npm run bench:upgrade [simulation|host|restart|bytes|highstate]`: what a rollout costs this machine, a host and the network.
import { availableParallelism, cpus, loadavg } from "node:os";
import { resolve } from "node:path";
import { Argument, program } from "commander";
import { ACTIONS, type Action } from "../../../upgrade/model/request.ts";
import { simulate } from "../../unit/upgrade/simulation.ts";
import type { Host } from "../host.ts";
import { type Lab, startLab } from "../lab.ts";
import { until } from "../shell.ts";
import { act, Belay, NEW, OLD, upgrade } from "./belay.ts";
import { assertTrue, withLab } from "./truth.ts";

program
  .name("npm run bench:upgrade --")
  .addArgument(
    new Argument("[part]", "default: all; all but the first need the lab").choices([
      "simulation",
      "host",
      "restart",
      "bytes",
      "highstate",
    ]),
  )
  .option("--pairs <n>", "hosts to upgrade or restart each way", "3")
  .option("--against <belay.js>", "another build, whose bytes to measure too")
  .parse();
const [part] = program.args;
const pairs = Number(program.opts().pairs);
if (!Number.isInteger(pairs) || pairs < 1) program.error("--pairs must be a whole number above 0.");

async function timed<T>(work: () => Promise<T>) {
  const began = performance.now();
  const value = await work();
  return { value, seconds: (performance.now() - began) / 1000 };
}

function show(what: string, value: number, unit: string, budget?: number) {
  const isOver = budget !== undefined && value > budget;
  const verdict = budget === undefined ? "" : `  (${isOver ? "OVER" : "within"} ${budget} ${unit})`;
  console.log(`${what.padEnd(52)}${value.toFixed(1).padStart(7)} ${unit}${verdict}`);
  if (isOver) process.exitCode = 1;
}

async function benchSimulation(action: Action) {
  const before = process.cpuUsage();
  const { value, seconds } = await timed(() => simulate(10_000, 1, { action, maxFailures: "100%" }));
  const { user, system } = process.cpuUsage(before);
  console.log(
    `The ${action} of 10,000 simulated hosts: ${value.calls} calls to the master, killed and resumed ${value.kills} times`,
  );
  show("  Time", seconds, "s", 10);
  show("  Processor time", (user + system) / 1e6, "s");
  show("  Peak memory of the process", process.resourceUsage().maxRSS / 1024, "MB", 300);
}

const BARE_INSTALL = `apt-get install -y -q -o DPkg::Options::=--force-confold salt-common=${NEW} salt-minion=${NEW}`;

async function timePair(lab: Lab, index: number) {
  const [plain, guarded] = await Promise.all(
    ["plain", "guarded"].map((name) => lab.addHost(`${name}${index}`, { version: OLD })),
  );
  const bare = await timed(() => plain.run(BARE_INSTALL));
  await lab.removeHost(plain);
  const belay = upgrade(lab, "api", [guarded]);
  const whole = await timed(() => belay.report());
  await assertTrue(lab, whole.value, guarded, "upgraded");
  await lab.removeHost(guarded);
  const host = Number(/upgraded after (\d+) s/.exec(belay.said)?.[1]);
  console.log(
    `  Pair ${index}: apt-get ${bare.seconds.toFixed(1)} s, host ${host} s, command ${whole.seconds.toFixed(1)} s`,
  );
  return { bare: bare.seconds, host, whole: whole.seconds };
}

async function benchHost(lab: Lab) {
  console.log(`One healthy host from ${OLD} to ${NEW}, over salt-api`);
  const results = [];
  for (let index = 1; index <= pairs; index++) results.push(await timePair(lab, index));
  showPairs(results, "  Bare apt-get install", 20);
}

function showPairs(results: { bare: number; host: number; whole: number }[], what: string, budget: number) {
  const median = (pick) => results.map(pick).sort((a, b) => a - b)[Math.floor(pairs / 2)];
  const [bare, host, whole] = [
    median((pair) => pair.bare),
    median((pair) => pair.host - pair.bare),
    median((pair) => pair.whole - pair.bare),
  ];
  show(what, bare, "s");
  show("  Belay adds, from the order to the outcome", host, "s", budget);
  show("  Belay adds, with its start and preflight", whole, "s");
}

async function benchRestart(lab: Lab) {
  console.log("One healthy restart, over salt-api");
  for (const version of [OLD, NEW] as const) {
    const host = await lab.addHost(`restarted${version.slice(0, 4)}`, { version });
    const results = [];
    for (let index = 1; index <= pairs; index++) {
      const starts = lab.starts(host.name);
      const bare = await timed(() => host.run("systemctl restart salt-minion"));
      await until("the minion is back", () => lab.starts(host.name) > starts);
      const belay = act(lab, "api", "restart", [host]);
      const whole = await timed(() => belay.report());
      await assertTrue(lab, whole.value, host, "restarted");
      results.push({
        bare: bare.seconds,
        host: Number(/restarted after (\d+) s/.exec(belay.said)?.[1]),
        whole: whole.seconds,
      });
    }
    await lab.removeHost(host);
    showPairs(results, `  ${version}: bare systemctl restart`, 15);
  }
}

/** What the master's publish port has sent to a minion, by the kernel's count. */
async function bytesSentTo(lab: Lab, host: Host) {
  const socket = await lab.master.run(`ss --tcp --info --numeric state established sport = :4505 dst ${host.address}`);
  return Number(/bytes_acked:(\d+)/.exec(socket)?.[1]);
}

async function benchBytes(lab: Lab) {
  console.log(`One healthy host from ${OLD} to ${NEW}: what the master publishes, as a bystander receives it`);
  const bystander = await lab.addHost("bystander");
  const measure = async (name: string, what: string) => {
    // Not every build can move a pin.
    const host = await lab.addHost(name, { version: OLD, setup: "rm -f /etc/apt/preferences.d/salt*" });
    const [bytes, events] = [await bytesSentTo(lab, bystander), lab.events().length];
    const report = JSON.parse((await new Belay(lab, "api", [name, "--to", NEW, "--yes"]).result).stdout);
    const kilobytes = ((await bytesSentTo(lab, bystander)) - bytes) / 1000;
    const jobs = lab
      .events()
      .slice(events)
      .filter(({ tag }) => /^salt\/job\/\d+\/new$/.test(tag)).length;
    await assertTrue(lab, report, host, "upgraded");
    await lab.removeHost(host);
    show(`  ${what}, in ${jobs} jobs`, kilobytes, "kB");
    return kilobytes;
  };
  const own = await measure("own", "This build");
  const { against } = program.opts();
  if (against === undefined) return;
  lab.useBuild(resolve(against));
  show("  This build's share of that", (100 * own) / (await measure("other", "The other build")), "%");
}

const SLS_FILES = 50;
const RENDERINGS = 3;

/** Seconds that a host's processes of this name have computed, with their children that have ended. */
async function processorTime(host: Host, name: string) {
  const stats = await host.run(`for pid in $(pgrep -f '[/]${name}'); do sed 's/.*) //' /proc/$pid/stat; done`);
  const ticks = stats.split("\n").flatMap((line) => line.split(" ").slice(11, 15));
  return ticks.reduce((sum, each) => sum + Number(each), 0) / 100;
}

/** Compares dry runs that render the highstate with those that don't. */
async function benchHighstate(lab: Lab) {
  console.log(`Preflight's rendering of a highstate of ${SLS_FILES} files with ten states each`);
  const names = Array.from({ length: SLS_FILES }, (_, index) => `part${index}`);
  const states =
    "{% for n in range(10) %}\n/tmp/{{ sls }}-{{ n }}: {file.managed: [contents: {{ pillar.text }}]}\n{% endfor %}\n";
  await lab.master.writeAll({
    "/srv/pillar/top.sls": "base: {'*': [text]}\n",
    "/srv/pillar/text.sls": "text: hello\n",
    "/srv/salt/top.sls": `base: {'*': [${names.join(", ")}]}\n`,
    ...Object.fromEntries(names.map((name) => [`/srv/salt/${name}.sls`, states])),
  });
  const host = await lab.addHost("rendering", { version: OLD });
  const now = async () => [await processorTime(lab.master, "salt-master"), await processorTime(host, "salt-minion")];
  const costOf = async (times: number, ...flags: string[]) => {
    const before = await now();
    for (let index = 0; index < times; index++) await upgrade(lab, "api", [host], "--dry-run", ...flags).report();
    return (await now()).map((seconds, index) => (seconds - before[index]) / times);
  };
  await costOf(1);
  const whole = await costOf(RENDERINGS);
  const bare = await costOf(RENDERINGS, "--allow-broken-highstate", "--allow-version-conflict");
  show("  Processor time on the master, for one host", whole[0] - bare[0], "s");
  show("  Processor time on that host", whole[1] - bare[1], "s");
}

const wants = (name: string) => part === undefined || part === name;
if (wants("simulation")) for (const action of ACTIONS) await benchSimulation(action);
if (wants("host")) await withLab(startLab(), benchHost);
if (wants("restart")) await withLab(startLab(), benchRestart);
if (wants("bytes")) await withLab(startLab(), benchBytes);
if (wants("highstate")) await withLab(startLab(), benchHighstate);
console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}, load ${loadavg()[1].toFixed(1)}`,
);
