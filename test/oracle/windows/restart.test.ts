// Restarts and reboots. Windows is a stand-in, and the Salt that reads the settings is real.
import { createHash } from "node:crypto";
import { test as base, describe } from "vitest";
import { AGENT_KINDS } from "../../../upgrade/ansible/agents.ts";
import type { Order } from "../../../upgrade/host/protocol.ts";
import { windows } from "../../../upgrade/host/windows.ts";
import type { Agent } from "../../../upgrade/model/request.ts";
import { SALT_ON_WINDOWS } from "../../../upgrade/salt/platforms.ts";
import { until } from "../../lab/shell.ts";
import { realSalt } from "../../support/salt.ts";
import { WindowsMachine } from "./machine.ts";

const DEADLINE = 30_000;
const ROOT = "ProgramData/Salt Project/Salt";
const [MAIN, KEY, ADDED] = ["minion", "pki/minion.pem", "minion.d/zz.conf"].map((name) => `${ROOT}/conf/${name}`);

async function equipMinion(host: WindowsMachine) {
  host.offer("exe", "3008.4");
  host.install("exe", "3008.4");
  // Its file server stands for the master's port.
  const { port } = new URL(await host.serve());
  const paths = { pki_dir: `${ROOT}/conf/pki`, log_file: "minion.log", cachedir: "cache" };
  const settings = { id: "win-1", master: "127.0.0.1", master_port: Number(port) };
  const places = Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, host.path(path)]));
  host.write({
    [MAIN]: JSON.stringify({ ...settings, ...places }),
    [KEY]: "secret",
    "python-3008": `${realSalt("3008.4")}/bin/python`,
  });
  host.live = `${createHash("sha256").update("win-1").digest("hex")},127.0.0.1,${port}`;
}

const test = base.extend<{ machine: (order: Partial<Order>, agent?: Agent) => Promise<WindowsMachine> }>({
  machine: async ({ task }, use) => {
    let host: WindowsMachine | undefined;
    await use(async (order, agent = "salt") => {
      const platform = agent === "salt" ? windows(SALT_ON_WINDOWS) : AGENT_KINDS.puppet.platforms[1];
      host = new WindowsMachine(
        platform,
        { run: "r1", to: "", deadline: DEADLINE, rollback: true, verify: "", ...order },
        agent,
      );
      if (agent === "salt") await equipMinion(host);
      else {
        host.offer("msi", "8.10.0");
        host.install("msi", "8.10.0");
      }
      return host;
    });
    if (task.result?.state === "fail") console.error(host?.log);
    await host?.destroy();
  },
});

const passDeadline = (host: WindowsMachine) => host.write({ ahead: String(DEADLINE + 1) });
const sls = (host: WindowsMachine, setting: string, more = "") =>
  host.write({ "file-server/change.sls": `mkdir -p minion.d; echo '${setting}' >minion.d/zz.conf; ${more}` });
const APPLY = { action: "restart", apply: "change" } as const;

async function confirm(host: WindowsMachine) {
  await host.reaches("proving");
  await host.ask("confirm", { proven: [(await host.ask("status")).first("daemon")] });
  return (await host.ending())?.trim();
}

const filesOf = (host: WindowsMachine) => [MAIN, KEY, ADDED].map((name) => host.read(name));

