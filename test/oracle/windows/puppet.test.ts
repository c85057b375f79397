import { test as base, describe } from "vitest";
import { AGENT_KINDS } from "../../../upgrade/ansible/agents.ts";
import { until } from "../../lab/shell.ts";
import { type Fault, WindowsMachine } from "./machine.ts";

const OLD = "7.34.0";
const NEW = "8.10.0";
const DATA = "ProgramData/PuppetLabs/puppet";
const DISABLED = `${DATA}/state/agent_disabled.lock`;
const CONFIG = `${DATA}/etc/puppet.conf`;
const [, platform] = AGENT_KINDS.puppet.platforms;

const test = base.extend<{ host: WindowsMachine }>({
  host: async ({ task }, use) => {
    const order = { run: "r1", to: NEW, deadline: 30_000, rollback: true, verify: "" };
    const host = new WindowsMachine(platform, order, "puppet");
    await use(host);
    if (task.result?.state === "fail") console.error(host.log);
    await host.destroy();
  },
});

async function equip(host: WindowsMachine, fault: Fault = "none") {
  const url = await host.serve();
  host.offer("msi", OLD, "none", url);
  host.offer("msi", NEW, fault, url);
  host.install("msi", OLD);
  host.write({ [CONFIG]: "server=own", "service-pxp-agent": "Running 7", "start-type-pxp-agent": "auto" });
}

const outcome = async (host: WindowsMachine) => [
  await host.ending(),
  ...["version", CONFIG, DISABLED].map((name) => host.read(name)),
  host.leftovers,
  [host.read("service-pxp-agent").split(" ")[0], host.read("start-type-pxp-agent"), host.read("awaits-reboot")],
];

/** pxp-agent is as it was, and no file waits for a reboot. */
const SETTLED = ["Running", "auto", ""];

describe.concurrent("the Windows script for Puppet", () => {
  test("keeps new runs out, waits for one in progress, and proves the new daemon", async ({ host, expect }) => {
    await equip(host);
    const facts = await host.ask("inspect");
    expect([facts.all("problem"), facts.first("daemon")]).toEqual([[], expect.stringMatching(/^\d+,7.34.0$/)]);
    host.write({ "other-process": "ruby.exe", [`${DATA}/state/agent_catalog_run.lock`]: "8" });
    await host.ask("start");
    await host.reaches("waiting");
    expect(JSON.parse(host.read(DISABLED)).disabled_message).toMatch(/^Belay is upgrading the agent/);
    expect(host.read("installs")).toBe("");
    host.remove("other-process");
    await host.reaches("proving");
    const daemon = (await host.ask("status")).first("daemon") ?? "";
    expect(daemon).toMatch(/^\d+,8.10.0$/);
    await host.ask("confirm", { proven: [daemon] });
    expect(await outcome(host)).toEqual(["upgraded", NEW, "server=own", "", [], SETTLED]);
  });

  test("goes back from a release that can't reach its server, and keeps an operator's lock", async ({
    host,
    expect,
  }) => {
    await equip(host, "silent");
    const own = '{"disabled_message":"mine"}';
    host.write({ [DISABLED]: own });
    await host.ask("start");
    await host.reaches("proving");
    expect((await host.ask("status")).first("daemon")).toBe("");
    host.write({ ahead: "30001" });
    const ending = `rolled-back puppet did not reach its server on ${NEW}.`;
    expect(await outcome(host)).toEqual([ending, OLD, "server=own", own, [], SETTLED]);
  });

  test("says so when the installer leaves files for a reboot", async ({ host, expect }) => {
    await equip(host, "locked");
    await host.ask("start");
    await host.reaches("proving");
    host.write({ ahead: "30001" });
    expect(await host.ending()).toBe("upgraded Windows must restart to finish: the installer ended with status 3010.");
  });

  test("enables the agent again after a kill in the install", async ({ host, expect }) => {
    await equip(host);
    host.write({ [`pause-${NEW}`]: "" });
    await host.ask("start");
    await until("the installer runs", () => host.read("installs"));
    await host.kill("all");
    expect(host.read(DISABLED)).toContain("Belay");
    host.startTasks();
    expect(await outcome(host)).toEqual([
      "rolled-back The install was interrupted.",
      OLD,
      "server=own",
      "",
      [],
      SETTLED,
    ]);
  });
});
