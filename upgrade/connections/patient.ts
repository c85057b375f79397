import { type Clock, SECOND } from "../base/clock.ts";
import { stopIfCancelled, Unanswered } from "../model/error.ts";
import type { Surroundings } from "../model/run.ts";
import type { SaltMaster } from "./master.ts";

const NOTICE = 15 * SECOND;
/** No new try starts after this long. One try takes up to a minute. */
const PATIENCE = 90 * SECOND;
const REST = 3 * SECOND;

/** A master that is asked again while it is too busy to answer. Only for calls that change nothing. */
export function patiently(
  master: SaltMaster,
  clock: Clock,
  { onEvent, signal }: Pick<Surroundings, "onEvent" | "signal">,
): SaltMaster {
  let hasSaid = false;
  const say = (): void => {
    const message = "The master is slow to answer, or salt-master is not running. Waiting up to two minutes.";
    if (!hasSaid && !signal?.aborted) onEvent?.({ type: "progress", message });
    hasSaid = true;
  };

  async function insist<T>(call: () => Promise<T>): Promise<T> {
    const began = clock.now();
    const notice = setTimeout(say, NOTICE);
    try {
      for (;;) {
        try {
          return await call();
        } catch (error) {
          if (!(error instanceof Unanswered) || clock.now() - began >= PATIENCE) throw error;
        }
        say();
        await clock.sleep(REST, signal);
        stopIfCancelled(signal);
      }
    } finally {
      clearTimeout(notice);
    }
  }

  return {
    publish: (target, call) => insist(() => master.publish(target, call)),
    runner: (call) => insist(() => master.runner(call)),
    acceptedKeys: () => insist(() => master.acceptedKeys()),
    startRunner: (call, jid) => master.startRunner(call, jid),
    listen: (onEvent, until) => master.listen(onEvent, until),
  };
}

/** A master whose silence is reported long before a call gives up on it. */
export function noticingSilence(master: SaltMaster, report: (cause: string) => void): SaltMaster {
  function watch<T>(call: Promise<T>): Promise<T> {
    const notice = setTimeout(report, NOTICE, "The master is slow to answer, or salt-master is not running.");
    return call.finally(() => clearTimeout(notice));
  }

  return {
    publish: (target, call) => watch(master.publish(target, call)),
    runner: (call) => watch(master.runner(call)),
    acceptedKeys: () => watch(master.acceptedKeys()),
    startRunner: (call, jid) => watch(master.startRunner(call, jid)),
    listen: (onEvent, until) => master.listen(onEvent, until),
  };
}
