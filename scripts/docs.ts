import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { RULE_DOCS, ruleDocs } from "./rule-docs.ts";

rmSync(RULE_DOCS, { recursive: true, force: true });
for (const [name, text] of ruleDocs()) {
  const path = join(RULE_DOCS, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
