import { FORMULA } from "../../base/formula-copy.ts";
import { UNKNOWN } from "../../base/text/unknown.ts";
import type { Effect } from "../../model/effect.ts";
import type { State } from "../compile/model.ts";
import { textArgument } from "./arguments.ts";

/** The file and the macro through which a state calls Belay's upgrade formula. */
export const FORMULA_MACROS = `${FORMULA}/upgrade.jinja`;
export const UPGRADE_MACRO = "guarded_upgrade";

/** The version that a state asks of the formula, or `latest`. It is `undefined` for any other state. */
export function formulaVersionOf(state: State): string | undefined {
  if (state.module !== "cmd" || !textArgument(state, "stdin")?.includes(`salt://${FORMULA}/order.jinja`))
    return undefined;
  return / upgrade (\S*)$/.exec(state.name)?.[1] ?? UNKNOWN;
}

/** The formula's script is made on the host, so what it does is known, and not read. It moves all of Salt's packages. */
export function effectsOfFormula(version: string): Effect[] {
  if (version === "" || version === "None") return [];
  const pin = version === "latest" ? {} : { version };
  return [
    {
      lifeline: "salt-minion",
      action: "upgrade",
      name: "salt-minion",
      packages: ["salt-minion", "salt-common"].map((name) => ({ name, ...pin })),
      attachment: "scheduled",
      waitsForJob: true,
    },
  ];
}