describe.concurrent("a restart on Windows", () => {
  test("applies the SLS, and keeps it once the new daemon confirms", async ({ machine, expect }) => {
    const host = await machine(APPLY);
    sls(host, "log_level: info");
    const old = host.daemon;
    expect((await host.ask("inspect")).all("problem")).toEqual([]);
    await host.ask("start");
    expect(await confirm(host)).toBe("restarted");
    expect([host.daemon === old, host.read(ADDED), host.leftovers]).toEqual([false, "log_level: info", []]);
  });

  test("is blocked by settings that don't load, and undoes them if the SLS wrote them", async ({ machine, expect }) => {
    const host = await machine(APPLY);
    const [old, files] = [host.daemon, filesOf(host)];
    host.write({ [ADDED]: "a: [1" });
    expect((await host.ask("inspect")).all("problem")).toEqual([expect.stringMatching(/don't load.*zz\.conf/)]);
    host.remove(ADDED);
    sls(host, "a: [1");
    await host.ask("start");
    expect(await host.ending()).toMatch(/^rolled-back After the SLS change, its settings don't load/);
    expect([host.daemon, filesOf(host), host.leftovers]).toEqual([old, files, []]);
  });

  test("puts settings and key back after a power cut, in the minion's words", async ({ machine, expect }) => {
    const host = await machine(APPLY);
    const files = filesOf(host);
    sls(host, "master_port: 1", 'rm pki/minion.pem; echo silent >"$MACHINE/fault"');
    await host.ask("start");
    await host.reaches("proving");
    host.write({ "minion.log": "12:00 [salt.minion:1][ERROR   ][7] Error while bringing up minion.\n" });
    await host.boot();
    passDeadline(host);
    expect(await host.ending()).toMatch(
      /^rolled-back .* after the restart\. The minion said: Error while bringing up minion\. .*port 1: /,
    );
    expect([host.read("service").split(" ")[0], filesOf(host), host.leftovers]).toEqual(["Running", files, []]);
  });

  test("brings home a renamed minion that Belay never hears", async ({ machine, expect }) => {
    const host = await machine({ ...APPLY, newId: true });
    sls(host, "id: win-2");
    await host.ask("start");
    await host.reaches("proving");
    passDeadline(host);
    expect(await host.ending()).toMatch(/^rolled-back Belay did not hear it as win-2 on 127.0.0.1/);
    expect(host.read(ADDED)).toBe("");
  });

  test("gives Puppet a new daemon, and enables it again", async ({ machine, expect }) => {
    const host = await machine({ action: "restart" }, "puppet");
    const [old, lock] = [host.daemon, "ProgramData/PuppetLabs/puppet/state/agent_disabled.lock"];
    await host.ask("start");
    await host.reaches("proving");
    expect(host.read(lock)).toContain("Belay is restarting the agent");
    expect([await confirm(host), host.daemon === old, host.read(lock)]).toEqual(["restarted", false, ""]);
  });
});

describe.concurrent("a reboot on Windows", () => {
  test("is proved only on a new boot, however long the shutdown takes", async ({ machine, expect }) => {
    const host = await machine({ action: "reboot" });
    const boot = (await host.ask("inspect")).first("boot");
    host.write({ shutdown: "slow" });
    await host.ask("start");
    await host.reaches("rebooting");
    passDeadline(host);
    await until("the guard has looked", () => host.read("shutdowns").includes("/a"));
    const status = await host.ask("confirm", { proven: [host.daemon] });
    expect([status.first("phase"), status.first("boot")]).toEqual(["rebooting", boot]);
    host.remove("ahead");
    await host.boot();
    expect([await confirm(host), host.leftovers]).toEqual(["rebooted", []]);
    expect((await host.ask("status")).first("boot")).not.toBe(boot);
    expect(host.read("shutdowns").match(/\/r/g)).toHaveLength(1);
  });

  test("that is cancelled has failed", async ({ machine, expect }) => {
    const host = await machine({ action: "reboot" });
    await host.ask("start");
    await host.reaches("rebooting");
    passDeadline(host);
    expect([await host.ending(), host.leftovers]).toEqual([expect.stringMatching(/^failed It did not reboot/), []]);
  });

  test("waits for Windows to ask, and is blocked by a service that starts by hand", async ({ machine, expect }) => {
    const host = await machine({ action: "reboot", ifNeeded: true }, "puppet");
    expect((await host.ask("inspect")).first("current")).toBe("Its system asks for no reboot.");
    const key = "HKLM:\\SOFTWARE\\Microsoft\\Windows\\CurrentVersion\\Component Based Servicing\\RebootPending";
    host.write({ "registry/pending/.path": key, "start-type": "demand" });
    const facts = await host.ask("inspect");
    expect([facts.first("current"), facts.all("problem")]).toEqual([
      undefined,
      [expect.stringMatching(/not start at boot/)],
    ]);
  });
});
