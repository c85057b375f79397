import { counted } from "../../../server/base/text/words.ts";
import { sameVersion } from "../../../server/base/versions/version.ts";
import { type Gates, gatesOn } from "../../../server/config/gates/gate.ts";
import { type Hop, type Route, route } from "../../../server/config/gates/route.ts";
import { type Project, productsIn } from "../../local/project.ts";
import { UpgradeError } from "../../model/error.ts";
import { type Assessment, downgradeProblem, mergeNotes } from "../../preflight/assess.ts";
import { draftOf } from "../../preflight/draft.ts";
import { offline, standing } from "../../preflight/inspect.ts";
import { objectionsTo } from "../../preflight/objections.ts";
import type { Draft, Planning } from "../../preflight/planning.ts";
import { listHosts } from "../command.ts";
import { type Playbook, variablesFor } from "./playbook.ts";
import { readVersions } from "./versions.ts";

export async function planPlaybook(playbook: Playbook, planning: Planning, project: Project): Promise<Draft> {
  const { connection, fleet, path, versionCommand } = playbook;
  const { request, gates, signal, progress } = planning;
  const { to = "" } = request;
  if (!project.workspace.isFile(path)) throw new UpgradeError(`There is no playbook ${path}.`);
  const product = productOf(gates, connection.product);
  progress("Asking Ansible who matches the target.");
  const [played, survey] = await Promise.all([
    listHosts(connection, ["ansible-playbook", variablesFor({ to, mode: "normal" }), path], signal),
    fleet.survey(request, signal),
  ]);
  const present = [...survey.hosts].flatMap(([id, host]) => (typeof host === "string" ? [] : [id]));
  progress(`Reading the version of ${counted(present.length, "host")}.`);
  const readings = await readVersions(fleet, present, versionCommand, signal);
  const isPlayed = new Set(played);

  const assessments = [...survey.hosts].map(([id, presence]): Assessment => {
    if (typeof presence === "string") return { host: offline(id, presence), notes: [] };
    const { version: from = "", fault } = readings.get(id) ?? {};
    if (sameVersion(from, to)) return { host: standing(id, from, "current"), notes: [] };
    const blocked = (reason: string): Assessment => ({ host: standing(id, from, "blocked", reason), notes: [] });
    const obstacle = isPlayed.has(id)
      ? (fault ?? downgradeProblem(from, request))
      : "No play of the playbook names it.";
    if (obstacle) return blocked(obstacle);
    const { hops, problem, warnings } = routeOf(gates, product, from, to);
    if (problem) return blocked(problem);
    const way = hops.map(hopInWords).join(", then ");
    return {
      // Hosts that go another way run other tasks, so each way gets a canary.
      host: { ...standing(id, from, "planned"), group: `${presence.os} ${way}`, route: hops },
      notes: [
        ...(hops.length > 1 || hops[0]?.mode === "in-place" ? [`${way}. ${reasonsFor(hops)}`.trim()] : []),
        ...warnings,
      ],
    };
  });
  const notes = [
    ...mergeNotes(assessments),
    ...(product ? [] : ["belay.yaml names no gates, so each host goes to the target in one normal hop."]),
    "No guard is armed: a host that this playbook breaks is not rolled back.",
  ];
  const hosts = assessments.map(({ host }) => host);
  return { ...(await draftOf(fleet, request, hosts, notes)), objections: objectionsTo(project, path) };
}

export function hopInWords({ to, mode }: Hop): string {
  return `${mode === "in-place" ? "in place " : ""}to ${to}`;
}

function reasonsFor(hops: readonly Hop[]): string {
  return [...new Set(hops.flatMap(({ reason }) => reason ?? []))].join(" ");
}

/** The user's gates are never passed over in silence. Salt's are built in, and apply only if asked for. */
function productOf(gates: Gates, named: string | undefined): string | undefined {
  const names = productsIn(gates);
  if (named !== undefined && !names.includes(named))
    throw new UpgradeError(`There are no gates for the product "${named}", only for ${names.join(", ")}.`);
  const [only, other] = named === undefined ? names.filter((name) => name !== "salt") : [named];
  if (other !== undefined)
    throw new UpgradeError(`The gates are for ${only} and ${other}: choose with "product" in the connection.`);
  return only;
}

function routeOf(gates: Gates, product: string | undefined, from: string, to: string): Route & { warnings: string[] } {
  if (product === undefined) return { hops: [{ to, mode: "normal" }], warnings: [] };
  const { hops, problem } = route(gates, { product, from, to });
  const met = hops.flatMap((hop, index) => gatesOn(gates, { product, from: hops[index - 1]?.to ?? from, to: hop.to }));
  const block = met.find(({ action }) => action === "block");
  return {
    hops,
    problem: problem ?? (block && `Gate ${block.id}: ${block.reason}`),
    warnings: [...new Set(met.flatMap(({ action, reason }) => (action === "warn" ? [reason] : [])))],
  };
}
