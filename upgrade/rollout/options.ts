import { isVersion, patchOf, releaseOf } from "../../server/base/versions/version.ts";
import type { Order } from "../host/protocol.ts";
import { UpgradeError } from "../model/error.ts";
import type { Plan, PlannedHost } from "../model/plan.ts";
import {
  type Amount,
  actionOf,
  deadlineOf,
  flagOf,
  goesWith,
  type OptionKey,
  type UpgradeRequest,
} from "../model/request.ts";

export const LEAST_GUARD_SECONDS = 180;
const DEFAULT_BATCH = { share: 0.1, least: 5, most: 100 };

/** Options that only the built-in upgrade can honour. */
export const BUILT_IN_ONLY: readonly OptionKey[] = [
  "canary",
  "canaryTarget",
  "batch",
  "pause",
  "verify",
  "maxFailures",
  "movePin",
  "skipSaltPip",
  "pip",
  "allowBrokenHighstate",
  "allowVersionConflict",
  "before",
  "after",
  "notBefore",
  "notAfter",
];

/** Options about what only a Salt minion has. */
const SALT_ONLY: readonly OptionKey[] = ["pip", "allowBrokenHighstate", "allowVersionConflict"];

/** A name, extras and versions. An address could hold a secret, and every minion can read an order. */
const REQUIREMENT = /^[a-z\d]([\w.-]*[a-z\d])?(\[[\w.,-]+\])?(([<>]=?|[=!~]=)\d[\w.*+!]*(,(?=[<>=!~])|$))*$/i;

/** Salt reads the word as YAML, so it must not look like a number. */
const SLS_NAMES = /^(?![\d._]+$)\w[\w./-]*(,\w[\w./-]*)*$/;

/** The flag, such as `--max-failures`, of the first of these options that the request gives. */
export function firstGiven(request: UpgradeRequest, keys: readonly OptionKey[]): string | undefined {
  const key = keys.find((each) => request[each] !== undefined);
  return key && flagOf(key);
}

function refuse(sentence: string, about?: OptionKey): never {
  throw new UpgradeError(sentence, about);
}

export function checkAmount(option: string, amount: Amount | undefined): void {
  if (amount !== undefined && !/^(\d{1,9}|(\d{1,2}(\.\d+)?|100)%)$/.test(amount))
    refuse(`${option} takes a number of hosts or a share such as 10%, not "${amount}".`);
}

export function checkRequest(request: UpgradeRequest): void {
  if (request.target.length === 0) refuse("The target is empty.");
  checkOptions(request);
}

export function checkOptions(request: UpgradeRequest): void {
  const { to, orchestration, batch } = request;
  const action = actionOf(request);
  const foreign = firstGiven(
    request,
    (Object.keys(request) as OptionKey[]).filter((key) => !goesWith(action, key)),
  );
  if (foreign) refuse(`${foreign} is no option of belay ${action}.`);
  if (action === "upgrade" && (to ?? orchestration ?? request.rollbackOf) === undefined)
    refuse("Say what to do, with --to VERSION or --orchestration SLS.");
  if (to !== undefined && !isVersion(to)) refuse(`"${to}" is not a version such as 3008.4.`);
  const isPatch = patchOf(to ?? "") > 0;
  if (isPatch && (orchestration ?? request.playbook) !== undefined)
    refuse(`Only the built-in upgrade tells ${to} from ${releaseOf(to ?? "")}: name the release alone.`, "to");
  if (to !== undefined && !isPatch && releaseOf(to) !== to)
    refuse(`Name the release alone, as ${releaseOf(to)}: each host picks its own package of it.`, "to");
  checkAmount("--batch", batch);
  checkAmount("--max-failures", request.maxFailures);
  if (batch !== undefined && Number.parseFloat(batch) === 0) refuse("--batch must be at least 1.");
  if (request.deadline !== undefined && !(Number.isInteger(request.deadline) && request.deadline > 0))
    refuse("--deadline must be at least 1 second.");
  for (const key of ["verify", "before", "after"] as const)
    if (request[key]?.trim() === "") refuse(`${flagOf(key)} needs a command.`, key);
  checkApply(request);
  checkPip(request);
  const saltOnly = (request.agent === "puppet" || request.playbook !== undefined) && firstGiven(request, SALT_ONLY);
  if (saltOnly) refuse(`${saltOnly} only goes with the built-in upgrade of Salt.`);
  if (orchestration === undefined && request.pillar !== undefined) refuse("--pillar only goes with --orchestration.");
  if (request.playbook !== undefined && (orchestration !== undefined || request.agent !== undefined))
    refuse("--playbook says itself what to upgrade, so it goes with neither --orchestration nor --agent.");
  const idle = orchestration !== undefined && firstGiven(request, BUILT_IN_ONLY);
  if (idle) refuse(`${idle} has no effect with --orchestration, which decides that itself.`);
}

