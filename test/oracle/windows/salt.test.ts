import { readdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { test as base, describe } from "vitest";
import { windows } from "../../../upgrade/host/windows.ts";
import { Delivery } from "../../../upgrade/salt/delivery.ts";
import { SALT_ON_WINDOWS } from "../../../upgrade/salt/platforms.ts";
import { thisMachine, until } from "../../lab/shell.ts";
import { NEW_PYTHON, OLD_PYTHON, onedirPython, pipSettings } from "../../support/onedir.ts";
import { publishPython } from "../../support/python-index.ts";
import { type Fault, type InstallerType, WindowsMachine } from "./machine.ts";

const OLD = "3006.25";
const NEW = "3008.4";
const DEADLINE = 30_000;
const CONFIG = "ProgramData/Salt Project/Salt/conf";
const OWN_FILES = {
  minion: "master: a",
  "minion.d/a.conf": "a: 1",
  "pki/minion/minion.pem": "secret",
  "gpgkeys/pubring.kbx": "keys",
  "../srv/salt/top.sls": "base: {}",
};
const platform = windows(SALT_ON_WINDOWS);

const test = base.extend<{ host: WindowsMachine }>({
  host: async ({ task }, use) => {
    const host = new WindowsMachine(platform, { run: "r1", to: NEW, deadline: DEADLINE, rollback: true, verify: "" });
    await use(host);
    if (task.result?.state === "fail") console.error(host.log);
    await host.destroy();
  },
});

function equip(
  host: WindowsMachine,
  type: InstallerType,
  fault: Fault = "none",
  source?: string,
  ...options: string[]
) {
  host.offer(type, OLD, "none", source);
  host.offer(type, NEW, fault, source);
  host.install(type, OLD, ...options);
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
    host.write({ "start-type": "delayed-auto" });
    const facts = await host.ask("inspect");
    expect(["problem", "type", "package", "offered", "daemon", "inspected"].map((key) => facts.all(key))).toEqual([
      [],
      ["exe"],
      [OLD],
      [OLD, NEW],
      [host.daemon],
      ["yes"],
    ]);
    await host.ask("start");
    await host.reaches("proving");
    expect(host.read("protected")).toBe(host.path("Program Files/belay-upgrade"));
    expect(host.read("tasks/belay-guard-r1")).toMatch(
      /<BootTrigger.*PT1M.*S-1-5-18.*IgnoreNew.*<DisallowStartIfOnBatteries>false/s,
    );
    expect((await host.ask("start", { run: "r2" })).first("phase")).toBe("refused");
    expect((await host.ask("confirm", { proven: [`1,${NEW},${NEW}`] })).first("phase")).toBe("proving");
    await host.ask("confirm", { proven: [host.daemon] });
    expect(await outcome(host)).toEqual(whole(NEW, "upgraded"));
    expect((await host.ask("start")).all("phase")).toEqual(["upgraded"]);
    expect([host.read("installs"), host.read("start-type")]).toEqual([`exe ${NEW}`, "delayed-auto"]);
  });

  test("keeps a good MSI from salt:// by its own check, though the old one deletes srv", async ({ host, expect }) => {
    equip(host, "msi");
    host.write({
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
    ["exe", "broken", `rolled-back The install left no working ${NEW}. The installer ended with status 0.`],
    ["msi", "refuses", "failed The install changed nothing. The installer ended with status 1603."],
  ] as const)("ends on the old version if the %s's fault is: %s", async ([type, fault, ending], { host, expect }) => {
    equip(host, type, fault);
    await host.ask("start");
    expect(await outcome(host)).toEqual(whole(OLD, ending));
  });

  test("goes back from an MSI that crashes, and keeps the root folder despite MINION_CONFIG", async ({
    host,
    expect,
  }) => {
    equip(host, "msi", "crash", undefined, "MINION_CONFIG=master: a");
    host.write({ [`${CONFIG}/../notes/a.txt`]: "mine" });
    await host.ask("start");
    expect(await outcome(host)).toEqual(whole(OLD, `rolled-back salt-minion does not stay up on ${NEW}.`));
    expect([host.read(`${CONFIG}/../notes/a.txt`), host.read("registry/salt/REMOVE_CONFIG")]).toEqual(["mine", "1"]);
  });

  test("carries salt-pip packages over to the new Python, in a folder of the host's choice", async ({
    host,
    expect,
  }) => {
    equip(host, "exe", "none", undefined, `/install-dir=${host.path("D/My Salt")}`);
    const pythons = { "python-3006": onedirPython(OLD_PYTHON), "python-3008": onedirPython(NEW_PYTHON) };
    host.write({ ...pythons, [`${CONFIG}/minion`]: "{}" });
    const acme = (maker: string) =>
      [OLD_PYTHON, NEW_PYTHON].map((python) => ({ name: "acme", version: "1", python, maker }));
    publishPython(host.path("public"), acme("a stranger"));
    publishPython(host.path("private"), acme("us"));
    const [open, own] = ["public", "private"].map((name) => pathToFileURL(host.path(name)).href);
    const install = ["-m", "pip", "install", "--target", host.path(`D/My Salt/extras-${OLD_PYTHON}`), "acme"];
    await thisMachine.run([pythons["python-3006"], ...install], { env: pipSettings(own) });

    Object.assign(host.env, pipSettings(open));
    expect((await host.ask("inspect")).all("problem")).toEqual([expect.stringContaining("acme 1 is not the package")]);
    Object.assign(host.env, pipSettings(open, own));
    await host.ask("start");
    await host.reaches("proving");
    expect(host.read(`D/My Salt/extras-${NEW_PYTHON}/acme/__init__.py`)).toContain("acme 1 3.14 by us");
    expect([host.read("D/My Salt/Lib/version.py"), readdirSync(host.path("Program Files"))]).toEqual([
      NEW,
      ["belay-upgrade"],
    ]);
  });

  test("answers in a remote session, and past another program's malformed entry", async ({ host, expect }) => {
    equip(host, "exe");
    const entry = String.raw`HKLM:\SOFTWARE\Microsoft\Windows\CurrentVersion\Uninstall\nbi-nb-base`;
    host.write({ "registry/netbeans/.path": entry, "registry/netbeans/NoModify": "malformed" });
    const facts = await host.askRemotely("inspect");
    expect(["problem", "package", "inspected"].map((key) => facts.all(key))).toEqual([[], [OLD], ["yes"]]);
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
    const ending = `rolled-back The --verify command ended with status 3. it's ‘né’ $(x). Its output is in ${host.path("Windows/Logs/Belay/r1.log")}.`;
    expect(await outcome(host)).toEqual(whole(OLD, ending));
    expect((await host.ask("log")).output).toContain(ending);
  });

  test("travels once over Salt, again if its copy is damaged, and runs from that copy", async ({ host, expect }) => {
    equip(host, "exe");
    host.delivery = new Delivery();
    const packageAfter = async (verb: "inspect" | "status") => (await host.ask(verb)).first("package");
    expect([await packageAfter("inspect"), await packageAfter("status")]).toEqual([OLD, OLD]);
    host.write({ "Windows/Logs/Belay/host.ps1": "Write-Output package=damaged" });
    expect([await packageAfter("status"), await packageAfter("status")]).toEqual([undefined, OLD]);
    const states = "ID: nginx`nFunction: service.running`nResult: False`nComment: It is dead`nTotal run time: 1 ms";
    await host.ask("start", { verify: `Write-Output "${states}"; sh -c 'exit 1'` });
    expect(await host.ending()).toMatch(/^rolled-back .* status 1\. nginx: It is dead\. Its output is in /);
  });

  test("goes back to one whole release after a power cut in the install", async ({ host, expect }) => {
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
