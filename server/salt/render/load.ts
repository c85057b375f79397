import { metered, spend } from "../../jinja/values/budget.ts";
import { deepCopy, freeze } from "../../jinja/values/convert.ts";
import { notKnown, raise } from "../../jinja/values/failure.ts";
import { fromYaml } from "../../jinja/values/from-yaml.ts";
import type { Value } from "../../jinja/values/value.ts";
import { hasUnknown } from "../../text/unknown.ts";

import { parseYaml } from "../../yaml/parse.ts";

/** A formula's defaults are loaded for each of its files on each host, so recent texts are parsed only once. */
const recent = new Map<string, { value: Value; error: string | undefined }>();
const MAX_RECENT_CHARACTERS = 8_000_000;
const CHARACTERS_PER_STEP = 16;
let recentCharacters = 0;

/** New values for a YAML text, or for JSON, which is YAML too. */
export function loadYaml(text: string): Value {
  spend(text.length / CHARACTERS_PER_STEP);
  let loaded = recent.get(text);
  if (!loaded) {
    recentCharacters += text.length;
    if (recentCharacters > MAX_RECENT_CHARACTERS) {
      recent.clear();
      recentCharacters = text.length;
    }
    const { root, errors } = parseYaml(text, "salt");
    loaded = { value: null, error: errors[0]?.message };
    const entry = loaded;
    // Its own budget, so that the caller's is the same whether or not the text was at hand.
    metered(() => {
      entry.value = fromYaml(root, `yaml(${text.length})`);
      freeze([entry.value]);
    });
    recent.set(text, loaded);
  }
  if (loaded.error === undefined) return deepCopy(loaded.value);
  return hasUnknown(text) ? notKnown() : raise(`the loaded text is not valid YAML: ${loaded.error}`);
}
