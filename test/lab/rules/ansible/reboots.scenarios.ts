import assert from "node:assert/strict";
import type { Scenario, Trial } from "../harness/scenario.ts";
import { assertFinished, assertHostLost, bootOf, play, site, VERSION } from "./controller.ts";

const noteBoot = (module = "shell", seconds = 10) =>
  `${module}: sleep ${seconds}; cat /proc/sys/kernel/random/boot_id >/var/tmp/finished-on`;
const asyncReboot = (seconds: number) => `shell: sleep ${seconds} && shutdown -r now\n async: 120\n poll: 0`;

const losesHost = {
  version: VERSION,
  async bad(trial: Trial) {
    const outcome = await play(trial);
    assertHostLost(outcome);
    assert.equal(await outcome.target.read("/var/tmp/finished-on"), undefined);
    return "The host was reported unreachable, and the play's last task never finished.";
  },
  async fixed(trial: Trial) {
    const outcome = await play(trial);
    assertFinished(outcome);
    const boot = await bootOf(outcome.target);
    assert.notEqual(boot, outcome.firstBoot);
    assert.equal(await outcome.target.run("cat /var/tmp/finished-on"), boot);
    return "The play waited, and finished on the new boot.";
  },
};

export const scenarios: Scenario[] = [
  {
    ...losesHost,
    rule: "ansible/reboot-in-run",
    name: "`shutdown -r now` through `shell`",
    files: site("shell: shutdown -r now", noteBoot()),
  },
  {
    ...losesHost,
    rule: "ansible/reboot-in-run",
    name: "`reboot` through `raw`, in a play that needs no Python",
    files: site("raw: reboot; sleep 60", noteBoot("raw")),
  },
  {
    ...losesHost,
    rule: "ansible/no-wait-after-reboot",
    name: "An `async` reboot, and a task straight after it",
    files: site(asyncReboot(2), noteBoot()),
  },
  {
    ...losesHost,
    rule: "ansible/no-wait-after-reboot",
    name: "`wait_for_connection` with no delay",
    files: site(asyncReboot(30), "wait_for_connection:", noteBoot("shell", 0)),
    async bad(trial) {
      const outcome = await play(trial);
      assertFinished(outcome);
      assert.equal((await outcome.target.read("/var/tmp/finished-on"))?.trim(), outcome.firstBoot);
      return "The wait passed at once, and the next task ran on the old boot.";
    },
  },
  {
    ...losesHost,
    rule: "ansible/wait-on-rebooting-host",
    name: "`wait_for` port 22, not delegated",
    files: site(
      asyncReboot(20),
      'wait_for: {host: "{{ inventory_hostname }}", port: 22, delay: 45}',
      noteBoot("shell", 0),
    ),
  },
];
