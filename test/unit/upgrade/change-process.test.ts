import { afterEach, describe, expect, test, vi } from "vitest";
import { localTime } from "../../../upgrade/base/time.ts";
import { runInShell } from "../../../upgrade/local/shell.ts";
import { succeeded } from "../../../upgrade/model/report.ts";
import { ACTIONS } from "../../../upgrade/model/request.ts";
import { timetableOf } from "../../../upgrade/model/timetable.ts";
import { withWholeTimes } from "../../../upgrade/rollout/window.ts";
import { Killed, Simulation, simulate } from "./simulation.ts";

const HOOKS = { before: "before", after: "after" };
const healthy = (count) => Array(count).fill(undefined);

async function drive(simulation) {
  const report = await simulation.drive();
  simulation.check(report);
  return {
    ...report,
    outcomes: report.hosts.map(({ outcome }) => outcome),
    owed: report.afterOwed.map(({ id }) => id),
  };
}

afterEach(() => void vi.unstubAllEnvs());

describe("hooks", () => {
  test.each(ACTIONS)("the %s of 1,000 hosts, with faults and kills, leaves only lost hosts out", async (action) => {
    const { report, kills } = await simulate(1000, 2, { action, ...HOOKS, maxFailures: "100%", batch: "40" });
    const lost = report.hosts.filter(({ outcome }) => outcome === "lost").map(({ id }) => id);
    expect(report.afterOwed.map(({ id }) => id)).toEqual(lost);
    expect([report.halted, kills > 0, lost.length > 0]).toEqual([null, true, true]);
  });

  test("a failed --before leaves its host untouched, and the rest of its wave is put back unstarted", async () => {
    const simulation = new Simulation(healthy(3), HOOKS);
    const calls = [];
    simulation.onHook = (hook, id) => (calls.push(`${hook} ${id}`) && id === "h1" ? "ended with status 3." : undefined);
    const { outcomes, hosts } = await drive(simulation);
    expect(outcomes).toEqual(["upgraded", "failed", "not-started"]);
    expect(hosts[1].reason).toBe("The --before command ended with status 3. The host was not touched.");
    expect(calls).toEqual(["before h0", "after h0", "before h1", "before h2", "after h2"]);
    expect(simulation.hosts.get("h1").installs).toBe(0);
  });

  test("a failed --after halts the run, is owed, and is run by a resume", async () => {
    const simulation = new Simulation(healthy(2), HOOKS);
    simulation.onHook = (hook) => (hook === "after" ? "ended with status 1." : undefined);
    const halted = await drive(simulation);
    expect([halted.outcomes, halted.owed]).toEqual([["upgraded", "not-started"], ["h0"]]);
    expect(succeeded({ ...halted, halted: null, hosts: [] })).toBe(false);
    simulation.onHook = () => undefined;
    expect(await drive(simulation)).toMatchObject({ outcomes: ["upgraded", "upgraded"], owed: [], halted: null });
  });

  test("lost hosts count against the batch, until they fill it", async () => {
    const faults = [undefined, "dies in the install", undefined, undefined, "dies in the install", undefined];
    const report = await drive(new Simulation(faults, { ...HOOKS, batch: "2", maxFailures: "100%" }));
    expect(report.outcomes).toEqual(["upgraded", "lost", "upgraded", "upgraded", "lost", "not-started"]);
    expect(report.halted).toMatch(/fill the batch: h1, h4/);
  });

  test("a kill at any one entry of the journal leaves no host out after a resume", async () => {
    const whole = new Simulation(healthy(3), { action: "reboot", ...HOOKS });
    await whole.drive();
    for (let length = 0; length < whole.journal.length; length++) {
      const simulation = new Simulation(healthy(3), { action: "reboot", ...HOOKS });
      simulation.onEntry = () => {
        if (simulation.journal.length === length) throw new Killed();
      };
      await expect(simulation.drive()).rejects.toThrow(Killed);
      simulation.onEntry = () => {};
      expect(await drive(simulation)).toMatchObject({ outcomes: Array(3).fill("rebooted"), owed: [] });
    }
  });

  test.skipIf(process.platform === "win32")(
    "a command gets the id as data, no password, and a time limit",
    async () => {
      vi.stubEnv("BELAY_PASSWORD", "secret");
      const how = { variables: { BELAY_HOST: "a'; $(echo b)" }, seconds: 60 };
      expect(await runInShell("true", how)).toBeUndefined();
      expect(await runInShell('echo "<$BELAY_HOST$BELAY_PASSWORD>" >&2; exit 3', how)).toBe(
        "ended with status 3. <a'; $(echo b)>.",
      );
      expect(await runInShell("sleep 60", { ...how, seconds: 0.1 })).toBe("took over 0.1 s.");
      expect(await runInShell("true", { ...how, folder: "/no/such/folder" })).toMatch(/its folder .* is gone/);
    },
  );
});

