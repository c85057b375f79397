import { executionFunctionsOf, executionModules } from "../../../catalog/names.ts";
import { ANY_FUNCTION, type CustomModules } from "../../../tree/custom-states.ts";
import { intended } from "../structure/typos.ts";

/** The execution function that a name such as `pillar.gte` is one slip away from. */
export function functionMeant(name: string, custom: CustomModules): string | undefined {
  const [module = "", fun = ""] = name.split(".");
  const own = [...executionFunctionsOf(module), ...(custom.get(module) ?? [])];
  if (own.includes(fun) || own.includes(ANY_FUNCTION)) return undefined;
  const home = own.length > 0 || module.length < 4 ? module : intended(module, executionModules(), 1);
  if (home === undefined) return undefined;
  const meant = home === module ? intended(fun, own, 1) : executionFunctionsOf(home).find((each) => each === fun);
  return meant && `${home}.${meant}`;
}