function checkApply({ apply, newId, newConnection, agent }: UpgradeRequest): void {
  if (apply !== undefined && !SLS_NAMES.test(apply))
    refuse(`--apply takes SLS names such as salt.minion, with commas between them, not "${apply}".`, "apply");
  if (apply !== undefined && agent === "puppet")
    refuse("--apply runs Salt states, which Puppet's agent can't.", "apply");
  if (apply === undefined && (newId ?? newConnection) !== undefined)
    refuse(
      "A host can only come home to settings that Belay saved before the change: make the change with --apply.",
      "apply",
    );
  if (newId !== undefined && !/^[^\s/\\{}]+$/.test(newId.replaceAll("{id}", "id")))
    refuse(`--new-id takes an id, or a pattern such as {id}.example.com, not "${newId}".`, "newId");
}

function checkPip({ pip = [], skipSaltPip }: UpgradeRequest): void {
  const odd = pip.find((word) => !REQUIREMENT.test(word));
  if (odd !== undefined) refuse(`--pip takes a package such as saltext-mysql or saltext-mysql==1.0.0, not "${odd}".`);
  if (pip.some((word) => /^salt(?![\w.-])/i.test(word))) refuse("--pip can't install Salt itself.");
  if (pip.length > 0 && skipSaltPip) refuse("--pip installs with salt-pip, so it can't go with --skip-salt-pip.");
}

/** Salt's releases from 3000 to 3005 have one number. Any other lone number is a major, with releases of its own. */
export function namesMajorOnly({ to = "", orchestration, playbook }: UpgradeRequest): boolean {
  return /^\d+$/.test(to) && !/^300[0-5]$/.test(to) && (orchestration ?? playbook) === undefined;
}

function hostsIn(amount: Amount, total: number): number {
  return Math.floor(amount.endsWith("%") ? (Number.parseFloat(amount) * total) / 100 : Number(amount));
}

export function batchSize({ batch }: UpgradeRequest, total: number): number {
  const { share, least, most } = DEFAULT_BATCH;
  return batch === undefined
    ? Math.min(Math.max(Math.floor(total * share), least), most)
    : Math.max(hostsIn(batch, total), 1);
}

export function failuresAllowed(amount: Amount | undefined, total: number): number {
  return hostsIn(amount ?? "0", total);
}

/** How long Belay waits after a host's deadline, for its guard. */
export function guardSeconds(deadline: number): number {
  return Math.max(deadline, LEAST_GUARD_SECONDS);
}

export function orderOf({ run, request }: Pick<Plan, "run" | "request">, host?: PlannedHost): Order {
  return {
    run,
    action: request.action,
    to: request.to ?? "",
    deadline: deadlineOf(request),
    rollback: request.rollback ?? true,
    verify: request.verify ?? "",
    movePin: request.movePin,
    skipSaltPip: request.skipSaltPip,
    pip: request.pip,
    allowBrokenHighstate: request.allowBrokenHighstate,
    installers: request.installers,
    apply: request.apply,
    newId: request.newId === undefined ? undefined : true,
    newConnection: request.newConnection === undefined ? undefined : true,
    ifNeeded: request.ifNeeded,
    ...host?.own,
  };
}
