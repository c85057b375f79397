import { resolve } from "node:path";
import { counted, someOf } from "../server/base/text/words.ts";
import { compareVersions, partsOf, patchOf, releaseOf, sameVersion } from "../server/base/versions/version.ts";
import { toPath } from "../server/disk/files.ts";
import { systemClock as clock, SECOND } from "./base/clock.ts";
import { groupBy } from "./base/collections.ts";
import { driverFor } from "./drivers/driver.ts";
import { RunState } from "./journal/state.ts";
import { newRunId, RunStore } from "./journal/store.ts";
import { type Place, Project } from "./local/project.ts";
import type { NamedConnection } from "./model/connection.ts";
import { stopIfCancelled, UpgradeError } from "./model/error.ts";
import type { UpgradeEvent } from "./model/events.ts";
import { ask } from "./model/fleet.ts";
import type { Plan } from "./model/plan.ts";
import type { Selection, UpgradeRequest } from "./model/request.ts";
import type { OfferedVersion, Prepared, Run, RunSummary, Surroundings } from "./model/run.ts";
import { inspect } from "./preflight/inspect.ts";
import { canGoOn } from "./rollout/budget.ts";
import { checkAmount, checkRequest, namesMajorOnly, orderOf } from "./rollout/options.ts";
import { Session } from "./rollout/session.ts";

export { prepareRescue } from "./ansible/rescue.ts";
export { EJECTED_SLS, eject } from "./eject/eject.ts";

/** After this long, hosts are asked again before they get an order. */
const FRESH = 15 * SECOND;
const LOG_SECONDS = 20;

export function listConnections(place: Place): NamedConnection[] {
  return new Project(place).connections();
}

/** The versions that the hosts' own package sources offer, newest first. */
export async function offeredVersions(selection: Selection, surroundings: Surroundings): Promise<OfferedVersion[]> {
  const { signal } = surroundings;
  const project = new Project(surroundings);
  const driver = driverFor(project.connection(selection.connection), selection, surroundings, clock);
  const [ceiling = "", survey] = await Promise.all([driver.ceiling(), driver.fleet.survey(selection, signal)]);
  const order = orderOf({ run: newRunId(clock.now()), request: project.withInstallers(selection) });
  const { inspected } = await inspect(survey.hosts, driver, order, clock, signal);
  const offers = inspected.flatMap(({ facts }) => [
    ...new Set(facts.all("offered").flatMap((each) => (patchOf(each) ? each : (releaseOf(each) ?? [])))),
  ]);
  return [...groupBy(offers, (version) => version)]
    .map(([version, hosts]) => ({
      version,
      offeredTo: hosts.length,
      runningOn: inspected.filter(
        ({ presence }) => sameVersion(presence.version, version) && patchOf(presence.version) === patchOf(version),
      ).length,
      aboveMaster: compareVersions(version, ceiling) > 0,
    }))
    .sort((a, b) => compareVersions(b.version, a.version) || patchOf(b.version) - patchOf(a.version));
}

async function releasesOfMajor(request: UpgradeRequest, surroundings: Surroundings): Promise<string> {
  surroundings.onEvent?.({
    type: "progress",
    message: `Asking the hosts which ${request.to} releases they are offered.`,
  });
  const offers = await offeredVersions(request, surroundings);
  const most = Math.max(...offers.map(({ offeredTo }) => offeredTo));
  const describe = ({ version, offeredTo, aboveMaster }: OfferedVersion): string => {
    const remarks = [offeredTo < most && `only to ${counted(offeredTo, "host")}`, aboveMaster && "above the master"];
    return remarks.some(Boolean) ? `${version} (${remarks.filter(Boolean).join(", ")})` : version;
  };
  const own = offers.filter(({ version }) => partsOf(version)[0] === Number(request.to));
  const example = own.find(({ aboveMaster }) => !aboveMaster) ?? own[0];
  if (example) return `Name one release, such as ${example.version}. On offer: ${own.map(describe).join(", ")}.`;
  const others = offers.length > 0 ? ` They are offered ${someOf(offers.map(describe))}.` : "";
  return `No ${request.to} release is on offer to the hosts that answered: add a package source that has one.${others}`;
}

