import { afterEach, expect, test, vi } from "vitest";
import { noticingSilence } from "../../../upgrade/connections/patient.ts";
import { UpgradeError } from "../../../upgrade/model/error.ts";
import { Simulation } from "./simulation.ts";

afterEach(() => vi.useRealTimers());

test.each([
  [14, 0],
  [60, 1],
])("a call that takes %i s is reported %i times, while it lasts", async (seconds, times) => {
  vi.useFakeTimers();
  const report = vi.fn();
  const runner = () => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  const call = noticingSilence({ runner }, report).runner({ function: "jobs.list_job" });
  await vi.advanceTimersByTimeAsync(20_000);
  expect(report).toHaveBeenCalledTimes(times);
  await vi.runAllTimersAsync();
  await call;
  expect(report).toHaveBeenCalledTimes(times);
});

test("a master that is down at the start is reported once, and so is its return", async () => {
  const simulation = new Simulation([undefined]);
  const back = simulation.now + 30_000;
  const causes = [];
  simulation.onCall = () => {
    if (simulation.now < back) throw new UpgradeError("It is down.");
  };
  simulation.onEvent = (event) => event.type === "outage" && causes.push(event.cause);
  expect((await simulation.drive()).hosts[0].outcome).toBe("upgraded");
  expect(causes).toEqual(["It is down.", null]);
});
