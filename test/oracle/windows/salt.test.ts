import { existsSync } from "node:fs";
import { test as base, describe } from "vitest";
import { windows } from "../../../upgrade/host/windows.ts";
import { SALT_ON_WINDOWS } from "../../../upgrade/salt/platforms.ts";
import { until } from "../../lab/shell.ts";
import { type Fault, type InstallerType, WindowsMachine } from "./machine.ts";

const OLD = "3006.25";
const NEW = "3008.4";
const DEADLINE = 30_000;
const CONFIG = "ProgramData/Salt Project/Salt/conf";
const OWN_FILES = { minion: "master: a", "minion.d/a.conf": "a: 1", "pki/minion/minion.pem": "secret" };
const platform = windows(SALT_ON_WINDOWS);

const test = base.extend<{ host: WindowsMachine }>({
  host: async ({ task }, use) => {
    const host = new WindowsMachine(platform, { run: "r1", to: NEW, deadline: DEADLINE, rollback: true, verify: "" });
    await use(host);
    if (task.result?.state === "fail") console.error(host.log);
    await host.destroy();
  },
});

function equip(host: WindowsMachine, type: InstallerType, fault: Fault = "none", source?: string) {
  host.offer(type, OLD, "none", source);
  host.offer(type, NEW, fault, source);
  host.install(type, OLD);
  for (const [name, text] of Object.entries(OWN_FILES)) host.write({ [`${CONFIG}/${name}`]: text });
}

const passDeadline = (host: WindowsMachine) => host.write({ ahead: String(DEADLINE + 1) });

/** What a host holds once its task has ended. */
async function outcome(host: WindowsMachine) {
  return {
    ending: await host.ending(),
    version: host.read("version"),
    service: host.read("service").split(" ")[0],
    files: Object.fromEntries(Object.keys(OWN_FILES).map((name) => [name, host.read(`${CONFIG}/${name}`)])),
    leftovers: host.leftovers,
  };
}

const whole = (version: string, ending: unknown) => ({
  ending,
  version,
  service: "Running",
  files: OWN_FILES,
  leftovers: [],
});

