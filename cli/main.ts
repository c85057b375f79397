import { CommanderError } from "commander";
import { printable } from "../server/base/text/words.ts";
import { buildProgram } from "./program.ts";
import { Failure } from "./shared/failure.ts";
import { fitted, widthOf } from "./shared/wrap.ts";

const COULD_NOT_RUN = 2;

// A reader that has seen enough, such as `head`, is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") report(error);
});

// Left to find the arguments itself, Commander takes the script for one of them when an editor runs it in Electron.
buildProgram()
  .parseAsync(process.argv)
  .catch((error: unknown) => {
    // Commander has printed its own message.
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_RUN;
    else report(error);
  });

function report(error: unknown): void {
  if (process.env.BELAY_DEBUG) console.error(error);
  const cause = error instanceof Error ? error.message : String(error);
  const sentence = error instanceof Failure ? cause : `Internal error: ${cause} (BELAY_DEBUG=1 shows where).`;
  process.stderr.write(fitted([`belay: ${printable(sentence)}`], widthOf(process.stderr)));
  process.exitCode = COULD_NOT_RUN;
}
