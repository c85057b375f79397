import { expect, test } from "vitest";
import { STRUCTURE_RULES } from "../../../server/salt/rules/registry.ts";
import { findingsIn, ROOT } from "../../support/check.ts";
import { Dice } from "../../support/dice.ts";
import { SALT_RELEASES } from "../../support/salt.ts";
import { objectionsOf } from "./real-salt.ts";

const COUNT = Number(process.env.BELAY_DAMAGED ?? 80);

const BASE = "tools: test.nop\n";
const SOUND = `include:
  - .base
{% set port = 80 %}
nginx:
  pkg.installed: []
  service.running:
    - enable: true
    - watch:
      - file: config
    - require:
      - pkg: nginx
      - sls: web.base
config:
  file.managed:
    - name: /etc/nginx/{{ port }}.conf
    - context:
        port: {{ port }}
    - require_in:
      - user: accounts
accounts:
  user:
    - present
    - names:
      - ann
      - bob:
        - shell: /bin/sh
reload:
  cmd.run:
    - order: last
    - onchanges:
      - config
extend:
  tools:
    test:
      - listen_in:
        - service: nginx
`;

/** What a hand does to a line by mistake. */
const SLIPS = [
  () => "",
  (line) => ` ${line}`,
  (line) => `  ${line}`,
  (line) => line.replace(/^ {2}/, ""),
  (line) => `${line}\n${line}`,
  (line) => `${line}:`,
  (line) => line.replace("- ", ""),
  (line) => line.replace("- ", "-"),
  (line) => line.replace(/\w/, "- $&"),
  (line) => line.replace(":", ""),
  (line) => line.replace(": ", ":"),
  (line) => line.replace(/: .*/, ":"),
  (line) => line.replace(/: (.*)/, ": [$1]"),
  (line) => line.replace(/([a-z])([a-z])(?=:)/, "$2$1"),
  (line) => line.replace(/([a-z])([a-z])$/, "$2$1"),
];

function damaged() {
  const lines = SOUND.split("\n");
  const all = lines.flatMap((line, at) =>
    SLIPS.map((slip) => ({ change: `${at + 1}: ${slip(line)}`, text: lines.with(at, slip(line)).join("\n") })),
  );
  const pool = [...new Map(all.filter(({ text }) => text !== SOUND).map((each) => [each.text, each])).values()];
  const dice = new Dice(1);
  return Array.from({ length: Math.min(COUNT, pool.length) }, () => pool.splice(dice.below(pool.length), 1)[0]);
}

test.concurrent.for(SALT_RELEASES)(
  "after one slip, Belay reports a file where Salt %s objects to it",
  async (saltVersion) => {
    const cases = [{ change: "none", text: SOUND }, ...damaged()];
    const trees = cases.map(({ text }) => ({ files: { "web/init.sls": text, "web/base.sls": BASE }, names: ["web"] }));
    const objections = await objectionsOf(saltVersion, trees);
    const ids = STRUCTURE_RULES.map(({ id }) => id);
    const results = cases.map(({ change }, index) => ({
      change,
      salt: objections[index],
      belay: findingsIn(trees[index].files, { saltVersion, roots: [ROOT] }).filter(({ rule }) => ids.includes(rule)),
    }));
    expect(results[0]).toEqual({ change: "none", salt: undefined, belay: [] });
    const refused = results.filter(({ salt }) => salt);
    const missed = refused.filter(({ belay }) => belay.length === 0).map(({ change, salt }) => `${change} (${salt})`);
    // Salt skips the `onchanges` state here, and looks for its function only once something has changed.
    const isAlarm = ({ severity, message }) => severity === "error" && !/ignores it|"cmd\.r/.test(message);
    const falseAlarms = results.flatMap(({ change, salt, belay }) =>
      salt ? [] : belay.filter(isAlarm).map(({ message }) => `${change} (${message})`),
    );
    console.log(
      `Salt ${saltVersion} objects to ${refused.length} of ${results.length - 1} files, and Belay reports ${refused.length - missed.length} of those.`,
    );
    expect({ falseAlarms, missed }).toEqual({ falseAlarms: [], missed: [] });
    expect(refused.length).toBeGreaterThan(results.length / 2);
  },
);
