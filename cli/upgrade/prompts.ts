import confirm from "@inquirer/confirm";
import password from "@inquirer/password";
import { printable } from "../../server/base/text/words.ts";
import type { Login } from "../../upgrade/model/run.ts";
import { Failure } from "../shared/failure.ts";

const PROMPT = { output: process.stderr };

export function canAsk(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}

export async function agree(message: string): Promise<void> {
  if (!canAsk()) throw new Failure("There is no terminal to ask on, so nothing was changed: pass --yes to start.");
  if (!(await wants(message))) throw new Failure("Nothing was changed.");
}

/** A question that the run goes on after, whatever the answer. Ctrl-C ends it. */
export function wants(message: string): Promise<boolean> {
  return confirm({ message, default: false }, PROMPT).catch(() => {
    throw new Failure("Nothing was changed.");
  });
}

export async function askPassword({ url, user }: Login): Promise<string | undefined> {
  if (!canAsk()) return undefined;
  return password({ message: printable(`Password of ${user} at ${url}:`) }, PROMPT).catch(() => undefined);
}
