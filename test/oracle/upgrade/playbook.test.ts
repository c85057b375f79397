// Real Ansible over its local connection. A "host" is a folder, and its version a file there.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { prepare, resume } from "../../../upgrade/index.ts";
import type { Report } from "../../../upgrade/model/report.ts";
import { debianPackages } from "../../support/packages.ts";

const PLAYBOOK = `
- hosts: nodes
  serial: 1
  gather_facts: false
  tasks:
    - name: Replace it
      raw: >-
        cd {{ inventory_hostname }} && test ! -e broken && echo {{ belay_mode }} {{ belay_version }} >>hops
        && { test -e stuck || echo {{ belay_version }} >version; }
`;

let folder: string;
const surroundings = () => ({ folder, password: async () => undefined });
const write = (path: string, text: string) => writeFileSync(join(folder, path), text);
const hopsOf = (id: string) =>
  existsSync(join(folder, id, "hops")) ? readFileSync(join(folder, id, "hops"), "utf8") : "";
const endsOf = ({ hosts }: Report) => hosts.map(({ id, outcome, running }) => `${id} ${outcome} ${running}`);
const plan = (options: object) =>
  prepare({ target: "nodes", connection: "nodes", playbook: "up.yml", to: "3.3.1.28", ...options }, surroundings());

function addHosts(versions: Record<string, string>, more = "") {
  const lines = Object.entries(versions).map(([id, version]) => {
    mkdirSync(join(folder, id));
    write(`${id}/version`, version);
    return `${id} ansible_connection=local`;
  });
  write("hosts.ini", `[nodes]\n${lines.join("\n")}\n${more}`);
}

beforeAll(() => debianPackages("ansible-core"));

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "belay test "));
  vi.stubEnv("XDG_STATE_HOME", join(folder, "state"));
  vi.stubEnv("LC_ALL", "C.UTF-8");
  cpSync(join(import.meta.dirname, "../../../examples/openshift/gates.yaml"), join(folder, "gates.yaml"));
  const versionCommand = `echo "it's {{ v"; cat '${folder}'/"$BELAY_HOST"/version`;
  const nodes = { via: "ansible", inventory: "hosts.ini", become: false, versionCommand };
  write("belay.yaml", JSON.stringify({ gates: ["gates.yaml"], connections: { nodes } }));
  write("up.yml", PLAYBOOK.replace("cd ", "cd '{{ playbook_dir }}'/"));
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

test("plans each host's route, and says why it leaves a host out", async () => {
  const versions = {
    old: "3.2.1.9",
    done: "3.3.1.28",
    ancient: "3.1.1.6",
    newer: "3.4.1.27",
    mute: "none",
    twin: "3.3.0",
  };
  addHosts(versions, "[twin]\nold\n[others]\nidle ansible_connection=local\n");
  const { hosts } = (await plan({ target: [...Object.keys(versions), "idle", "all"] })).plan;
  expect(hosts.map(({ id, outcome, reason, route }) => [id, outcome, reason ?? route])).toEqual([
    ["all", "offline", "The inventory has no host of this name."],
    ["ancient", "blocked", expect.stringContaining("No safe route")],
    ["done", "current", undefined],
    ["idle", "blocked", "No play of the playbook names it."],
    ["mute", "blocked", expect.stringContaining("printed no version")],
    ["newer", "blocked", expect.stringContaining("--allow-downgrade")],
    [
      "old",
      "planned",
      [expect.objectContaining({ to: "3.2.1.31", mode: "in-place" }), { to: "3.3.1.28", mode: "normal" }],
    ],
    ["twin", "offline", expect.stringContaining("a group of the same name")],
  ]);
  expect(hopsOf("old")).toBe("");
});

test("an in-place hop that doesn't hold is never followed by a drain, and a halted run can go on", async () => {
  addHosts({ a: "3.2.1.29", b: "3.2.1.29", c: "3.2.1.29", d: "3.2.1.29" });
  write("b/stuck", "");
  write("c/broken", "");
  const halted = await (await plan({ canary: 0, deadline: 1 })).start().report;
  expect(endsOf(halted)).toEqual([
    "a not-started 3.2.1.31",
    "b failed 3.2.1.29",
    "c failed 3.2.1.29",
    "d not-started 3.2.1.29",
  ]);
  expect(halted.hosts[1].reason).toContain("The playbook ended well, but it runs 3.2.1.29.");
  expect(halted.hosts[2].reason).toContain('The task "Replace it" failed');

  const report = await (await resume(undefined, surroundings(), { maxFailures: "2" })).report;
  expect(endsOf(report)).toEqual([
    "a upgraded 3.3.1.28",
    "b failed 3.2.1.29",
    "c failed 3.2.1.29",
    "d upgraded 3.3.1.28",
  ]);
  const whole = "in-place 3.2.1.31\nnormal 3.3.1.28\n";
  expect(["a", "b", "c", "d"].map(hopsOf)).toEqual([whole, "in-place 3.2.1.31\n", "", whole]);
});

test("says what Ansible has against an inventory", async () => {
  await expect(plan({})).rejects.toThrow(/Ansible stopped: .*hosts\.ini/);
});
