import { UpgradeError } from "../../upgrade/model/error.ts";
import { Failure } from "../shared/failure.ts";

/** Runs a command, with the upgrader's errors as exit status 2. */
export async function failing(command: () => number | Promise<number>): Promise<number> {
  try {
    return await command();
  } catch (error) {
    throw error instanceof UpgradeError ? new Failure(error.message) : error;
  }
}
