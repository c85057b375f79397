import { test } from "vitest";
import { checkRule } from "../../support/check.ts";
import { FIX_SAMPLES } from "./fix-samples.ts";
import { play, ruleNamed } from "./play.ts";

test.each(Object.entries(FIX_SAMPLES))("%s", (_, [rule, source, fixed]) => {
  checkRule(ruleNamed(rule), { source, fixed });
});

test("Windows gets its own module", () => {
  checkRule(ruleNamed("reboot-in-run"), {
    source: play("- ansible.windows.win_shell: Restart-Computer -Force  # error: win_reboot"),
    fixed: play("- ansible.windows.win_reboot:"),
  });
});

test("serial goes into each play that uses a draining role", () => {
  const uses = (hosts, more = "") => `- hosts: ${hosts}\n${more}  roles: [empty]\n`;
  checkRule(ruleNamed("drain-without-serial"), {
    files: {
      "a.yml": uses("blue"),
      "b.yml": uses("green"),
      "roles/empty/tasks/main.yml": "- kubernetes.core.k8s_drain: name={{ inventory_hostname }}  # error:",
    },
    fixed: { "a.yml": uses("blue", "  serial: 1\n"), "b.yml": uses("green", "  serial: 1\n") },
  });
});
