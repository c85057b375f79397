import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../host.ts";
import type { Lab } from "../lab.ts";

/** Hooks that stand for a load balancer: each notes its call, with the time, in a file on this machine. */
export function hookLog(lab: Lab, [{ name }]: Host[]) {
  const file = `${name}.hooks`;
  const note = (word: string) => `echo "${word} $BELAY_HOST $(date +%s) $BELAY_OUTCOME" >>${file}`;
  const calls = () => {
    const path = join(lab.workspace, file);
    const lines = existsSync(path) ? readFileSync(path, "utf8").trimEnd().split("\n") : [];
    return lines
      .map((line) => line.split(" "))
      .map(([hook, id, time, outcome]) => ({ hook, id, time: Number(time), outcome }));
  };
  return {
    flags: ["--before", note("before"), "--after", note("after")],
    /** Such as "before, after rebooted". */
    of: (host: Host) =>
      calls()
        .filter(({ id }) => id === host.name)
        .map(({ hook, outcome }) => [hook, outcome].filter(Boolean).join(" "))
        .join(", "),
    timeOf: (host: Host, hook: string) =>
      calls().find((call) => call.id === host.name && call.hook === hook)?.time ??
      assert.fail(`No ${hook} for ${host.name}.`),
    mostOut() {
      let out = 0;
      return Math.max(...calls().map(({ hook }) => (hook === "before" ? ++out : --out)));
    },
  };
}
