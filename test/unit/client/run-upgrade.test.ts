import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import { afterAll, afterEach, beforeEach, expect, test, vi } from "vitest";
import { NEW, PASSWORD, standInApi } from "../../cli/upgrade/stand-in.ts";
import { box, Panel, screen, vscode } from "./fake-editor.ts";

// Test files share their modules, and others have stand-ins of their own.
vi.resetModules();
afterAll(() => void vi.resetModules());
vi.doMock("vscode", () => vscode);
vi.doMock("../../../client/views/panel.ts", () => ({ Panel }));
vi.doMock("../../../client/upgrade/connection-file.ts", () => ({
  settingsFileOf: () => ({ uri: { fsPath: join(folder, "belay.yaml") } }),
  saveConnection: async (_, name, connection) => connect({ [name]: connection }),
}));
const { Interview } = await import("../../../client/upgrade/interview.ts");
const { Passwords } = await import("../../../client/upgrade/passwords.ts");
const { UpgradeQuestions } = await import("../../../client/upgrade/questions.ts");
const { rowOf } = await import("../../../client/upgrade/run-list.ts");
const { RunView } = await import("../../../client/upgrade/run-view.ts");
const { listRuns, resume } = await import("../../../upgrade/index.ts");

const desk = { changed() {} };
const offers = { facts: [`offered=${NEW}`, "offered=3008.9"] };
let folder: string;
let hosts: Map<string, object>;
let api: Awaited<ReturnType<typeof standInApi>>;
let stored: Map<string, string>;
let place: object;

const connect = (connections) => writeFileSync(join(folder, "belay.yaml"), JSON.stringify({ connections }));

beforeEach(async () => {
  folder = mkdtempSync(join(tmpdir(), "belay-client-"));
  vi.stubEnv("XDG_STATE_HOME", folder);
  vi.stubEnv("HOME", folder);
  vi.stubEnv("BELAY_PASSWORD", "");
  hosts = new Map(["web1", "web2"].map((id) => [id, { ...offers, starts: 0 }]));
  api = await standInApi(hosts);
  connect({ prod: { via: "api", url: api.url, user: "deploy" } });
  stored = new Map([[JSON.stringify(["password", api.url, "deploy"]), PASSWORD]]);
  const secrets = {
    get: async (key) => stored.get(key),
    store: async (key, value) => stored.set(key, value),
    delete: async (key) => stored.delete(key),
  };
  const kept = new Map();
  const workspaceState = { get: (key, unset) => kept.get(key) ?? unset, update: (key, value) => kept.set(key, value) };
  place = { folder, context: { workspaceState }, passwords: new Passwords(secrets) };
  Object.assign(screen, { box: undefined, panels: [], messages: [], asked: [] });
});

