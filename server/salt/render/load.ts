import { forRecentTexts } from "../../base/text/recent.ts";
import { hasUnknown } from "../../base/text/unknown.ts";
import { metered, spend } from "../../syntax/jinja/values/budget.ts";
import { deepCopy, freeze } from "../../syntax/jinja/values/convert.ts";
import { notKnown, OverBudget, raise } from "../../syntax/jinja/values/failure.ts";
import { fromYaml } from "../../syntax/jinja/values/from-yaml.ts";
import type { Value } from "../../syntax/jinja/values/value.ts";
import type { YamlError } from "../../syntax/yaml/node.ts";
import { parseYaml } from "../../syntax/yaml/parse.ts";

const CHARACTERS_PER_STEP = 16;

/** A formula's defaults are loaded for each of its files on each host. */
const quickValueOf = forRecentTexts(8_000_000, (text) => frozenValueOf(text, false));
const exhaustiveValueOf = forRecentTexts(8_000_000, (text) => frozenValueOf(text, true));

function frozenValueOf(text: string, exhaustive: boolean): { value: Value; error: YamlError | undefined } {
  const { root, errors } = parseYaml(text, "salt", exhaustive);
  let value: Value = null;
  // Its own budget, so that the caller's is the same whether or not the text was at hand.
  metered(() => {
    value = fromYaml(root, `yaml(${text.length})`);
    freeze([value]);
  });
  return { value, error: errors[0] };
}

/** New values for a YAML text, or for JSON, which is YAML too. */
export function loadYaml(text: string, exhaustive: boolean): Value {
  spend(text.length / CHARACTERS_PER_STEP);
  const loaded = (exhaustive ? exhaustiveValueOf : quickValueOf)(text);
  if (loaded.error === undefined) return deepCopy(loaded.value);
  if (loaded.error.isLimit) throw new OverBudget("A loaded YAML text is too large or too deep.");
  return hasUnknown(text)
    ? notKnown()
    : raise(`the loaded text is not valid YAML: ${loaded.error.message.replace(/\.$/, "")}`);
}
