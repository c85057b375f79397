import { UNKNOWN } from "../../../base/text/unknown.ts";
import type { YamlNode } from "../../yaml/node.ts";
import { Unknown } from "./unknown.ts";
import { Dict, Float, type Value } from "./value.ts";

/** A template's value for YAML. An alias gives the same object, as in Python. `origin` names its unknown scalars. */
export function fromYaml(root: YamlNode | undefined, origin: string): Value {
  const converted = new Map<YamlNode, Value>();
  const convert = (node: YamlNode): Value => {
    if (node.kind === "scalar") {
      if (node.value === UNKNOWN) return new Unknown(`${origin}@${node.start}`);
      return node.isFloat && typeof node.value === "number" ? new Float(node.value) : node.value;
    }
    let value = converted.get(node);
    if (value) return value;
    if (node.kind === "list") value = node.items.map(convert);
    else {
      value = new Dict();
      for (const entry of node.entries) {
        const key = convert(entry.key);
        value.set(Array.isArray(key) || key instanceof Dict ? UNKNOWN : key, convert(entry.value));
      }
    }
    converted.set(node, value);
    return value;
  };
  return root ? convert(root) : null;
}
