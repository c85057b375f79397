import { prepare } from "../../upgrade/index.ts";
import { UpgradeError } from "../../upgrade/model/error.ts";
import type { UpgradeEvent } from "../../upgrade/model/events.ts";
import type { Options, UpgradeRequest } from "../../upgrade/model/request.ts";
import type { Prepared } from "../../upgrade/model/run.ts";
import { changeOptions, optionAtFault } from "./options.ts";
import { lookUp, type Place } from "./surroundings.ts";
import { inEditorWords } from "./wording.ts";

/** A plan, whose run will tell `onEvent` what happens. */
export interface Planned {
  readonly prepared: Prepared;
  onEvent?(event: UpgradeEvent): void;
}

/** Runs preflight, which changes nothing. */
export function makePlan(place: Place, request: UpgradeRequest, canGoBack = false): Promise<Planned> {
  return lookUp(
    place,
    "Planning",
    async (surroundings) => {
      let planned: Planned | undefined;
      const onEvent = (event: UpgradeEvent): void => (planned ?? surroundings).onEvent?.(event);
      planned = { prepared: await prepare(request, { ...surroundings, onEvent }) };
      return planned;
    },
    canGoBack,
  );
}

/** As `makePlan`, but an option that is refused is asked for again. */
export async function planWithOptions(
  place: Place,
  request: UpgradeRequest,
  onChange?: (change: Options) => void,
): Promise<Planned> {
  try {
    return await makePlan(place, request);
  } catch (error) {
    const option = error instanceof UpgradeError && optionAtFault(error);
    if (!option) throw error;
    const changed = { ...request };
    const keep = (change: Options): void => {
      Object.assign(changed, change);
      onChange?.(change);
    };
    await changeOptions({ problem: inEditorWords(error.message) }, request, keep, option);
    return planWithOptions(place, changed, onChange);
  }
}
