import { forRecentTexts } from "../../base/text/recent.ts";
import { hasUnknown } from "../../base/text/unknown.ts";
import { metered, spend } from "../../syntax/jinja/values/budget.ts";
import { deepCopy, freeze } from "../../syntax/jinja/values/convert.ts";
import { notKnown, raise } from "../../syntax/jinja/values/failure.ts";
import { fromYaml } from "../../syntax/jinja/values/from-yaml.ts";
import type { Value } from "../../syntax/jinja/values/value.ts";
import { parseYaml } from "../../syntax/yaml/parse.ts";

const CHARACTERS_PER_STEP = 16;

/** A formula's defaults are loaded for each of its files on each host. */
const frozenValueOf = forRecentTexts(8_000_000, (text) => {
  const { root, errors } = parseYaml(text, "salt");
  let value: Value = null;
  // Its own budget, so that the caller's is the same whether or not the text was at hand.
  metered(() => {
    value = fromYaml(root, `yaml(${text.length})`);
    freeze([value]);
  });
  return { value, error: errors[0]?.message };
});

/** New values for a YAML text, or for JSON, which is YAML too. */
export function loadYaml(text: string): Value {
  spend(text.length / CHARACTERS_PER_STEP);
  const loaded = frozenValueOf(text);
  if (loaded.error === undefined) return deepCopy(loaded.value);
  return hasUnknown(text) ? notKnown() : raise(`the loaded text is not valid YAML: ${loaded.error}`);
}
