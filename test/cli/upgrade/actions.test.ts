import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe } from "vitest";
import { test } from "./desk.ts";
import { NEW, OLD, type StandInHost } from "./stand-in.ts";

const PROD = ["--connection", "prod"];
const GO = ["--yes", "--format", "json", "--canary", "0"];
const outcomesIn = (stdout: string) => JSON.parse(stdout).hosts.map(({ id, outcome }) => `${id} ${outcome}`);

describe.concurrent("restart and reboot", () => {
  test.for([
    [["restart", "web*", "--apply", "a; b"], /--apply takes SLS names/],
    [["restart", "web*", "--apply", "1.10"], /--apply takes SLS names/],
    [["restart", "web*", "--new-id", "x"], /make the change with --apply/],
    [["restart", "web*", "--apply", "a", "--new-id", "{host}"], /--new-id takes an id, or a pattern/],
    [["restart", "web*", "--apply", "a", "--new-id", "one"], /gives web1, web2 the same id/],
    [["restart", "web*", "--apply", "a", "--new-connection", "prod"], /that the hosts have now/],
    [["restart", "web*", "--apply", "a", "--new-connection", "nwe"], /no connection "nwe"/],
    [["reboot", "web*", "--apply", "a"], /unknown option '--apply'/],
    [["reboot", "web*", "--before", " "], /--before needs a command/],
    [["reboot", "web*", "--not-after", "soon"], /--not-after takes a time/],
    [["reboot"], /Name the hosts to reboot/],
    [["reboot", "--resume"], /no run to resume/],
    [["reboot", "web*", "--retry", "x"], /takes no target/],
    [["upgrade", "--retry", "x", "--to", NEW], /takes no --to/],
  ] as const)("%j is refused", async ([words, message], { desk, expect }) => {
    const hosts: [string, StandInHost][] = [
      ["web1", {}],
      ["web2", {}],
    ];
    await desk.serve(hosts);
    const { status, stderr } = await desk.belay([...words, ...PROD, "--yes"]);
    expect([status, hosts.filter(([, host]) => host.starts)]).toEqual([2, []]);
    expect(stderr).toMatch(message);
  });

  test("a settings file can't supply a hook", async ({ desk, expect }) => {
    const { url } = await desk.serve([["web1", {}]]);
    const prod = { via: "api", url, user: "deploy" };
    const before = "echo >marker";
    for (const settings of [{ before, connections: { prod } }, { connections: { prod: { ...prod, before } } }]) {
      writeFileSync(join(desk.folder, "belay.yaml"), JSON.stringify(settings));
      const { status, stderr } = await desk.belay(["reboot", "web1", ...PROD, "--yes"]);
      expect([status, stderr]).toEqual([2, expect.stringMatching(/belay\.yaml.*before/)]);
    }
  });

  test("hooks get a hostile id as text, and every form of the report keeps it so", async ({ desk, expect }) => {
    const id = "a|b `x` <b>@all</b> [l](http://x) $(echo c) \u001b[2J";
    await desk.serve([[id, {}]]);
    const note = 'printf "%s\\n" "$BELAY_ACTION $BELAY_HOST $BELAY_OUTCOME" >>calls';
    const { status, stdout } = await desk.belay(["reboot", "*", ...PROD, ...GO, "--before", note, "--after", note]);
    expect([status, outcomesIn(stdout)]).toEqual([0, [`${id} rebooted`]]);
    expect(readFileSync(join(desk.folder, "calls"), "utf8")).toBe(`reboot ${id} \nreboot ${id} rebooted\n`);
    const { run } = JSON.parse(stdout);
    const [text, markdown, json] = await Promise.all(
      ["text", "markdown", "json"].map(async (format) => (await desk.belay(["runs", run, "--format", format])).stdout),
    );
    expect(text + markdown + json).not.toContain("\u001b");
    expect(markdown).toContain("| a\\|b \\`x\\` \\<b\\>@<!---->all\\</b\\> \\[l\\](http:<!---->//x) \\$(echo c) ");
    expect(JSON.parse(json)).toMatchObject({
      action: "reboot",
      state: "finished",
      operator: expect.stringContaining("@"),
      options: { before: note },
      waves: [{ kind: "batch", hosts: [id], endedAt: expect.any(String) }],
      hosts: [{ id, outcome: "rebooted", startedAt: expect.any(String) }],
    });
    expect((await desk.belay(["upgrade", "--resume", run])).stderr).toContain(`"belay reboot --resume ${run}"`);
    expect((await desk.belay(["rollback", run])).stderr).toContain("only an upgrade can be rolled back");
  });

  test("--retry plans only what is left, with the run's options, and --allow-offline passes", async ({
    desk,
    expect,
  }) => {
    const hosts: Record<string, StandInHost> = { web1: {}, web2: { ends: "failed" } };
    await desk.serve(Object.entries(hosts));
    const first = await desk.belay(["restart", "-L", "web1,web2,web3", "--apply", "salt.minion", ...PROD, ...GO]);
    expect([first.status, outcomesIn(first.stdout)]).toEqual([1, ["web1 restarted", "web2 failed", "web3 offline"]]);
    hosts.web2.ends = undefined;
    const { run } = JSON.parse(first.stdout);
    const second = await desk.belay(["restart", "--retry", run, ...GO, "--allow-offline"]);
    expect([second.status, outcomesIn(second.stdout)]).toEqual([0, ["web2 restarted", "web3 offline"]]);
    expect(second.stderr).toContain(`(as in run ${run})`);
    expect([hosts.web1.starts, hosts.web2.starts, hosts.web2.order.script]).toEqual([
      1,
      2,
      expect.stringContaining("APPLY=salt.minion"),
    ]);
    // Only web3 is left now, and the master has no key for it.
    expect((await desk.belay(["restart", "--retry", run, ...GO])).stderr).toContain('No minion matches "web3"');
    const { runs } = JSON.parse((await desk.belay(["runs", "--format", "json"])).stdout);
    expect(runs).toMatchObject([{ retryOf: run }, { run, outcomes: { restarted: 1, failed: 1, offline: 1 } }]);
  });
});

