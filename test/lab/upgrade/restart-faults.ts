import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../host.ts";
import type { Lab } from "../lab.ts";
import { addMaster } from "../more-masters.ts";
import { until } from "../shell.ts";
import { act, Belay, logOf, NEW, OLD, ONE_WAVE, timeOf, type Via } from "./belay.ts";
import { withoutSystemd } from "./host-faults.ts";
import { each, faultsOf, type Play } from "./play.ts";
import { all, assertNothingLeft } from "./truth.ts";
import { witness } from "./witness.ts";

const OWN_FILE = "/etc/salt/minion.d/zz.conf";

/** Writes an SLS that gives each host a settings file of its own and then runs `more`, and gives the flag for it. */
export async function applying(lab: Lab, hosts: Host[], texts: string[], more = "") {
  const name = hosts[0].name.replaceAll("-", "_");
  const byId = JSON.stringify(Object.fromEntries(hosts.map((host, index) => [host.name, texts[index] ?? texts[0]])));
  const state = `settings:\n  file.managed:\n    - name: ${OWN_FILE}\n    - contents: {{ ${byId}[grains.id] | json }}\n`;
  await lab.master.write(`/srv/salt/${name}.sls`, state + more);
  return ["--apply", name];
}

const healthy = (via: Via): Play => ({
  title: `A 3006 and a 3008 minion get a new setting and a restart, over \`${via}\``,
  minions: [OLD, NEW],
  async run(lab, hosts) {
    const judge = await witness(lab, hosts);
    const apply = await applying(lab, hosts, ["grains: {shade: blue}"]);
    const report = await act(lab, via, "restart", hosts, ...apply, "--verify", "test -e /etc/salt/minion").report();
    await all(hosts.map((host) => judge(report, host, "restarted", ["daemon", "settings"])));
    for (const { name } of hosts) assert.deepEqual(await lab.salt(name, "grains.get", "shade"), { [name]: "blue" });
    return "2 `restarted`";
  },
});

