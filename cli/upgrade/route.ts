import { printable } from "../../server/base/text/words.ts";
import { inRange } from "../../server/base/versions/range.ts";
import { isVersion } from "../../server/base/versions/version.ts";
import { type Gates, PACKAGE_TYPES } from "../../server/config/gates/gate.ts";
import { route } from "../../server/config/gates/route.ts";
import { saltTraits } from "../../server/config/gates/salt.ts";
import { toPath } from "../../server/disk/files.ts";
import { Project, productsIn } from "../../upgrade/local/project.ts";
import { Failure } from "../shared/failure.ts";
import { printJson } from "../shared/terminal.ts";
import { failing } from "./failure.ts";

interface RouteFlags {
  readonly from: string;
  readonly to: string;
  readonly gates?: readonly string[];
  readonly product?: string;
  readonly package?: string;
  readonly config?: string;
  readonly format: "text" | "json";
}

export function printRoute(flags: RouteFlags): Promise<number> {
  return failing(() => {
    const { from, to } = flags;
    for (const version of [from, to]) if (!isVersion(version)) throw new Failure(`"${version}" is not a version.`);
    const type = PACKAGE_TYPES.find((each) => each === flags.package);
    if (flags.package !== type) throw new Failure(`--package must be one of ${PACKAGE_TYPES.join(", ")}.`);
    const gates = new Project({ folder: ".", config: flags.config }).gates(flags.gates?.map(toPath));
    const product = productOf(gates, flags);
    const traits = product === "salt" ? saltTraits(from) : [];
    const { hops, problem } = route(gates, { product, from, to, package: type, traits });
    if (flags.format === "json") printJson({ product, hops, problem: problem ?? null });
    else {
      const lines = hops.map((hop, index) => {
        const how = hop.mode === "in-place" ? "in-place: replace and restart without draining" : "normal";
        return `${index + 1}. ${hops[index - 1]?.to ?? from} -> ${hop.to}  ${how}${hop.reason ? `. ${hop.reason}` : ""}`;
      });
      for (const line of hops.length > 0 ? lines : [problem ?? `${from} is the target already.`])
        process.stdout.write(`${printable(line)}\n`);
    }
    return problem ? 1 : 0;
  });
}

function productOf(gates: Gates, { product, from, to }: RouteFlags): string {
  const names = productsIn(gates);
  if (product !== undefined) {
    if (names.includes(product)) return product;
    throw new Failure(`There are no gates for "${product}", only for ${names.join(", ")}.`);
  }
  const covers = (name: string): boolean =>
    [from, to].some((version) => inRange(version, gates.products[name]?.versions ?? ">=0"));
  // Salt's versions begin with a year or 3000, so no other product's look like them.
  const fitting = covers("salt") ? ["salt"] : names.filter(covers);
  const [only, other] = fitting.length > 0 ? fitting : names.filter((name) => name !== "salt");
  if (only === undefined)
    throw new Failure(`${from} is not a Salt version: name your product's gates with --gates FILE.`);
  if (other !== undefined) throw new Failure(`The gates are for ${only} and ${other}: choose with --product.`);
  return only;
}
