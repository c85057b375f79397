import { isAscii } from "node:buffer";
import { readFileSync } from "node:fs";
import { Script } from "node:vm";

/** The commands that run too briefly to pay for loading the language server and the upgrader. */
const BRIEF_COMMANDS = ["check", "fix", "order", "rules"];

export function bundleFor(command = ""): "brief" | "whole" {
  return BRIEF_COMMANDS.includes(command) ? "brief" : "whole";
}

/** V8 doesn't notice every difference between two builds of itself, so the name says which Node made it. */
export function bytecodeFileOf(bundle: string): string {
  return `${bundle}.${process.version}-${process.platform}-${process.arch}.bytecode`;
}

/** A CommonJS file as a script that gives its function. V8 compiles it afresh if it doesn't accept the bytecode. */
export function scriptOf(bundle: string, bytecode?: Buffer): Script {
  const bytes = readFileSync(bundle);
  const text = bytes.toString(isAscii(bytes) ? "latin1" : "utf8");
  const source = `(function (exports, require, module, __filename, __url) {${text}\n})`;
  return new Script(source, { filename: bundle, cachedData: bytecode });
}
