import { counted } from "../../../server/base/text/words.ts";
import { removalOf } from "../../../server/salt/catalog/removals.ts";
import { groupBy } from "../../base/collections.ts";
import type { Facts } from "../../host/protocol.ts";
import type { UpgradeRequest } from "../../model/request.ts";
import type { Risk } from "./risk.ts";

/** The name in a requirement, as pip compares names. */
function projectOf(requirement: string): string {
  return (/^[\w.-]*/.exec(requirement)?.[0] ?? "").toLowerCase().replace(/[_.-]+/g, "-");
}

/** What the target lacks and nothing on the host supplies: one risk for each extension, or module that has none. */
export function missingModules(
  survey: Facts,
  host: Facts,
  { to, pip = [], skipSaltPip }: UpgradeRequest & { readonly to: string },
): Risk[] {
  const packages = new Set([...pip, ...(skipSaltPip ? [] : host.all("extra"))].map(projectOf));
  const supplied = new Set([...host.all("supplies"), ...survey.all("supplies")]);
  const lacking = survey.rows("uses").flatMap(([run, written, name = "", place]) => {
    const kind = written === "states" ? "states" : "modules";
    const removal = removalOf(kind, name, to);
    if (!removal) return [];
    const extension = removal.extension?.name;
    const [module = ""] = (removal.needs ?? name).split(".");
    const isSupplied =
      supplied.has(`${removal.needs ? "modules" : kind} ${module}`) ||
      (extension && packages.has(projectOf(extension)));
    return isSupplied ? [] : [{ run, name, place, extension, module }];
  });
  return [...groupBy(lacking, ({ extension, module }) => extension ?? module)].flatMap(([key, uses]) => {
    const others = new Set(uses.map(({ name }) => name)).size - 1;
    const more = others > 0 ? ` and ${counted(others, "related function")}` : "";
    return uses.slice(0, 1).map(({ run, name, place, extension }) => ({
      key: `lacks ${key}`,
      harm: `Its ${run} uses ${name} (${place})${more}, which ${to} lacks`,
      remedy: extension
        ? `pass --pip ${extension}`
        : "no extension is known to have it, so replace it, or sync a copy of its old code from _states and _modules",
    }));
  });
}