describe("a window", () => {
  const at = (seconds) => localTime(1e12 + seconds * 1000);

  test("is waited for, and ends the run, also a resumed one", async () => {
    const window = { notBefore: at(3600), notAfter: at(3600 + 200), deadline: 100 };
    const simulation = new Simulation(healthy(20), { action: "restart", batch: "1", ...HOOKS, ...window });
    const { outcomes, halted } = await drive(simulation);
    expect([...new Set(outcomes)]).toEqual(["restarted", "not-started"]);
    expect(halted).toMatch(/^The window ends at .* To go on: belay restart --retry run$/);
    expect((await drive(simulation)).outcomes).toEqual(outcomes);
  });

  test("that ends during --before starts no host, and puts it back", async () => {
    const simulation = new Simulation(healthy(1), { ...HOOKS, notAfter: at(200), deadline: 100 });
    simulation.onHook = () => {
      simulation.now += 150_000;
    };
    expect(await drive(simulation)).toMatchObject({ outcomes: ["not-started"], owed: [] });
  });

  const inBerlin = (notBefore, notAfter, now = "2027-03-27T23:00+01:00") => {
    vi.stubEnv("TZ", "Europe/Berlin");
    const whole = withWholeTimes({ notBefore, notAfter }, Date.parse(now));
    return [whole.notBefore, whole.notAfter];
  };

  test.each([
    ["22:00", "04:00", "2027-03-27T22:00:00+01:00", "2027-03-28T04:00:00+02:00"],
    ["1:00", "4:00", "2027-03-28T01:00:00+01:00", "2027-03-28T04:00:00+02:00"],
    ["22:00", undefined, "2027-03-28T22:00:00+02:00", undefined],
    ["2027-04-02 22:00", "02:00", "2027-04-02T22:00:00+02:00", "2027-04-03T02:00:00+02:00"],
    [undefined, "2027-04-02T22:00Z", undefined, "2027-04-03T00:00:00+02:00"],
  ])("from %s to %s is read in this machine's zone, on the night that its clocks change", (from, to, ...whole) => {
    expect(inBerlin(from, to)).toEqual(whole);
  });

  test.each([
    ["tonight", undefined, /--not-before takes a time such as 22:00.*"tonight"/],
    [undefined, "24:30", /--not-after takes a time/],
    [undefined, "2027-02-30T10:00", /--not-after takes a time/],
    [undefined, "23:05", /leaves a host less than its deadline of 600 s/],
    ["2027-04-03T10:00", "2027-04-02T10:00", /leaves a host less/],
  ])("from %s to %s is refused", (from, to, message) => {
    expect(() => inBerlin(from, to)).toThrow(message);
  });

  test("is in the plan with its zone, the run's length, and the waves that don't fit", () => {
    vi.stubEnv("TZ", "Asia/Tokyo");
    const { plan } = new Simulation(healthy(10), { batch: "1", pause: 40, notAfter: at(900) });
    expect(timetableOf({ ...plan, pace: { seconds: 60 } }, 1e12)).toEqual({
      sentences: [
        "The window ends at 2001-09-09 11:01:40 +09:00 (Asia/Tokyo).",
        "No host starts after 2001-09-09 10:51:40 +09:00.",
        "It should take about 16 min: 10 waves of 60 s (a guess).",
      ],
      warning: "At that pace the window has room for 4 of the 10 waves.",
    });
  });
});
