import { valueAt } from "../../../syntax/yaml/node.ts";
import { parseYaml } from "../../../syntax/yaml/parse.ts";

/** A text as YAML, in quotes only if Salt would otherwise read something else. Jinja is left as it is. */
export function asScalar(text: string): string {
  if (/\{[{%]/.test(text)) return text;
  const { root, errors } = parseYaml(`key: ${text}\n`, "salt");
  const read = valueAt(root, "key");
  const isPlain = errors.length === 0 && read?.kind === "scalar" && read.value === text && !/[,[\]{}]/.test(text);
  return isPlain ? text : `'${text.replaceAll("'", "''")}'`;
}
