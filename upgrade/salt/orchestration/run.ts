import { randomInt } from "node:crypto";
import { SECOND } from "../../clock.ts";
import { fieldsOf, textsOf } from "../../json.ts";
import type { UpgradeRequest } from "../../model/request.ts";
import { deadlineOf } from "../../options.ts";
import { lastLine } from "../../process.ts";
import { Poll } from "../../rollout/poll.ts";
import type { Session } from "../../rollout/session.ts";
import type { SaltFleet } from "../fleet.ts";
import { orchestrationCall, participants } from "./plan.ts";
import { awaitVersions } from "./versions.ts";

/** The master can't tell a running orchestration from a dead one, so this much silence counts as dead. */
const LEAST_SILENCE_SECONDS = 3600;
const LISTENER_START = 2 * SECOND;

/** Runs the user's orchestration on the master, and then finds out what the hosts really run. */
export async function orchestrate(
  fleet: SaltFleet,
  session: Session,
  request: UpgradeRequest,
  sls: string,
): Promise<void> {
  const { state, clock } = session;
  const hosts = participants(state.plan.hosts);
  if (hosts.length === 0) return;
  const isResumed = state.launch !== undefined;
  // Pillar is not journalled, so only the process that made the plan can launch it.
  if (!isResumed && request === state.plan.request)
    return session.halt("The orchestration was never launched: run it again.");

  const marker = state.launch?.jid ?? newJid(clock.now());
  const listening = new AbortController();
  let heardAt = clock.now();
  const onEvent = (tag: string, data: unknown): void => {
    if (tag !== `salt/run/${marker}/args`) return;
    const { type, name, tgt } = fieldsOf(data);
    heardAt = clock.now();
    session.emit({
      type: "step",
      state: "started",
      step: `salt.${type} ${name}${tgt === undefined ? "" : ` on ${tgt}`}`,
    });
  };
  // Steps as they go are a courtesy: the result comes from the job cache.
  fleet.master.listen(onEvent, listening.signal).catch(() => {});
  let failure: string | undefined;
  try {
    if (!isResumed) {
      await clock.sleep(LISTENER_START, session.halted);
      if (session.halted.aborted || !session.record({ type: "launch", hosts })) return;
      session.emit({ type: "wave", index: 0, waves: state.waves });
      const call = orchestrationCall("state.orchestrate", sls, request, hosts, { orchestration_jid: marker });
      session.record({ type: "launch", hosts, jid: await fleet.master.startRunner(call, marker) });
    }
    const silence = Math.max(deadlineOf(request), LEAST_SILENCE_SECONDS) * SECOND;
    const jid = state.launch?.jid;
    if (jid !== undefined) failure = await awaitResult(fleet, session, jid, () => clock.now() - heardAt > silence);
  } finally {
    listening.abort();
  }
  await awaitVersions(fleet, session);
  if (failure) session.halt(failure);
}

/** Gives what went wrong, if anything did. Until the orchestration ends, the master doesn't know its job. */
async function awaitResult(
  fleet: SaltFleet,
  session: Session,
  jid: string,
  isDead: () => boolean,
): Promise<string | undefined> {
  let result: unknown;
  const step = async (): Promise<void> => {
    [result] = (await fleet.job(jid))?.returns.values() ?? [];
  };
  const poll = new Poll(session, [{ step }]);
  session.progress(`The orchestration is running on the master, as job ${jid}.`);
  while (result === undefined) {
    if (session.halted.aborted) {
      session.progress("The master can't be told to stop an orchestration. It goes on.");
      return undefined;
    }
    if (isDead()) return `The orchestration (job ${jid}) gave no result.`;
    await poll.tick();
  }
  const document = fieldsOf(result).return;
  const [steps] = Object.values(fieldsOf(fieldsOf(document).data ?? document));
  if (typeof document === "string" || Array.isArray(steps))
    return `The orchestration could not run: ${lastLine(typeof document === "string" ? document : textsOf(steps).join(" "))}`;
  let failure: string | undefined;
  for (const each of Object.values(fieldsOf(steps))
    .map(fieldsOf)
    .sort((a, b) => Number(a.__run_num__) - Number(b.__run_num__))) {
    const [id, comment] = [String(each.__id__ ?? each.name), String(each.comment ?? "").split("\n")[0]];
    session.emit({ type: "step", step: id, state: each.result === false ? "failed" : "ok", comment });
    if (each.result === false) failure ??= `The step "${id}" failed: ${comment}`;
  }
  return failure ?? (fieldsOf(result).success === false ? "The orchestration failed." : undefined);
}

function newJid(now: number): string {
  return new Date(now).toISOString().replace(/\D/g, "") + String(randomInt(1000)).padStart(3, "0");
}