/** Freezes the target and runs preflight. Nothing changes until the result is started. */
export async function prepare(asked: UpgradeRequest, surroundings: Surroundings): Promise<Prepared> {
  checkRequest(asked);
  if (namesMajorOnly(asked)) throw new UpgradeError(await releasesOfMajor(asked, surroundings), "to");
  const { signal } = surroundings;
  const emit = emitterOf(surroundings);
  const project = new Project(surroundings);
  // A run can be resumed from another folder.
  const playbook = asked.playbook && toPath(resolve(surroundings.folder, asked.playbook));
  const request = project.withInstallers({ ...asked, playbook });
  const connection = project.connection(request.connection);
  const driver = driverFor(connection, request, surroundings, clock);
  const run = newRunId(clock.now());
  const progress = (message: string): void => emit({ type: "progress", message });
  const draft = await driver.plan({ run, request, gates: project.gates(), clock, signal, progress }, project);
  stopIfCancelled(signal);
  const { pillar, ...journalled } = request;
  const isClear = connection.via === "api" && connection.url.startsWith("http:");
  const notes = isClear
    ? [...draft.notes, `${connection.url} has no TLS, so the password travels in clear.`]
    : draft.notes;
  const plan: Plan = { run, request: journalled, hasPillar: pillar !== undefined, connection, ...draft, notes };
  const plannedAt = clock.now();
  let isStarted = false;
  return {
    plan,
    start({ force = false } = {}) {
      const [objection] = plan.objections;
      if (objection && !force) throw new UpgradeError(`${objection} Pass --force to run it all the same.`);
      if (isStarted) throw new UpgradeError(`Run ${run} has been started already.`);
      isStarted = true;
      const session = new Session(new RunState(plan), clock, new RunStore().create(plan, clock.now()), emit);
      return session.run(() => driver.drive(session, clock.now() - plannedAt < FRESH));
    },
  };
}

/** Goes on with a run, or with the latest, on its own connection. */
export async function resume(
  id: string | undefined,
  surroundings: Surroundings,
  { maxFailures, connection }: Pick<UpgradeRequest, "maxFailures" | "connection"> = {},
): Promise<Run> {
  checkAmount("--max-failures", maxFailures);
  const store = new RunStore();
  const run = id ?? store.ids()[0];
  if (run === undefined) throw new UpgradeError("There is no run to resume.");
  const { plan, isResumable } = store.read(run).state;
  if (connection !== undefined && connection !== plan.connection.name)
    throw new UpgradeError(`Run ${run} goes on over its own connection, "${plan.connection.name}".`);
  const driver = driverFor(plan.connection, plan.request, surroundings, clock);
  // A wrong password should end here, not look like an outage.
  if (isResumable && !store.driver(run)) await driver.ceiling();
  const journal = store.reopen(run);
  const session = new Session(store.read(run).state, clock, journal, emitterOf(surroundings));
  return session.run(async () => {
    if (!isResumable) return;
    session.record({ type: "resumed", maxFailures });
    await driver.drive(session, false);
  });
}

/** Every run, newest first. Journals that can't be read are left out. */
export function listRuns(): RunSummary[] {
  return new RunStore().ids().flatMap((id) => findRun(id) ?? []);
}

/** `undefined` if it has no journal that can be read. */
export function findRun(id: string): RunSummary | undefined {
  const store = new RunStore();
  try {
    // The lock first: a run that ends in between then looks as if it still ran, and not as if it had been cut off.
    const isDriven = store.driver(id) !== undefined;
    const { state, startedAt } = store.read(id);
    return {
      plan: state.planInForce,
      startedAt,
      waves: state.waves,
      hosts: [...state.hosts.values()],
      steps: state.result?.steps ?? [],
      halted: state.halted,
      canGoOn: canGoOn(state),
      state: isDriven ? "running" : state.isResumable ? "resumable" : "finished",
    };
  } catch (error) {
    if (error instanceof UpgradeError) return undefined;
    throw error;
  }
}

/** The end of the log that a host keeps of a run. It is the host's text: escape it. */
export async function hostLog(run: string, id: string, surroundings: Surroundings): Promise<string> {
  const { plan } = new RunStore().read(run).state;
  const { fleet, platforms } = driverFor(plan.connection, plan.request, surroundings, clock);
  const platform = platforms.find(({ name }) => name === plan.hosts.find((host) => host.id === id)?.platform);
  if (!platform) throw new UpgradeError(`Belay ran nothing of its own on ${id}, so there is no log.`);
  const patience = { clock, seconds: LOG_SECONDS, signal: surroundings.signal };
  const reply = (await ask(fleet, [id], platform.script("log", orderOf(plan)), patience)).get(id);
  if (!reply) throw new UpgradeError(`${id} does not answer. Its log is ${platform.logPath(run)}.`);
  return reply.output || reply.error;
}

function emitterOf(surroundings: Surroundings): (event: UpgradeEvent) => void {
  return (event) => surroundings.onEvent?.(event);
}