describe.concurrent("the Windows script", () => {
  test("upgrades with a setup exe from a URL, once the proven daemon confirms", async ({ host, expect }) => {
    equip(host, "exe", "none", await host.serve());
    const extras = "Program Files/Salt Project/Salt/extras";
    host.write({ "start-type": "delayed-auto", [`${extras}-3.10/py_mysql-1.1.dist-info/x`]: "" });
    const facts = await host.ask("inspect");
    expect(
      ["problem", "type", "package", "offered", "extra", "daemon", "inspected"].map((key) => facts.all(key)),
    ).toEqual([[], ["exe"], [OLD], [OLD, NEW], ["py_mysql==1.1"], [host.daemon], ["yes"]]);
    await host.ask("start");
    await host.reaches("proving");
    expect(host.read("protected")).toBe(host.path("Program Files/belay-upgrade"));
    expect(host.read("tasks/belay-guard-r1")).toMatch(/<BootTrigger.*PT1M.*S-1-5-18.*IgnoreNew/s);
    expect((await host.ask("start", { run: "r2" })).first("phase")).toBe("refused");
    expect((await host.ask("confirm", { proven: [`1,${NEW},${NEW}`] })).first("phase")).toBe("proving");
    await host.ask("confirm", { proven: [host.daemon] });
    expect(await outcome(host)).toEqual(whole(NEW, "upgraded"));
    expect((await host.ask("start")).all("phase")).toEqual(["upgraded"]);
    expect([host.read("installs"), host.read("start-type")]).toEqual([`exe ${NEW}`, "delayed-auto"]);
    expect(existsSync(host.path(`${extras}-3.14/py_mysql-1.1.dist-info`))).toBe(true);
  });

  test("keeps a good MSI from salt:// by its own check, though the old one deletes the keys", async ({
    host,
    expect,
  }) => {
    equip(host, "msi");
    host.write({
      "remove-config": "1",
      job: "{}",
      "ProgramData/Salt Project/Salt/var/cache/salt/minion/proc/1": "state.apply",
    });
    await host.ask("start", { verify: "Get-Item $env:SystemRoot" });
    await host.reaches("waiting");
    host.remove("job");
    await host.reaches("proving");
    passDeadline(host);
    expect(await outcome(host)).toEqual(whole(NEW, "upgraded"));
  });

  test.for([
    ["msi", "crash", `rolled-back salt-minion does not stay up on ${NEW}.`],
    ["exe", "broken", `rolled-back The install left no working ${NEW}. The installer ended with status 0.`],
    ["msi", "refuses", "failed The install changed nothing. The installer ended with status 67."],
  ] as const)("ends on the old version if the %s's fault is: %s", async ([type, fault, ending], { host, expect }) => {
    equip(host, type, fault);
    await host.ask("start");
    expect(await outcome(host)).toEqual(whole(OLD, ending));
  });

  test("goes back by itself from a release that never reaches the master", async ({ host, expect }) => {
    equip(host, "exe", "silent");
    await host.ask("start");
    await host.reaches("proving");
    passDeadline(host);
    expect(await outcome(host)).toEqual(whole(OLD, `rolled-back salt-minion did not reach its server on ${NEW}.`));
  });

  test("goes back when --verify fails, and keeps its words as text", async ({ host, expect }) => {
    equip(host, "exe");
    await host.ask("start", { verify: `Write-Output "it's ‘né’ \`$(x)"; sh -c 'exit 3'` });
    const ending = "rolled-back The --verify command ended with status 3. it's ‘né’ $(x)";
    expect(await outcome(host)).toEqual(whole(OLD, ending));
    expect((await host.ask("log")).output).toContain(ending);
  });

  test("goes back after a power cut in the install", async ({ host, expect }) => {
    equip(host, "exe");
    host.write({ [`pause-${NEW}`]: "" });
    await host.ask("start");
    await until("the installer runs", () => host.read("installs"));
    await host.kill("all");
    host.startTasks();
    expect(await outcome(host)).toEqual(whole(OLD, "rolled-back The install was interrupted."));
  });

  test("lets an installer finish whose worker was killed, and goes back when cancelled", async ({ host, expect }) => {
    equip(host, "msi");
    host.write({ [`pause-${NEW}`]: "" });
    await host.ask("start");
    await until("the installer runs", () => host.read("installs"));
    await host.kill("worker");
    host.startTasks();
    await until("the guard has taken over", () => host.log.includes("taken over"));
    host.remove(`pause-${NEW}`);
    await host.reaches("proving");
    await host.ask("cancel");
    expect(await outcome(host)).toEqual(
      whole(OLD, "rolled-back Belay could not prove the upgrade through the daemon."),
    );
    expect(host.read("installs")).toBe(`msi ${NEW}\nmsi ${OLD}`);
  });

  test("runs no installer whose checksum is wrong", async ({ host, expect }) => {
    equip(host, "exe", "none", await host.serve());
    host.write({ [`file-server/salt-${NEW}.exe`]: "#!/bin/sh\n" });
    await host.ask("start");
    expect(await outcome(host)).toEqual(
      whole(OLD, expect.stringMatching(/^failed .*The SHA-256 of http.* is \w+, not/)),
    );
    expect(host.read("installs")).toBe("");
  });

  test("starts nothing for an order that is stale or cancelled, or with no task", async ({ host, expect }) => {
    equip(host, "exe");
    const reasonOf = async (...call: Parameters<WindowsMachine["ask"]>) => (await host.ask(...call)).first("reason");
    host.write({ ahead: "5000", "no-tasks": "1" });
    expect(await reasonOf("start")).toMatch(/too late/);
    const skews = [{ identity: "WIN_1", seconds: 5000 }];
    expect(await reasonOf("start", { run: "r2", skews })).toMatch(/could not start the upgrade. Access is denied/);
    await host.ask("cancel", { run: "r3" });
    expect(await reasonOf("start", { run: "r3", skews })).toMatch(/did not start on the host in time/);
    expect([host.leftovers, host.read("installs")]).toEqual([[], ""]);
  });

  test("gives every reason against a host at once", async ({ host, expect }) => {
    expect((await host.ask("inspect")).all("problem")).toEqual([
      expect.stringMatching(/not installed by a setup exe or an MSI/),
    ]);
    equip(host, "msi");
    host.installers.shift();
    host.offer("exe", OLD);
    host.remove(`file-server/salt-${NEW}.msi`);
    host.write({ account: ".\\salt" });
    expect((await host.ask("inspect")).all("problem")).toEqual([
      `It can't fetch salt://salt-${NEW}.msi: The master has no such file.`,
      expect.stringContaining(`There is no amd64 msi of ${OLD}, so there is no way back`),
      expect.stringContaining("runs as .\\salt, which the installer would reset"),
    ]);
  });
});
