import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Host } from "../host.ts";
import { type Lab, startLab } from "../lab.ts";
import { Belay, logOf, NEW, OLD, upgrade, type Via } from "./belay.ts";
import { startHostFaults } from "./fleet.ts";
import { all, assertTrue } from "./truth.ts";

let lab: Lab;
let web: Host;
beforeAll(async () => {
  lab = await startLab();
  web = await lab.addHost("web", { version: OLD });
});
afterAll(() => lab?.stop());

async function refusal(via: Via, words: string[], env = {}) {
  const sentence = await new Belay(lab, via, [...words, "--yes"], env).refusal();
  expect(logOf(web)).toBe("");
  return sentence;
}

describe.concurrent.each(["local", "api"] as const)("over %s", (via) => {
  test("a version above the master's is refused", async () => {
    expect(await refusal(via, ["web", "--to", "3008.10"])).toMatch(
      /^The master runs 3008.4, .* upgrade it to 3008.10 first/,
    );
  });

  test("a target that matches nothing is refused", async () => {
    expect(await refusal(via, ["db*", "--to", NEW])).toBe('No minion matches "db*".');
  });

  test("an unknown nodegroup is named", async () => {
    expect(await refusal(via, ["-N", "webs", "--to", NEW])).toBe('There is no nodegroup "webs" on the master.');
  });
});

test("a wrong password is refused", async () => {
  expect(await refusal("api", ["web", "--to", NEW], { BELAY_PASSWORD: "wrong" })).toMatch(
    /refused the password of deploy/,
  );
});

test.concurrent("a denied function is named", async () => {
  expect(await refusal("denied", ["web", "--to", NEW])).toMatch(
    /does not let denied call the .*(grains.item|salt.cmd)/,
  );
});

describe.concurrent("an orchestration", () => {
  test("that the master can't render is refused", async () => {
    expect(await refusal("api", ["web", "--orchestration", "missing"])).toMatch(/^The master can't render missing: /);
  });

  test("that reaches outside the target needs --force", async () => {
    await lab.master.write(
      "/srv/salt/wide.sls",
      "all: {salt.function: [name: test.ping, tgt: [web, db], tgt_type: list]}",
    );
    expect(await refusal("api", ["web", "--orchestration", "wide"])).toMatch(
      /reaches outside the target: db\. Pass --force/,
    );
  });

  test("whose step fails halts, and its unchanged host is failed", async () => {
    await lab.master.write("/srv/salt/broken.sls", "step: test.fail_without_changes");
    const report = await upgrade(lab, "local", [web], "--orchestration", "broken", "--deadline", "1").report();
    expect(report.halted).toMatch(/^The step "step" failed/);
    await assertTrue(lab, report, web, "failed");
  });
});

describe.concurrent("with no host lost", () => {
  test("Salt's own commands upgrade a host, and account for one in blackout, a stopped and an unknown one", async () => {
    const add = (name: string) =>
      lab.addHost(name, { version: OLD, config: { grains: { minion_blackout: name === "veiled" } } });
    const [up, down] = await all(["up", "down", "veiled"].map(add));
    await down.cutPower();
    await lab.master.run("rm /var/cache/salt/master/grains/down.p");
    const unsure = new Belay(lab, "api", ["-C", "L@veiled,down and G@os:*", "--to", NEW, "--dry-run"]);
    const report = await new Belay(lab, "local", [
      "-L",
      "up,down,ghost,veiled",
      "--to",
      NEW,
      "--move-pin",
      "--yes",
    ]).report();
    await assertTrue(lab, report, up, "upgraded");
    expect(report.hosts.map(({ id, outcome, reason }) => [id, outcome, reason])).toEqual([
      ["down", "offline", "It did not answer."],
      ["ghost", "offline", "The master has no accepted key for it."],
      ["up", "upgraded", null],
      ["veiled", "blocked", expect.stringMatching(/^It is in blackout/)],
    ]);
    expect(await unsure.report()).toMatchObject({ hosts: [{ id: "veiled" }], incomplete: { mayMatch: ["down"] } });
  });

  test("a bad release, a power cut, a pin and a missing release are survived", async () => {
    await all([...(await startHostFaults(lab, ["postinst", "power", "pin-and-source"])).values()]);
  });
});

test("a master that takes no call for a while is waited for", async () => {
  await lab.master.run("systemctl kill --signal=STOP salt-master");
  const runs = (["local", "api", "ssh"] as const).map((via) => new Belay(lab, via, ["up", "--to", NEW, "--dry-run"]));
  await all(runs.map((belay) => belay.says("The master is slow to answer")));
  await lab.master.run("systemctl kill --signal=CONT salt-master");
  for (const { hosts } of await all(runs.map((belay) => belay.report())))
    expect(hosts).toMatchObject([{ id: "up", outcome: "current" }]);
});
