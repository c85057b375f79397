// Reads the files that flags name.
import { readFileSync } from "node:fs";
import { decode } from "../../server/base/text/decode.ts";
import { SourceFile } from "../../server/base/text/source-file.ts";
import { causeOf, toPath } from "../../server/disk/files.ts";
import { plainData } from "../../server/syntax/yaml/node.ts";
import { parseYaml } from "../../server/syntax/yaml/parse.ts";
import { Failure } from "./failure.ts";

export function readText(name: string): SourceFile {
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(name);
  } catch (error) {
    throw new Failure(`Can't read ${name}: ${causeOf(error)}.`);
  }
  const file = decode(toPath(name), bytes);
  if (file instanceof SourceFile) return file;
  throw new Failure(`${name}: ${file.reason}`);
}

export function readMapping(name: string): Record<string, unknown> {
  return mappingIn(name, readText(name));
}

export function mappingIn(name: string, file: SourceFile): Record<string, unknown> {
  const { root, errors } = parseYaml(file.text, "salt");
  const [error] = errors;
  if (error) throw new Failure(`${name}:${file.position(error.start).line + 1}: ${error.message}`);
  if (root && root.kind !== "map") throw new Failure(`${name} must hold a mapping, in YAML or JSON.`);
  return root ? (plainData(root) as Record<string, unknown>) : {};
}