afterEach(() => {
  for (const panel of screen.panels) panel.close();
  api.close();
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

const interview = () =>
  new Interview(
    new UpgradeQuestions(place, { known: async () => [], plan: (asked) => RunView.plan(desk, place, asked) }),
  );

async function chooseHosts() {
  (await box("Which master?")).enter();
  (await box("Which hosts?")).type("web*").enter();
  (await box("What should run?")).enter();
}

async function planned(options = {}) {
  await RunView.plan(desk, place, { connection: "prod", target: "web*", to: NEW, ...options });
  return screen.panels.at(-1);
}

const broken = () => Promise.reject(new Error("The keyring is locked."));

test.each([
  ["works", undefined],
  ["throws", { get: broken, store: broken, delete: broken }],
  ["keeps nothing", { get: async () => undefined, store: async () => {}, delete: async () => {} }],
  ["can't forget an old one", { get: async () => "old", store: broken, delete: broken }],
])("a mistyped password is all that is asked again, with a secret store that %s", async (_, secrets) => {
  stored.clear();
  if (secrets) place.passwords = new Passwords(secrets);
  const run = interview().run();
  await chooseHosts();
  (await box("Password")).type("wrong").enter();
  const again = await box("Password");
  expect(again.validationMessage).toContain("refused the password of deploy");
  again.type(PASSWORD).enter();
  (await box("Which version?")).enter(NEW);
  await run;
  expect(screen.asked.slice(3)).toEqual(["Password", "Password", "Which version?"]);
  await screen.panels[0].shows("Upgrade 2 hosts");
  expect([...stored.values()]).toEqual(secrets ? [] : [PASSWORD]);
});

test("a refused password from the environment is not tried twice", async () => {
  vi.stubEnv("BELAY_PASSWORD", "wrong");
  await expect(planned()).rejects.toThrow("refused the password");
  expect([api.requests.length, stored.size]).toEqual([1, 1]);
});

test("a target that matches nothing is asked again, and is offered the next time", async () => {
  const all = new Map(hosts);
  hosts.clear();
  const run = interview().run();
  await chooseHosts();
  const again = await box("Which hosts?");
  expect([again.value, again.prompt]).toEqual(["web*", expect.stringContaining('No minion matches "web*"')]);
  for (const [id, host] of all) hosts.set(id, host);
  again.type("web[12]").enter("pcre");
  (await box("Which version?")).enter(NEW);
  await run;

  void interview().run();
  (await box("Which master?")).enter();
  const next = await box("Which hosts?");
  expect([next.value, next.activeItems[0].label]).toEqual(["web[12]", "pcre"]);
});

test("Back offers the earlier answer, and after Escape the command goes on where it was", async () => {
  const asking = interview();
  const run = asking.run();
  await chooseHosts();
  (await box("Which version?")).back();
  (await box("What should run?")).back();
  expect((await box("Which hosts?")).value).toBe("web*");
  screen.box.enter();
  (await box("What should run?")).escape();
  await expect(run).rejects.toBeInstanceOf(vscode.CancellationError);
  const second = asking.run();
  (await box("What should run? (prod · web*)")).enter();
  (await box("Which version?")).enter(NEW);
  await second;
});

test("a new connection's address is asked again when it is down, and its CA file is checked as it is typed", async () => {
  connect({});
  writeFileSync(join(folder, "ca.pem"), rootCertificates[0]);
  const down = await standInApi(hosts);
  down.close();
  const run = interview().run();
  (await box("Add a connection")).enter("salt-api");
  for (const text of [down.url.replace("http", "https"), "deploy", "pam"]) (await box("Add")).type(text).enter();
  const authority = await box("Add");
  expect(
    ["~/ca", "~", "belay.yaml", "ca.pem", "~/ca.pem"].map((text) => authority.type(text).validationMessage),
  ).toEqual([
    `Can't read ${folder}/ca: no such file or directory.`,
    `${folder} is not a file.`,
    expect.stringContaining("holds no certificate"),
    undefined,
    undefined,
  ]);
  authority.enter();
  (await box("Add")).enter();
  (await box("Which hosts?")).type("web*").enter();
  (await box("What should run?")).enter();
  (await box("Password")).type(PASSWORD).enter();
  const url = await box("Add");
  expect(url.validationMessage).toMatch(/^Can't reach salt-api/);
  url.type(api.url).enter();
  (await box("Which version?")).enter(NEW);
  await run;
});

test("a version above the master's leads to Include master, and then to the target", async () => {
  void interview().run();
  await chooseHosts();
  (await box("Which version?")).enter("3008.9");
  const options = await box("Options");
  expect([options.activeItems[0].label, options.prompt]).toEqual([
    "Include master",
    expect.stringContaining('turn on "Include master"'),
  ]);
  options.enter();
  (await box("Options")).enter("Plan");
  expect((await box("Which hosts?")).prompt).toContain("target its host too");
});

test("a plan can't be started while its options are changed, or after, and the new plan shows them", async () => {
  const panel = await planned();
  const changing = panel.actions.options();
  await panel.actions.start();
  (await box("Options")).enter("Verify");
  (await box("Verify")).type("curl -f localhost").enter();
  (await box("Options")).enter("Batch");
  (await box("Batch")).escape();
  (await box("Options")).escape();
  await changing.catch(() => {});
  await panel.actions.start();
  await panel.shows("made before you set Verify: curl -f localhost");

  const replanning = panel.actions.replan();
  await panel.actions.start();
  await replanning;
  await panel.shows("<dd>curl -f localhost</dd>");
  expect([listRuns(), screen.panels.length]).toEqual([[], 1]);
});

test("an option that is refused is asked for again, with the others kept", async () => {
  const panel = await planned();
  const changing = panel.actions.options();
  for (const [label, text] of [
    ["Pause", "7"],
    ["Batch", "0"],
  ]) {
    (await box("Options")).enter(label);
    (await box(label)).type(text).enter();
  }
  (await box("Options")).enter("Plan");
  const again = await box("Options");
  expect(again.prompt).toBe('"Batch" must be at least 1.');
  again.enter();
  (await box("Batch")).type("2").enter();
  (await box("Options")).enter("Plan");
  await changing;
  await panel.shows("<dd>7 s</dd>");
  await panel.shows("<dt>Batch</dt> <dd>2</dd>");
});

test("after a failed canary, Retry is the one action, takes in the hosts that never started, and plans once", async () => {
  Object.assign(hosts.get("web1"), { ends: "rolled-back", reason: "The --verify command ended with status 1." });
  const panel = await planned();
  await panel.actions.start();
  await panel.shows("Retry 2 hosts…");
  expect(panel.markup).not.toMatch(/data-action="resume"|--verify/);
  expect(rowOf(listRuns()[0]).description).toBe("halted: 1 not-started, 1 rolled-back");

  await Promise.all([panel.actions.retry(), panel.actions.retry()]);
  await panel.actions.retry();
  expect(screen.panels.length).toBe(2);
  await screen.panels[1].shows("Upgrade web1, web2 to");
});

test("an open view follows a stopped run that a terminal finishes", async () => {
  hosts.delete("web2");
  const panel = await planned();
  const running = panel.actions.start();
  // Before the first wave.
  for (let turns = 0; turns < 10; turns++) await Promise.resolve();
  panel.actions.stop();
  await running;
  await panel.shows("Resume");
  await (await resume(undefined, { folder, password: async () => PASSWORD })).report;
  await panel.shows("Finished: 1 upgraded.");
});