describe.concurrent("a mixed fleet", () => {
  test("is rolled back to each host's own version, and moves only the pins that the run moved", async ({
    desk,
    expect,
  }) => {
    const pin = "pin=/etc/apt/preferences\t2\t\tPin: version 3006.*\tPin: version 3008.*";
    const hosts: Record<string, StandInHost> = {
      a: { from: "3006.24", facts: [pin] },
      b: { from: "3008.3" },
      c: { from: NEW },
      d: {},
    };
    await desk.serve(Object.entries(hosts));
    const { run } = JSON.parse((await desk.belay(["upgrade", "*", "--to", NEW, "--move-pin", ...PROD, ...GO])).stdout);
    hosts.d.order.to = "3008.3";
    const { status, stdout, stderr } = await desk.belay(["rollback", run, ...GO]);
    expect(
      JSON.parse(stdout).hosts.map(({ id, running, outcome }) => `${id} ${running} ${outcome}`),
      stderr,
    ).toEqual(["a 3006.24 upgraded", "b 3008.3 upgraded", "d 3008.3 blocked"]);
    expect([status, ...[hosts.a, hosts.b].map(({ order }) => order.script.includes("MOVE_PIN=yes"))]).toEqual([
      1,
      true,
      false,
    ]);
    expect(stderr).toMatch(
      /a \(3008.4 to 3006.24\).*Warning: a: Line 2 of \/etc\/apt\/preferences was "Pin: version 3006.\*"/s,
    );
  });

  test("has a status, by version, with what a gate says", async ({ desk, expect }) => {
    const { url } = await desk.serve([
      ["a", {}],
      ["b", { from: NEW }],
      ["c", { facts: [`package=${NEW}`] }],
    ]);
    const gate = { id: "ours", product: "salt", to: OLD, action: "forbid", fixedIn: [NEW], reason: "It leaks." };
    writeFileSync(join(desk.folder, "gates.yaml"), JSON.stringify({ gates: [gate] }));
    const connections = { prod: { via: "api", url, user: "deploy" } };
    writeFileSync(join(desk.folder, "belay.yaml"), JSON.stringify({ connections, gates: ["gates.yaml"] }));
    const { status, stdout } = await desk.belay(["status", "-L", "a,b,c,d", ...PROD]);
    expect([status, stdout]).toEqual([
      1,
      `3008.4: 1 host
  b
3006.25: 2 hosts
  a, c
Down: 1 host. The master has no accepted key for it.
  d
3008.4 is installed, but not yet running: 1 host
  c
Gate ours: 2 hosts. It leaks. Fixed in 3008.4.
  a, c
`,
    ]);
  });
});