const MISTAKES = [
  { fault: "broken YAML", text: "master: [salt", reason: /settings don't load.*zz\.conf.*line 1/ },
  { fault: "a wrong master address", text: "master: nowhere.invalid", reason: /The minion said: .*nowhere\.invalid/ },
  { fault: "a closed `master_port`", text: "master_port: 4599", reason: /port 4599: Connection refused/ },
  { fault: "a closed `publish_port`", text: "publish_port: 4598", reason: /port 4598: Connection refused/ },
];

/** Keeps the run of a host with broken YAML going, since that never comes to a restart. */
const LINGER = `linger: {cmd.run: [name: "touch /var/tmp/lingers; sleep 10", onlyif: "grep -qF [ ${OWN_FILE}"]}\n`;

const undone = (twist: "plain" | "killed" | "power" | "both"): Play => ({
  title: {
    plain: "The SLS writes",
    killed: "Belay is killed, and the SLS writes",
    power: "The power is cut after the SLS has written",
    both: "Belay is killed and the power is cut, after the SLS has written",
  }[twist],
  minions: twist === "killed" || twist === "both" ? [NEW, OLD, NEW, OLD] : [OLD, NEW, OLD, NEW],
  async run(lab, hosts) {
    const judge = await witness(lab, hosts);
    const apply = await applying(
      lab,
      hosts,
      MISTAKES.map(({ text }) => text),
      twist === "plain" ? "" : LINGER,
    );
    let belay = act(lab, "api", "restart", hosts, ...apply, ...ONE_WAVE, "--deadline", "70");
    const [isKilled, isCut] = [twist === "killed" || twist === "both", twist === "power" || twist === "both"];
    const kill = async () => {
      await all(hosts.map((host) => belay.logs(host, "phase applying")));
      await belay.kill();
    };
    const cut = async (host: Host, index: number) => {
      const isDue = () =>
        index > 0 ? logOf(host).includes("phase proving") : host.succeeds("test -e /var/tmp/lingers");
      await until(`${host.name} is in the middle`, isDue, { interval: 0.2 });
      await host.cutPower();
      assert.equal((await host.read(OWN_FILE))?.trim(), MISTAKES[index].text);
      await host.boot();
    };
    await all([...(isKilled ? [kill()] : []), ...(isCut ? hosts.map(cut) : [])]);
    if (isKilled) {
      await all(hosts.map((host) => until(`${host.name} goes back`, () => logOf(host).includes("phase rolled-back"))));
      belay = belay.resume();
    }
    const report = await belay.report();
    return all(
      hosts.map(async (host, index) => {
        const { fault, reason } = MISTAKES[index];
        const changed = isCut ? (["boot", "daemon"] as const) : index > 0 ? (["daemon"] as const) : [];
        return {
          fault,
          ...(await judge(report, host, "rolled-back", [...changed], isCut && index === 0 ? /interrupted/ : reason)),
        };
      }),
    );
  },
});

/** Each would lose the host at its next start. */
export const TRAPS = [
  { fault: "broken YAML", setup: `echo 'master: [salt' >${OWN_FILE}`, reason: /settings don't load/ },
  {
    fault: "a wrong master address",
    setup: `echo 'master: nowhere.invalid' >${OWN_FILE}`,
    reason: /can't connect to nowhere/,
  },
  { fault: "another id", setup: `echo 'id: stranger' >${OWN_FILE}`, reason: /the id stranger/ },
  { fault: "no key", setup: "rm /etc/salt/pki/minion/minion.p*", reason: /key is gone/ },
  {
    fault: "a stranger's key for its master",
    setup: "cd /etc/salt/pki/minion && cp minion.pub minion_master.pub",
    reason: /test\.ping fails/,
  },
  {
    fault: "a unit that starts nothing",
    setup: `cd /etc/systemd/system && mkdir -p salt-minion.service.d && printf '[Service]\\nExecStart=\\nExecStart=/gone\\n' >salt-minion.service.d/zz.conf`,
    reason: /unit salt-minion would not start/,
  },
];

/** Boots a second master, and makes it the workspace's connection `second`. */
async function addSecond(lab: Lab) {
  const second = await addMaster(lab, "second", {}, { ssh: true });
  appendFileSync(join(lab.workspace, "belay.yaml"), "  second: {via: ssh, host: second, sudo: true}\n");
  return second;
}

const WATCHED = `
salt-minion:
  service.running:
    - watch:
      - file: settings

later:
  test.nop
`;

const FORGET_MASTER = "forget: {file.absent: [name: /etc/salt/pki/minion/minion_master.pub]}\n";

const PLAYS: Record<string, Play> = {
  ...each<Via>("restart", ["local", "api", "ssh"], healthy),
  "restart-undone": undone("plain"),
  "restart-killed": undone("killed"),
  "restart-power": undone("power"),
  "restart-killed-power": undone("both"),
  "restart-blocked": {
    title: "A restart with no SLS, where the disk has",
    minions: TRAPS.map((_, index) => (index % 2 ? NEW : OLD)),
    async run(lab, hosts) {
      await all(hosts.map((host, index) => host.run(TRAPS[index].setup)));
      const judge = await witness(lab, hosts);
      const report = await act(lab, "api", "restart", hosts).report();
      assert.doesNotMatch(await lab.master.run("salt-key"), /stranger/);
      return all(
        TRAPS.map(async ({ fault, reason }, index) => ({
          fault,
          ...(await judge(report, hosts[index], "blocked", [], reason)),
        })),
      );
    },
  },
  "restart-late": {
    title: "The settings break between the plan and the host's turn",
    minions: [OLD, OLD],
    async run(lab, hosts) {
      const belay = act(lab, "api", "restart", hosts);
      await belay.logs(hosts[0], "phase accepted");
      await hosts[1].run(TRAPS[0].setup);
      const judge = await witness(lab, [hosts[1]]);
      return (await judge(await belay.report(), hosts[1], "blocked", [], TRAPS[0].reason)).result;
    },
  },
  "restart-wrecked": {
    title: "The SLS",
    minions: [OLD, NEW, OLD, NEW],
    async run(lab, hosts) {
      const wrecks = [
        {
          fault: "deletes the keys and the main settings file",
          command: "rm -r /etc/salt/pki/minion /etc/salt/minion",
          reason: /after the restart/,
        },
        {
          fault: "makes the unit start what exits at once",
          command: TRAPS[5].setup.replace("/gone", "/bin/false"),
          reason: /does not stay up/,
        },
        {
          fault: "stops the minion, and fails",
          command: "systemctl stop salt-minion; false",
          reason: /The SLS \w+ failed\. wreck: /,
        },
        {
          fault: "works, and `--verify` fails",
          command: "touch /run/unwell",
          reason: /--verify command ended with status 1/,
        },
      ];
      await all(hosts.map((host, index) => host.write("/root/wreck", wrecks[index].command)));
      const judge = await witness(lab, hosts);
      const apply = await applying(lab, hosts, ["log_level: warning"], "wreck: {cmd.run: [name: sh /root/wreck]}\n");
      const flags = [...apply, ...ONE_WAVE, "--deadline", "60", "--verify", "test ! -e /run/unwell"];
      const report = await act(lab, "api", "restart", hosts, ...flags).report();
      return all(
        wrecks.map(async ({ fault, reason }, index) => ({
          fault,
          ...(await judge(report, hosts[index], "rolled-back", ["daemon"], reason)),
        })),
      );
    },
  },
  "restart-fixed": {
    title: "The SLS restarts the minion itself, as `belay fix` writes it, after",
    minions: [OLD, NEW, OLD],
    async run(lab, hosts) {
      const judge = await witness(lab, hosts);
      const apply = await applying(lab, hosts, ["log_level: warning", MISTAKES[0].text, MISTAKES[0].text], WATCHED);
      await lab.operator.run(["belay", "fix", `/srv/salt/${apply[1]}.sls`]);
      assert.match((await lab.master.read(`/srv/salt/${apply[1]}.sls`)) ?? "", /kill -0 \$PPID/);
      const report = await act(lab, "api", "restart", hosts, ...apply, ...ONE_WAVE).report();
      await judge(report, hosts[2], "rolled-back", ["daemon"], MISTAKES[0].reason);
      return [
        { fault: "a good setting", ...(await judge(report, hosts[0], "restarted", ["daemon", "settings"])) },
        { fault: "broken YAML", ...(await judge(report, hosts[1], "rolled-back", ["daemon"], MISTAKES[0].reason)) },
      ];
    },
  },
  "restart-waits": {
    title: "A state run is going when the restart is ordered",
    minions: [OLD],
    async run(lab, [host]) {
      const judge = await witness(lab, [host]);
      const long = [
        "state.single",
        "cmd.run",
        "touch /run/begun; until [ -e /run/go ]; do sleep 0.2; done; date +%s >/run/ended",
      ];
      await lab.operator.run(["salt", "--async", host.name, ...long]);
      await until("the run has begun", () => host.succeeds("test -e /run/begun"));
      const belay = act(lab, "api", "restart", [host]);
      await belay.logs(host, "phase waiting A configuration run was going.");
      await host.run("touch /run/go");
      const { result } = await judge(await belay.report(), host, "restarted", ["daemon"]);
      assert.ok(Number(await host.read("/run/ended")) <= timeOf(host, "restarting"));
      return `${result}, after the run`;
    },
  },
  "restart-plain": {
    title: "It has no systemd, and the SLS writes",
    minions: [OLD, OLD],
    async run(lab, hosts) {
      await all(hosts.map((host) => withoutSystemd({ lab, host })));
      const judge = await witness(lab, hosts);
      const apply = await applying(lab, hosts, ["log_level: warning", MISTAKES[2].text]);
      const report = await act(lab, "api", "restart", hosts, ...apply, ...ONE_WAVE, "--deadline", "50").report();
      return [
        { fault: "a good setting", ...(await judge(report, hosts[0], "restarted", ["daemon", "settings"])) },
        { fault: MISTAKES[2].fault, ...(await judge(report, hosts[1], "rolled-back", ["daemon"], MISTAKES[2].reason)) },
      ];
    },
  },
  "restart-rename": {
    title: "The SLS gives the minion another id,",
    minions: [OLD, NEW],
    async run(lab, hosts) {
      const judge = await witness(lab, hosts);
      const apply = await applying(
        lab,
        hosts,
        hosts.map(({ name }) => `id: ${name}.example.com`),
      );
      const unannounced = await act(lab, "api", "restart", hosts, ...apply, ...ONE_WAVE).report();
      const [row] = await all(hosts.map((host) => judge(unannounced, host, "rolled-back", [], /pass --new-id/)));
      const report = await act(lab, "api", "restart", hosts, ...apply, "--new-id", "{id}.example.com").report();
      for (const [index, host] of hosts.entries()) {
        const { outcome, reason } = report.hosts[index];
        assert.deepEqual([outcome, reason], ["restarted", `It now answers as ${host.name}.example.com on salt.`]);
        assert.ok(await lab.answers(`${host.name}.example.com`));
        await assertNothingLeft(host, logOf(host));
      }
      return [
        { fault: "and `--new-id` says which", result: "2 `restarted`" },
        { fault: "with no `--new-id`", ...row },
      ];
    },
  },
  "restart-move": {
    title: "The SLS names a second master,",
    minions: [OLD, NEW, OLD, NEW],
    lab: {},
    async run(lab, hosts) {
      const second = await addSecond(lab);
      const [first, other, unwelcome, unannounced] = hosts;
      await second.write(
        `/etc/salt/pki/master/minions_rejected/${unwelcome.name}`,
        (await unwelcome.read("/etc/salt/pki/minion/minion.pub")) ?? "",
      );
      const judge = await witness(lab, hosts);
      const flags = [
        ...(await applying(lab, hosts, ["master: second"], FORGET_MASTER)),
        ...ONE_WAVE,
        "--deadline",
        "70",
      ];
      const [moved, strayed] = await all([
        act(lab, "api", "restart", [first, other, unwelcome], ...flags, "--new-connection", "second").report(),
        act(lab, "api", "restart", [unannounced], ...flags).report(),
      ]);
      for (const [index, host] of [first, other].entries()) {
        const { outcome, reason } = moved.hosts[index];
        assert.deepEqual([outcome, reason], ["restarted", `It now answers as ${host.name} on second.`]);
        assert.match(await second.run(["salt", "--out=txt", host.name, "test.ping"]), /True/);
        await assertNothingLeft(host, logOf(host));
      }
      const rows = [
        { fault: "and `--new-connection` reaches it", result: "2 `restarted`, and they answer there" },
        {
          fault: "which rejects the minion's key",
          ...(await judge(moved, unwelcome, "rolled-back", ["daemon"], /rejected/)),
        },
        {
          fault: "with no `--new-connection`",
          ...(await judge(strayed, unannounced, "rolled-back", ["daemon"], /pass --new-connection/)),
        },
      ];
      const { stdout } = await new Belay(lab, "api", ["status", "restart-move-*"]).result;
      assert.deepEqual(
        JSON.parse(stdout).down.map(({ id }) => id),
        [first.name, other.name],
      );
      return rows;
    },
  },
};

export const RESTART_FAULTS = faultsOf(PLAYS);
