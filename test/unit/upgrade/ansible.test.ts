import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { complaintIn } from "../../../upgrade/ansible/command.ts";
import { faultOf } from "../../../upgrade/ansible/job.ts";
import { versionIn } from "../../../upgrade/ansible/playbook/versions.ts";
import { prepare, prepareRescue } from "../../../upgrade/index.ts";
import { RunStore } from "../../../upgrade/journal/store.ts";
import type { Plan } from "../../../upgrade/model/plan.ts";

test.each([
  ["3.2.1.29", "3.2.1.29"],
  ["3004\n", "3004"],
  ["openshift v3.2.1.29-1-gabc\nkubernetes v1.2.0", "3.2.1.29"],
  ["etcd 2 nodes, version=3.10", "3.10"],
  ['{"version": "1:3006.10-0.el9"}', "3006.10"],
  ["nginx version: nginx/1.22.1", "1.22.1"],
  ["exit 1: no such file app.conf", undefined],
  ["", undefined],
])("finds the version in %j", (output, version) => {
  expect(versionIn(output)).toBe(version);
});

test.each([
  ["[WARNING]: a\nERROR! No inventory was parsed,\nplease check.\n", "No inventory was parsed, please check."],
  [
    "ERROR! conflicting action\n\nThe error appears to be in '/a/b.yml': line 3, column 7",
    "conflicting action (/a/b.yml:3)",
  ],
  ["[ERROR]: conflicting action\n\nOrigin: /a/b.yml:3:7\n", "conflicting action (/a/b.yml:3)"],
  ["Traceback\nImportError: jinja2\n", "ImportError: jinja2"],
])("finds Ansible's complaint in %j", (output, complaint) => {
  expect(complaintIn(output)).toBe(complaint);
});

test("takes a command's own last words for its fault, not ssh's", () => {
  const task = { host: "a", task: "t", state: "failed", msg: "non-zero return code" } as const;
  const stderr = "Shared connection to a closed.\r\n";
  expect(faultOf({ ...task, stderr, stdout: "sudo: not found\r\n" })).toBe("sudo: not found");
  expect(faultOf({ ...task, stderr, msg: "Missing sudo password" })).toBe("Missing sudo password");
  expect(faultOf({ ...task, stderr, state: "ok", stdout: "phase=" })).toBe("");
});

describe("before Ansible is started", () => {
  let folder: string;
  const surroundings = () => ({ folder, password: async () => undefined });
  const connect = (connections: object) => writeFileSync(join(folder, "belay.yaml"), JSON.stringify({ connections }));

  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), "belay-test-"));
    vi.stubEnv("XDG_STATE_HOME", folder);
    connect({ master: { via: "local" }, nodes: { via: "ansible" } });
  });

  afterEach(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });

  function journal(request: object = {}) {
    const run = "20260101-000000-abcdef";
    const outcomes = ["upgraded", "offline", "blocked", "lost", "rolled-back"];
    const hosts = outcomes.map((outcome) => ({ id: `was-${outcome}`, outcome }));
    const plan = { run, request, connection: { via: "local", name: "master" }, hosts, waves: [] };
    new RunStore().create(plan as unknown as Plan, 0).close();
    return run;
  }

  test.each([
    [{ connection: "master", agent: "puppet" }, "--agent puppet goes over Ansible"],
    [{ playbook: "a.yml" }, "--playbook goes over Ansible"],
    [{ connection: "nodes", playbook: "a.yml" }, 'give the connection a "versionCommand"'],
    [{ connection: "nodes", playbook: "a.yml", agent: "puppet" }, "neither --orchestration nor --agent"],
    [{ connection: "nodes", orchestration: "a" }, "runs on a Salt master"],
    [{ connection: "nodes", targetType: "grain" }, "Ansible has no grain targets"],
    [{ connection: "nodes", targetType: "pcre", target: "web(" }, "not a regular expression"],
  ] as const)("an upgrade with %j is refused", async (options, message) => {
    await expect(prepare({ target: "web", to: "8.1", ...options }, surroundings())).rejects.toThrow(message);
  });

  test("a rescue takes the latest run's offline and lost hosts, its agent, and the only ansible connection", () => {
    const resumable = journal({ agent: "puppet" });
    expect(prepareRescue({}, surroundings())).toMatchObject({
      hosts: ["was-offline", "was-lost"],
      connection: { name: "nodes" },
      agent: "puppet",
      resumable,
    });
    expect(prepareRescue({ hosts: ["web1"] }, surroundings())).toMatchObject({ agent: "salt", resumable: undefined });
  });

  test("a rescue doesn't guess", () => {
    expect(() => prepareRescue({}, surroundings())).toThrow("There is no run to go by");
    journal({ playbook: "/a.yml" });
    expect(() => prepareRescue({}, surroundings())).toThrow("say with --agent what to start");
    const hosts = ["web1"];
    expect(() => prepareRescue({ hosts, connection: "master" }, surroundings())).toThrow("goes over Ansible");
    connect({ a: { via: "ansible" }, b: { via: "ansible" } });
    expect(() => prepareRescue({ hosts }, surroundings())).toThrow("choose with --connection");
  });
});
