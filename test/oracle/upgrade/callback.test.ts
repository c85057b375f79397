import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import callback from "../../../upgrade/ansible/callback.py";
import { run } from "../../support/cache.ts";
import { debianPackages } from "../../support/packages.ts";

// The playbook's tests meet the old names, in Debian's Ansible.
test("the callback reads a result that has only the names of ansible-core 2.19", () => {
  debianPackages("ansible-core");
  const folder = mkdtempSync(join(tmpdir(), "belay-callback-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const input = `${callback}
from types import SimpleNamespace as Fields
named = lambda name: Fields(get_name=lambda: name)
CallbackModule().v2_runner_on_failed(Fields(host=named("web1"), task=named("Ask"), result={"msg": "No."}))`;
  const results = join(folder, "results");
  const env = { ...process.env, LC_ALL: "C.UTF-8", ANSIBLE_HOME: folder, BELAY_RESULTS: results };
  run("/usr/bin/python3", ["-"], { input, env });
  expect(JSON.parse(readFileSync(results, "utf8"))).toMatchObject({
    host: "web1",
    task: "Ask",
    state: "failed",
    msg: "No.",
  });
});
