import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { dedent } from "../../server/base/text/dedent.ts";

/** Writes texts by relative path. One that starts with a line break is dedented. */
export function writeTree(folder: string, files: Record<string, string | Uint8Array>) {
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" && content[0] === "\n" ? dedent(content) : content);
  }
  return folder;
}
