import { resolve } from "node:path";
import { counted, someOf } from "../server/base/text/words.ts";
import { compareVersions, partsOf, patchOf, releaseOf, sameVersion } from "../server/base/versions/version.ts";
import { toPath } from "../server/disk/files.ts";
import { systemClock as clock, SECOND } from "./base/clock.ts";
import { groupBy } from "./base/collections.ts";
import { asking } from "./drivers/asking.ts";
import { driverFor } from "./drivers/driver.ts";
import { retryOf, rollbackOf, warningsOn } from "./history/again.ts";
import { paceOf } from "./history/pace.ts";
import { readRun } from "./history/runs.ts";
import { RunState } from "./journal/state.ts";
import { newRunId, RunStore } from "./journal/store.ts";
import { operatorName } from "./local/process.ts";
import { type Place, Project } from "./local/project.ts";
import { runInShell } from "./local/shell.ts";
import type { NamedConnection } from "./model/connection.ts";
import { stopIfCancelled, UpgradeError } from "./model/error.ts";
import type { UpgradeEvent } from "./model/events.ts";
import { ask } from "./model/fleet.ts";
import { commandFor, type Plan } from "./model/plan.ts";
import { actionOf, type Options, type Selection, type UpgradeRequest } from "./model/request.ts";
import type { OfferedVersion, Prepared, Run, Surroundings } from "./model/run.ts";
import type { FleetStatus } from "./model/status.ts";
import { inspect } from "./preflight/inspect.ts";
import type { Draft, Planning } from "./preflight/planning.ts";
import { planRollback } from "./preflight/rollback.ts";
import { checkAmount, checkRequest, namesMajorOnly, orderOf } from "./rollout/options.ts";
import { Session } from "./rollout/session.ts";
import { withWholeTimes } from "./rollout/window.ts";
import { fleetStatus } from "./status.ts";

export { prepareRescue } from "./ansible/rescue.ts";
export { EJECTED_SLS, eject } from "./eject/eject.ts";
export { findRun, listRuns, readRun } from "./history/runs.ts";

/** After this long, hosts are asked again before they get an order. */
const FRESH = 15 * SECOND;
const QUESTION_SECONDS = 20;

export function listConnections(place: Place): NamedConnection[] {
  return new Project(place).connections();
}

/** The versions that the hosts' own package sources offer, newest first. */
export function offeredVersions(selection: Selection, surroundings: Surroundings): Promise<OfferedVersion[]> {
  return asking(surroundings, (own) => askForOffers(selection, own));
}

