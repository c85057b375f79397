import { spawnSync } from "node:child_process";

const FOUND_SOMETHING = 1;

console.log("$ belay check examples\n");
const { status } = spawnSync(process.execPath, ["dist/belay.js", "check", "examples"], { stdio: "inherit" });
console.log("\nTo see the fixes: node dist/belay.js fix --diff examples");

// The examples are faulty on purpose.
process.exitCode = status === FOUND_SOMETHING ? 0 : 1;
