import type { NamedConnection } from "./model/connection.ts";
import { UpgradeError } from "./model/error.ts";
import type { Amount, Selection, UpgradeRequest } from "./model/request.ts";
import type { OfferedVersion, Prepared, Run, RunSummary, Surroundings } from "./model/run.ts";

const unavailable = (): never => {
  throw new UpgradeError("This build of Belay can't upgrade yet.");
};

export function listConnections(_place: Pick<Surroundings, "folder" | "config">): NamedConnection[] {
  return unavailable();
}
export async function offeredVersions(_selection: Selection, _surroundings: Surroundings): Promise<OfferedVersion[]> {
  return unavailable();
}
export async function prepare(_request: UpgradeRequest, _surroundings: Surroundings): Promise<Prepared> {
  return unavailable();
}
export async function resume(
  _run: string | undefined,
  _surroundings: Surroundings,
  _changes: { readonly maxFailures?: Amount } = {},
): Promise<Run> {
  return unavailable();
}
export function listRuns(_limit = 20): RunSummary[] {
  return unavailable();
}
export async function hostLog(_run: string, _host: string, _surroundings: Surroundings): Promise<string> {
  return unavailable();
}