async function askForOffers(selection: Selection, surroundings: Surroundings): Promise<OfferedVersion[]> {
  const { signal } = surroundings;
  const project = new Project(surroundings);
  const driver = driverFor(
    { connection: project.connection(selection.connection), request: selection },
    surroundings,
    clock,
  );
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

/** Which hosts run which version. It changes nothing. */
export function statusOf(selection: Selection, surroundings: Surroundings): Promise<FleetStatus> {
  return asking(surroundings, (own) => askForStatus(selection, own));
}

async function askForStatus(selection: Selection, surroundings: Surroundings): Promise<FleetStatus> {
  const { signal } = surroundings;
  if (selection.target.length === 0) throw new UpgradeError("The target is empty.");
  const project = new Project(surroundings);
  const driver = driverFor(
    { connection: project.connection(selection.connection), request: selection },
    surroundings,
    clock,
  );
  const order = orderOf({ run: newRunId(clock.now()), request: selection });
  const subject = { agent: selection.agent ?? "salt", gates: project.gates(), order };
  return fleetStatus(await driver.fleet.survey(selection, signal), driver, subject, {
    clock,
    seconds: QUESTION_SECONDS,
    signal,
  });
}

/** Plans the hosts that a run did not finish, with its options but for `changes`. */
export async function prepareRetry(
  run: string,
  changes: Options,
  surroundings: Surroundings,
  meant: Meant = {},
): Promise<Prepared> {
  const earlier = readRun(run);
  refuseUnlessMeant(earlier.plan, "retry", meant);
  return prepare(retryOf(earlier, changes, clock.now()), surroundings);
}

/** Plans the way of each host that a run upgraded, back to its own earlier version. */
export async function prepareRollback(run: string, changes: Options, surroundings: Surroundings): Promise<Prepared> {
  return prepare(rollbackOf(readRun(run), changes), surroundings);
}

/** Freezes the target and runs preflight. Nothing changes until the result is started. */
export function prepare(asked: UpgradeRequest, surroundings: Surroundings): Promise<Prepared> {
  return asking(surroundings, (own) => makePlan(asked, own));
}

async function makePlan(asked: UpgradeRequest, surroundings: Surroundings): Promise<Prepared> {
  checkRequest(asked);
  if (namesMajorOnly(asked)) throw new UpgradeError(await releasesOfMajor(asked, surroundings), "to");
  const { signal } = surroundings;
  const emit = emitterOf(surroundings);
  const project = new Project(surroundings);
  // A run can be resumed from another folder.
  const playbook = asked.playbook && toPath(resolve(surroundings.folder, asked.playbook));
  const request = withWholeTimes(project.withInstallers({ ...asked, playbook }), clock.now());
  const source = request.retryOf ?? request.rollbackOf;
  const earlier = source === undefined ? undefined : readRun(source);
  const whereabouts = whereaboutsOf(request, project, earlier?.plan);
  const { connection } = whereabouts;
  const driver = driverFor({ ...whereabouts, request }, surroundings, clock);
  const run = newRunId(clock.now());
  const progress = (message: string): void => emit({ type: "progress", message });
  const planning = { run, request, gates: project.gates(), clock, signal, progress };
  const planOnce = (each: Planning): Promise<Draft> => driver.plan(each, project);
  const draft = await (request.rollbackOf === undefined
    ? planOnce(planning)
    : planRollback(readRun(request.rollbackOf), planning, driver.fleet, planOnce));
  stopIfCancelled(signal);
  const { pillar, ...journalled } = request;
  const inClear = [connection, whereabouts.destination].flatMap((each) =>
    each?.via === "api" && each.url.startsWith("http:")
      ? `${each.url} has no TLS, so the password travels in clear.`
      : [],
  );
  const plan: Plan = {
    run,
    request: journalled,
    hasPillar: pillar !== undefined,
    ...whereabouts,
    operator: operatorName(),
    pace: paceOf({ request, connection }),
    ...draft,
    notes: [...draft.notes, ...inClear],
    warnings: [...(earlier ? warningsOn(earlier, request) : []), ...(draft.warnings ?? [])],
  };
  const plannedAt = clock.now();
  let isStarted = false;
  return {
    plan,
    start({ force = false } = {}) {
      const [objection] = plan.objections;
      if (objection && !force) throw new UpgradeError(`${objection} Pass --force to run it all the same.`);
      if (isStarted) throw new UpgradeError(`Run ${run} has been started already.`);
      isStarted = true;
      const session = new Session(
        new RunState(plan),
        clock,
        new RunStore().create(plan, clock.now()),
        emit,
        runInShell,
      );
      return session.run(() => driver.drive(session, clock.now() - plannedAt < FRESH));
    },
  };
}

/** A retry or a rollback goes where its run went: in another folder, the same names may mean other masters and other scripts. */
function whereaboutsOf(
  request: UpgradeRequest,
  project: Project,
  earlier?: Plan,
): Pick<Plan, "connection" | "destination" | "folder"> {
  const { newConnection, before, after } = request;
  const connection = earlier?.connection ?? project.connection(request.connection);
  if (newConnection === connection.name)
    throw new UpgradeError("--new-connection names the connection that the hosts have now.", "newConnection");
  const destinationOf = (name: string): NamedConnection =>
    earlier?.destination?.name === name ? earlier.destination : project.connection(name);
  const hasSameHooks = earlier?.request.before === before && earlier?.request.after === after;
  return {
    connection,
    destination: newConnection === undefined ? undefined : destinationOf(newConnection),
    folder: (hasSameHooks && earlier?.folder) || project.folder,
  };
}

/** What the user takes an earlier run to be. */
type Meant = Pick<UpgradeRequest, "action" | "connection">;

function refuseUnlessMeant(plan: Plan, flag: "resume" | "retry", { action, connection }: Meant): void {
  if (connection !== undefined && connection !== plan.connection.name)
    throw new UpgradeError(`Run ${plan.run} goes on over its own connection, "${plan.connection.name}".`);
  if (action !== undefined && action !== actionOf(plan.request))
    throw new UpgradeError(`Run ${plan.run} is no ${action}. "${commandFor(flag, plan)}" goes on with it.`);
}

/** Goes on with a run, or with the latest of an action, on its own connection. */
export async function resume(
  id: string | undefined,
  surroundings: Surroundings,
  { maxFailures, connection, action }: Meant & Pick<UpgradeRequest, "maxFailures"> = {},
): Promise<Run> {
  checkAmount("--max-failures", maxFailures);
  const store = new RunStore();
  // A damaged journal may be the one that is meant, so it is not passed over.
  const run = id ?? store.ids().find((each) => !action || actionOf(store.read(each).state.plan.request) === action);
  if (run === undefined) throw new UpgradeError("There is no run to resume.");
  const { plan, isResumable } = store.read(run).state;
  refuseUnlessMeant(plan, "resume", { action, connection });
  const driver = driverFor(plan, surroundings, clock);
  // A wrong password should end here, not look like an outage.
  if (isResumable && !store.driver(run)) await driver.ceiling();
  const journal = store.reopen(run);
  const session = new Session(store.read(run).state, clock, journal, emitterOf(surroundings), runInShell);
  return session.run(async () => {
    if (!isResumable) return;
    session.record({ type: "resumed", maxFailures });
    await driver.drive(session, false);
  });
}

/** The end of the log that a host keeps of a run. It is the host's text: escape it. */
export async function hostLog(run: string, id: string, surroundings: Surroundings): Promise<string> {
  const { plan } = new RunStore().read(run).state;
  const driver = driverFor(plan, surroundings, clock);
  const { fleet, platforms } = driver.reachOf?.(plan) ?? driver;
  const platform = platforms.find(({ name }) => name === plan.hosts.find((host) => host.id === id)?.platform);
  if (!platform) throw new UpgradeError(`Belay ran nothing of its own on ${id}, so there is no log.`);
  const patience = { clock, seconds: QUESTION_SECONDS, signal: surroundings.signal };
  const reply = (await ask(fleet, [id], platform.script("log", orderOf(plan)), patience)).get(id);
  if (!reply) throw new UpgradeError(`${id} does not answer. Its log is ${platform.logPath(run)}.`);
  return reply.output || reply.error;
}

function emitterOf(surroundings: Surroundings): (event: UpgradeEvent) => void {
  return (event) => surroundings.onEvent?.(event);
}
