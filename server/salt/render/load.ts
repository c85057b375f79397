import { spendOnText } from "../../jinja/values/budget.ts";
import { notKnown, raise } from "../../jinja/values/failure.ts";
import { fromYaml } from "../../jinja/values/from-yaml.ts";
import type { Value } from "../../jinja/values/value.ts";
import { hasUnknown } from "../../text/unknown.ts";
import type { YamlDocument } from "../../yaml/node.ts";
import { parseYaml } from "../../yaml/parse.ts";

/** A formula's defaults are loaded for each of its files on each host, so recent texts are parsed only once. */
const recent = new Map<string, YamlDocument>();
const MAX_RECENT_CHARACTERS = 8_000_000;
const PARSING_COST = 16;
let recentCharacters = 0;

/** New values for a YAML text, or for JSON, which is YAML too. */
export function loadYaml(text: string): Value {
  spendOnText(text.length * 4);
  let document = recent.get(text);
  if (!document) {
    for (let round = 0; round < PARSING_COST; round++) spendOnText(text.length);
    recentCharacters += text.length;
    if (recentCharacters > MAX_RECENT_CHARACTERS) {
      recent.clear();
      recentCharacters = text.length;
    }
    document = parseYaml(text, "salt");
    recent.set(text, document);
  }
  const [error] = document.errors;
  if (error) return hasUnknown(text) ? notKnown() : raise(`the loaded text is not valid YAML: ${error.message}`);
  return fromYaml(document.root, `yaml(${text.length})`);
}
