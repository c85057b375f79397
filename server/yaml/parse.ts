import { isMap, isScalar, isSeq, parseDocument } from "yaml";
import type { YamlDocument, YamlNode } from "./node.ts";

/** Salt and Ansible both read YAML 1.1 through PyYAML, but differ on octal numbers, tags and repeated keys. */
export type Dialect = "salt" | "ansible";

export function parseYaml(text: string, _dialect: Dialect): YamlDocument {
  const document = parseDocument(text, { version: "1.1", uniqueKeys: false });
  const convert = (node: unknown): YamlNode => {
    const [start = 0, end = 0] = (node as { range?: number[] } | null)?.range ?? [];
    if (isMap(node)) {
      const entries = node.items.map(({ key, value }) => ({ key: convert(key), value: convert(value) }));
      return { kind: "map", start, end, entries, flow: node.flow ?? false };
    }
    if (isSeq(node)) return { kind: "list", start, end, items: node.items.map(convert), flow: node.flow ?? false };
    const value = isScalar(node) ? (node.value as string) : null;
    return { kind: "scalar", start, end, value, text: String(value ?? ""), style: "plain", isFloat: false };
  };
  return {
    root: document.contents ? convert(document.contents) : undefined,
    errors: document.errors.map(({ pos, message }) => ({ start: pos[0], end: pos[1], message })),
  };
}
