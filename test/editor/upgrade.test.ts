import { appendFileSync, copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { type Lab, startLab } from "../lab/lab.ts";
import { configureAnsible } from "../lab/upgrade/ansible/inventory.ts";
import { BELAY_VSIX, OTHER_VSIX, startEditor } from "./code-server.ts";
import { TREE } from "./tree.ts";
import { SOON, workbench } from "./workbench.ts";

/** The master's copy of the tree's orch/ping.sls, which differs. Its first step waits for a file. */
const MASTERS_PING = `
hold: {salt.function: [name: cmd.run, tgt: web1, arg: ["until [ -e /run/go ]; do sleep 0.2; done"], timeout: 600]}
mark: {salt.function: [name: cmd.run, tgt: web1, arg: [touch /run/marked]]}
`;

/** It has a typo for web2. */
const SETTINGS = `
/etc/salt/minion.d/zz.conf:
  file.managed:
    - contents: "log_level: {{ '[info' if grains.id == 'web2' else 'info' }}"
`;

let lab: Lab;
let editor: Awaited<ReturnType<typeof startEditor>>;
let user: ReturnType<typeof workbench>;

const button = (name: string) => user.view().getByRole("button", { name, exact: true });
const stateOf = (host: string) =>
  user
    .view()
    .locator("tr", { has: user.view().locator("td.name", { hasText: host }) })
    .locator("td.state")
    .innerText();
const reaches = (host: string, state: RegExp) => expect.poll(() => stateOf(host), SOON).toMatch(state);

async function startFleet() {
  lab = await startLab({
    master: { files: { "/srv/salt/orch/ping.sls": MASTERS_PING, "/srv/salt/settings.sls": SETTINGS } },
  });
  await Promise.all(
    ["web1", "web2", "web3"].map((name) =>
      lab.addHost(name, { version: "3006.25", pin: name === "web2" && "3006.*", ssh: name === "web3" }),
    ),
  );
}

async function startUser() {
  editor = await startEditor({ files: TREE, extensions: [BELAY_VSIX, OTHER_VSIX] });
  user = workbench(editor.page);
  await editor.open();
  await user.hideSideBar();
}

const questionBox = () => editor.page.locator(".quick-input-widget");

/** Waits for a question, types over whatever it offers key by key, and presses Enter. */
async function answer(words: string, text?: string) {
  await user.prompt(words);
  if (text !== undefined) {
    await editor.page.keyboard.press("Control+a");
    await editor.page.keyboard.type(text);
  }
  await editor.page.keyboard.press("Enter");
}

// The lab first: building its images blocks this process, for longer than the browser would wait.
beforeAll(() => startFleet().then(startUser));
afterEach(({ task }) => task.result?.state === "fail" && user.keepFailure(task.id));
afterAll(() => Promise.all([editor?.close(), lab?.stop()]));

test("beside another Salt extension, a squiggle appears and its quick fix applies", async () => {
  const { page, folder } = editor;
  await user.openFile("salt/minion.sls");
  await user.clickSquiggle();
  await user.hover();
  await user.screenshot("squiggle", 440);
  await user.openQuickFixes();
  await user.screenshot("quick-fix");
  await page.keyboard.press("Enter");
  await page.locator(".squiggly-error").first().waitFor({ state: "detached" });
  await page.keyboard.press("Control+s");
  await expect.poll(() => readFileSync(join(folder, "salt/minion.sls"), "utf8"), SOON).toContain("order: last");
});

test("with nothing set up, Run Upgrade adds a connection, and checks its CA file as it is typed", async () => {
  const { url, caFile } = lab.api;
  copyFileSync(caFile, join(editor.folder, "../ca.pem"));
  await user.command("Belay: Run Upgrade");
  await answer("salt-api");
  await answer("The URL", url);
  await answer("The user", "deploy");
  await answer("authentication module");
  await answer("authority", "~/ca.p");
  await user.prompt("ca.p: no such file");
  await editor.page.keyboard.type("em");
  await answer("authority");
  await answer("A name for it");
  await user.prompt("Which hosts?");
  expect(parse(readFileSync(join(editor.folder, "belay.yaml"), "utf8"))).toEqual({
    connections: { prod: { via: "api", url, user: "deploy", eauth: "pam", caFile: "~/ca.pem" } },
  });
});

test("Escape, a mistyped password and a target that matches nothing each cost one answer", async () => {
  await answer("Which hosts?", "wbe*");
  await user.prompt("What should run?");
  await editor.page.keyboard.press("Escape");
  await user.command("Belay: Run Upgrade");
  await answer("What should run? (prod · wbe*)");
  await answer("Password of deploy", "wrong");
  await user.prompt("refused the password of deploy");
  await user.screenshot("password", 200);
  await answer("refused the password of deploy", lab.api.password);
  await user.prompt('No minion matches "wbe*"');
  await user.screenshot("no-match", 300);
  await answer("Which hosts?", "web*");
  await user.prompt("Which version?");
  await questionBox().locator(".codicon-quick-input-back").click();
  await answer("What should run?");
});

test("it offers the hosts' versions, and shows a plan that changes nothing", async () => {
  await user.prompt("Which version?");
  await lab.host("web3").run("systemctl stop salt-minion");
  await user.pick("Which version?", /3008\.4.*offered to 3 hosts/);
  await button("Upgrade 1 host").waitFor();
  expect(await Promise.all(["web1", "web2", "web3"].map(stateOf))).toEqual(["planned", "blocked", "offline"]);
  expect(await user.view().locator("main").innerText()).not.toMatch(/ --[a-z]/);
  await user.screenshot("pin");
  expect(await lab.host("web1").installed("salt-minion")).toBe("3006.25");
});

test("the button for a pin plans again, and the old plan can't be started meanwhile", async () => {
  await button("Plan with the pin moved on 1 host").click();
  // Planning waits for the offline host, so there is time to look.
  await user.view().getByText("made before you set Move pin: on").waitFor();
  expect(await button("Upgrade 1 host").count()).toBe(0);
  await button("Upgrade 2 hosts").waitFor();
  expect(await user.view().locator("main").innerText()).toMatch(/Move pin on.*web2: The pin moves.*3006.*3008/s);
  await user.screenshot("plan");
});

test("Stop lets the canary finish, and starts no other host", async () => {
  // Stop takes this button's place, and must not get the second click.
  await button("Upgrade 2 hosts").dblclick({ delay: 150 });
  await reaches("web1", /ordered|ing$/);
  await button("Stop").click();
  await button("Resume").waitFor();
  expect([await stateOf("web1"), await stateOf("web2")]).toEqual(["upgraded", "not-started"]);
  await user.command("Notifications: Clear All Notifications");
});

test("a resumed run survives a closed window, and ends with each host's true outcome", async () => {
  await button("Resume").click();
  await reaches("web2", /ing$/);
  await user.screenshot("upgrade", 500);
  await editor.open();
  await user.notification("was interrupted").getByRole("button", { name: "Resume" }).click();
  await user.notification("2 upgraded, 1 offline").waitFor();
  await user.view().getByText("Finished: 2 upgraded, 1 offline.").waitFor();
  await user.screenshot("report");
  expect(await lab.salt("web[12]", "test.version")).toEqual({ web1: "3008.4", web2: "3008.4" });
  expect(await lab.host("web3").installed("salt-minion")).toBe("3006.25");

  await button("Log of web1").click();
  await editor.page.locator('.monaco-editor[data-uri^="belay-log"]').getByText("3008.4").first().waitFor();
  const details = await user.view().locator("#others td.details").boundingBox();
  expect([details.width > 300, details.height < 50]).toEqual([true, true]);
  await user.screenshot("log");
});

test("Rescue says what it lacks, asks once, and brings the offline minion back over Ansible", async () => {
  await user.command("View: Close Editor");
  await user.command("Notifications: Clear All Notifications");
  await button("Rescue 1 host…").click();
  await user.notification("needs a connection in belay.yaml").waitFor();
  await user.command("Notifications: Clear All Notifications");

  appendFileSync(join(editor.folder, "belay.yaml"), "  nodes: {via: ansible, inventory: hosts.ini}\n");
  writeFileSync(join(editor.folder, "hosts.ini"), "web3\n");
  configureAnsible(lab, editor.folder);
  await button("Rescue 1 host…").click();
  await editor.page.getByRole("dialog").getByRole("button", { name: "Rescue" }).click();
  await user.notification(/Rescued \d of 1 host/).waitFor();
  expect(await user.view().locator("#rescue tbody tr").innerText()).toMatch(/web3\s+3006.25\s+rescued/);
  await user.screenshot("rescue");
  expect(await button("Rescue 1 host…").count()).toBe(0);
  expect(await lab.answers("web3", 120)).toBe(true);
});

test("the lens says that the master's copy differs, and Stop keeps the next step from running", async () => {
  const web1 = lab.host("web1");
  await user.command("View: Close All Editor Groups");
  await user.openFile("salt/orch/ping.sls");
  await editor.page.getByText("Run orch.ping on a target").click();
  await answer("Which master?");
  await user.prompt("Which hosts?");
  expect(await questionBox().locator("input[type=text]").inputValue()).toBe("web*");
  await answer("Which hosts?", "web1");
  await answer("Which version?");
  await user.view().getByText("ping.sls differs from the master's copy").waitFor();
  await user.screenshot("orchestration-plan");
  await button("Run on 1 host").click();
  await expect.poll(() => web1.succeeds("pgrep -f '[/]run/go'"), SOON).toBe(true);
  await button("Stop").click();
  await user.view().getByText("will start no further step").waitFor();
  await web1.run("touch /run/go");
  await button("Stop waiting").click();
  await button("Retry 1 host…").waitFor();
  expect([await stateOf("web1"), await web1.succeeds("test -e /run/marked")]).toEqual(["current", false]);
});

test("a run is found by its outcome, has kept its steps, and is planned once on a double click", async () => {
  await user.command("View: Close All Editor Groups");
  await user.command("Belay: Show Runs");
  await user.prompt("Runs");
  await editor.page.keyboard.type("2 upgraded");
  await expect
    .poll(() => questionBox().locator(".monaco-list-row").allInnerTexts(), SOON)
    .toEqual([expect.stringContaining("Upgrade web*")]);
  await answer("Runs", "halted");
  await reaches("mark", /^not-run$/);
  expect(await stateOf("hold")).toBe("ok");
  await user.screenshot("orchestration");
  await button("Retry 1 host…").dblclick();
  await button("Run on 1 host").waitFor();
  expect(await editor.page.getByRole("tab", { name: "Run orch.ping" }).count()).toBe(2);
});

test("Restart Minions applies an SLS, and the host with a typo undoes it", async () => {
  await user.command("View: Close All Editor Groups");
  await user.command("Belay: Restart Minions");
  await answer("Which master?");
  await answer("Which hosts?", "web[12]");
  await user.prompt("Change anything first?");
  await user.screenshot("restart-question", 260);
  await user.pick("Change anything first?", /Apply an SLS first/);
  await answer("Which SLS?", "settings");
  await button("Restart 2 hosts").waitFor();
  await user.screenshot("restart-plan");
  await button("Restart 2 hosts").click();
  await user.notification("1 restarted, 1 rolled-back").waitFor();
  await button("Retry 1 host…").waitFor();
  await user.screenshot("restart-report");
  expect(await user.view().locator("main").innerText()).toMatch(/web2.*rolled-back.*settings don't load/s);
  const files = ["web1", "web2"].map((name) => lab.host(name).read("/etc/salt/minion.d/zz.conf"));
  expect(await Promise.all(files)).toEqual(["log_level: info\n", undefined]);
});

test("Reboot Hosts takes the host that asks for it, and says that it can't be undone", async () => {
  const web2 = lab.host("web2");
  await web2.write("/run/reboot-required", "");
  await user.command("Notifications: Clear All Notifications");
  await user.command("View: Close All Editor Groups");
  await user.command("Belay: Reboot Hosts");
  await answer("Which master?");
  await answer("Which hosts?");
  await answer("Which of them should reboot?");
  await user.view().getByText("A reboot can't be undone").waitFor();
  await user.screenshot("reboot-plan");
  await button("Reboot 1 host").click();
  await user.notification("1 rebooted, 1 current").waitFor();
  await user.view().getByText("Finished: 1 rebooted, 1 current.").waitFor();
  await user.screenshot("reboot-report");
  expect(await web2.read("/run/reboot-required")).toBeUndefined();
});
