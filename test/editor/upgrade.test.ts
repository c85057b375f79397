import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { type Lab, startLab } from "../lab/lab.ts";
import { configureAnsible } from "../lab/upgrade/ansible/inventory.ts";
import { ORCHESTRATION } from "../protocol/samples.ts";
import { BELAY_VSIX, OTHER_VSIX, startEditor } from "./code-server.ts";
import { TREE } from "./tree.ts";
import { SOON, workbench } from "./workbench.ts";

let lab: Lab;
let editor: Awaited<ReturnType<typeof startEditor>>;
let user: ReturnType<typeof workbench>;

const button = (name: string) => user.view().getByRole("button", { name, exact: true });
const stateOf = (host: string) => user.view().locator("tr", { hasText: host }).locator("td.state").innerText();
const reaches = (host: string, state: RegExp) => expect.poll(() => stateOf(host), SOON).toMatch(state);

async function startFleet() {
  lab = await startLab({ master: { files: { "/srv/salt/orch/ping.sls": ORCHESTRATION } } });
  await Promise.all(
    ["web1", "web2", "web3"].map((name) => lab.addHost(name, { version: "3006.25", pin: false, ssh: name === "web3" })),
  );
}

async function startUser() {
  editor = await startEditor({ files: TREE, extensions: [BELAY_VSIX, OTHER_VSIX] });
  user = workbench(editor.page);
  await editor.open();
  await user.hideSideBar();
}

async function chooseWebHosts() {
  await user.type("Which hosts?", "web*");
  await user.pick("What should run?", "Upgrade to a version");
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

test("with nothing set up, Run Upgrade adds a connection, and a wrong password gets one sentence", async () => {
  const { url, caFile } = lab.api;
  await user.command("Belay: Run Upgrade");
  await user.pick("Add a connection", "salt-api");
  await user.type("The URL", url);
  await user.type("The user", "deploy");
  await user.type("authentication module", "pam");
  await user.type("authority", caFile);
  await user.type("A name for it", "prod");
  await chooseWebHosts();
  await user.type("Password of deploy", "wrong");
  // Belay gives a login only seconds, which a busy machine can miss. The password is then kept, and tried again.
  const failure = () =>
    user
      .notification(/refused|gave no answer/)
      .first()
      .innerText();
  for (let retries = 3; retries > 0 && (await failure()).includes("gave no answer"); retries--) {
    await user.command("Notifications: Clear All Notifications");
    await user.command("Belay: Run Upgrade");
    await user.pick("Which master?", "prod");
    await chooseWebHosts();
  }
  expect(await failure()).toContain("refused the password of deploy");
  expect(parse(readFileSync(join(editor.folder, "belay.yaml"), "utf8"))).toEqual({
    connections: { prod: { via: "api", url, user: "deploy", eauth: "pam", caFile } },
  });
  await user.command("Notifications: Clear All Notifications");
});

test("it offers the hosts' versions, and shows a plan that changes nothing", async () => {
  await user.command("Belay: Run Upgrade");
  await user.pick("Which master?", "prod");
  await chooseWebHosts();
  await user.type("Password of deploy", lab.api.password);
  await user.prompt("Which version?");
  await lab.host("web3").run("systemctl stop salt-minion");
  await user.pick("Which version?", /3008\.4.*offered to 3 hosts/);
  await button("Upgrade 2 hosts").waitFor();
  expect([await stateOf("web1"), await stateOf("web3")]).toEqual(["planned", "offline"]);
  await user.screenshot("plan");
  expect(await lab.host("web1").installed("salt-minion")).toBe("3006.25");
});

test("Stop lets the canary finish, and starts no other host", async () => {
  await button("Upgrade 2 hosts").click();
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

test("the lens runs an orchestration against a target", async () => {
  await user.command("View: Close All Editor Groups");
  await user.openFile("salt/orch/ping.sls");
  await editor.page.getByText("Run orch.ping on a target").click();
  await user.pick("Which master?", "prod");
  await user.type("Which hosts?", "web1");
  await user.type("Which version?", "");
  await button("Run on 1 host").click();
  await reaches("ping-them", /^ok$/);
  expect(await user.view().locator("#steps tbody tr").count()).toBe(1);
  await user.screenshot("orchestration");
});
