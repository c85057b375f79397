import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { patiently } from "../../../upgrade/connections/patient.ts";
import { asking } from "../../../upgrade/drivers/asking.ts";
import { Denied, Unanswered } from "../../../upgrade/model/error.ts";
import { refusesOldProtocol } from "../../../upgrade/salt/server.ts";
import { boundOf } from "../../../upgrade/salt/targets.ts";

/** Asks a master whose every call fails like this, after ten seconds, until that time. */
async function askUntil(seconds: number, error: Error) {
  let now = 0;
  const clock = {
    now: () => now,
    async sleep(time: number) {
      now += time;
    },
  };
  const runner = async () => {
    now += 10_000;
    if (now < seconds * 1000) throw error;
    return "answered";
  };
  const said = [];
  const master = patiently({ runner }, clock, { onEvent: ({ message }) => said.push(message) });
  const end = await master.runner({ function: "test.arg" }).catch(({ message }) => message);
  return { end, seconds: now / 1000, said: said.length };
}

test("a busy master is waited for, a dead one is not waited for for ever, and a denial is final", async () => {
  expect(await askUntil(80, new Unanswered("busy"))).toEqual({ end: "answered", seconds: 88, said: 1 });
  expect(await askUntil(9999, new Unanswered("dead"))).toEqual({ end: "dead", seconds: 101, said: 1 });
  expect(await askUntil(80, new Denied("denied"))).toEqual({ end: "denied", seconds: 10, said: 0 });
});

test.each(["slow", "silent"])(
  "once one question has failed, nothing is said of a %s answer to another",
  async (kind) => {
    vi.useFakeTimers();
    const clock = { now: Date.now, sleep: async () => {} };
    const runner = vi.fn(async () => {
      await new Promise((resolve) => setTimeout(resolve, kind === "slow" ? 20_000 : 10_000));
      if (kind === "silent") throw new Unanswered("busy");
    });
    const onEvent = vi.fn();
    const failure = asking({ onEvent }, (own) =>
      Promise.all([patiently({ runner }, clock, own).runner({}), Promise.reject(new Error("No minion matches"))]),
    );
    await expect(failure).rejects.toThrow("No minion matches");
    await vi.runAllTimersAsync();
    vi.useRealTimers();
    expect(onEvent).not.toHaveBeenCalled();
    expect(runner).toHaveBeenCalledOnce();
  },
);

test("a setting that may not be read is not taken for unset", async () => {
  const master = { runner: () => Promise.reject(new Denied("config.get")) };
  await expect(refusesOldProtocol({ master }, "3008.4")).rejects.toThrow("config.get");
});

test.each([
  ["web* and G@os:Debian", "web* and *", "web* and NONE"],
  ["L@a,b or not I@role:db", "L@a,b or not NONE", "L@a,b or not *"],
  ["not ( G@a:1 and not P@b:2 ) and S@::1", "not ( NONE and not * ) and *", "not ( * and not NONE ) and NONE"],
  ["G|@a|1 and E@G@", "* and E@G@", "NONE and E@G@"],
])("without grains and pillar, %s matches at most %s and at least %s", (expression, most, fewest) => {
  const bounds = (["most", "fewest"] as const).map((bound) => boundOf(expression, bound).replaceAll("E@$^", "NONE"));
  expect(bounds).toEqual([most, fewest]);
});

const FAILED_STATE = `local:
----------
          ID: fine
      Result: True
     Comment: No errors
----------
          ID: nginx
    Function: service.running
\u001b[0;31m      Result: False\u001b[0;0m
     Comment: The named service nginx is not available
Summary for local
Succeeded: 1
Failed:    1
Total run time:  25.1 ms
`;

test.each([
  [FAILED_STATE, "nginx: The named service nginx is not available. "],
  ["checking\nERROR: port 80 is closed.\ncleaning up\ndone\n", "ERROR: port 80 is closed. "],
  ["one\ntwo\nthree\n\n", "two | three. "],
  ["", ""],
])("the gist of a failed --verify (%#)", (input, gist) => {
  const script = `${readFileSync("upgrade/host/posix/guard.sh", "utf8")}\ngist -`;
  expect(execFileSync("sh", ["-c", script], { input, encoding: "utf8" })).toBe(gist);
});
