import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checkFixes, findingsIn, treeOf } from "../../support/check.ts";
import { CONF, LATER, sls, state, WATCH } from "./support/sample.ts";

const minion = (...args) => state("salt-minion", "service.running", ...args, WATCH);
const check = (...args) => state("check", "cmd.run", ...args);

/** The state that the fix adds. */
function restartIn(...states) {
  const [fixed] = checkFixes(treeOf({ "init.sls": sls(CONF, ...states, LATER) })).values();
  return /^salt-minion-restart:\n(.+\n)+/m.exec(fixed)[0];
}

const AFTER_SERVICE = "- require:\n      - service: salt-minion\n";

test("a restart that a failed state held back is still held back after the fix", () => {
  expect(restartIn(check(), minion("require:\n  - cmd: check"))).toContain(AFTER_SERVICE);
  expect(restartIn(check("require_in:\n  - service: salt-minion"), minion())).toContain(AFTER_SERVICE);
  expect(restartIn(check(), minion())).not.toContain("require");
});

test.each(["onchanges", "onfail"])("the restart keeps the service's %s", (kind) => {
  expect(restartIn(check(), minion(`${kind}:\n  - cmd: check`))).toContain(`- ${kind}:\n      - cmd: check\n`);
});

test("there is no fix where another state writes the guard", () => {
  const found = findingsIn({
    "init.sls": sls(CONF, check("onchanges_in:\n  - service: salt-minion"), minion(), LATER),
  });
  expect(found.map(({ rule, noFix }) => [rule, noFix])).toEqual([
    ["salt/restart-in-run", expect.stringContaining("Another state gives it a condition")],
  ]);
});

test("a restart waits for the unit that the formula's script starts", () => {
  const script = readFileSync(new URL("../../../upgrade/host/posix/systemd.sh", import.meta.url), "utf8");
  const [, unit] = /systemd-run .*--unit "([\w-]+)\$RUN"/.exec(script);
  expect(restartIn(state("salt-master", "pkg.latest"), minion())).toContain(`is-active '${unit}*'`);
});
