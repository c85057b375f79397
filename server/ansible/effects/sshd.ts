import { perTask } from "../tasks/play-task.ts";
import { readingsOf } from "./commands.ts";
import { writesOf, writesOfCommand } from "./files.ts";

/** In any other folder, it is a container's. */
const SSHD_CONFIG = /(\/etc|ssh|\uFDD0)\/sshd_config(\.d\/[^/]+)?$/;

/** The texts that a task puts into sshd's configuration, through a module or a command. */
export const sshdLinesOf = perTask((step): readonly string[] => {
  const commands = readingsOf(step).flatMap((reading) => reading.commands);
  const writes = [...writesOf(step, SSHD_CONFIG), ...commands.flatMap((it) => writesOfCommand(it, SSHD_CONFIG))];
  return writes.map(({ text }) => text);
});
