import { expect, test } from "vitest";
import { check } from "../../../server/analysis/analyzer.ts";
import { fix } from "../../../server/analysis/fixer.ts";
import { offersFor } from "../../../server/analysis/verify.ts";
import { AFTER_JOB } from "../../../server/salt/fixes/recipes/commands.ts";
import { checkFixes, findingsIn, ROOT, treeOf, workspaceOf } from "../../support/check.ts";

const NOHUP = "    - name: nohup systemctl restart salt-minion &\n";

/** Why a file's findings have no fix, and how many files `belay fix` changes. */
function outcome(text) {
  const files = { "init.sls": text };
  return {
    reasons: findingsIn(files).flatMap(({ noFix }) => noFix ?? []),
    changed: fix(workspaceOf(files), [ROOT]).texts.size,
  };
}

/** The offer for a file's first finding, had its rule planned this fix. `edits` are pairs of old and new text. */
function offerOf(name, text, edits, more = {}) {
  const workspace = workspaceOf({ [name]: text });
  const [finding] = check(workspace, [ROOT]).findings;
  const spanOf = (old) => ({ path: `${ROOT}/${name}`, start: text.indexOf(old), end: text.indexOf(old) + old.length });
  const plan = { title: "Try", edits: edits.map(([old, text]) => ({ at: spanOf(old), text })), ...more };
  const [offer] = offersFor(workspace, [{ ...finding, plan: () => [plan] }]).values();
  expect(check(workspace, [ROOT]).findings[0], "the trial leaves the workspace as it was").toBe(finding);
  return offer;
}

test("a fix that leaves the file sound passes", () => {
  expect(outcome(`u:\n  cmd.run:\n${NOHUP}\nv: test.nop\n`)).toEqual({ reasons: [], changed: 1 });
});

const SALT = "a:\n  pkg.installed:\n    - version: 1.20\n";
const PUPPET = "exec { 'a':\n  command => '/usr/bin/puppet apply /a.pp',\n}\n";
const ANSIBLE = "- hosts: all\n  tasks:\n    - command: kubectl drain {{ inventory_hostname }}\n";

test.each([
  ["init.sls", SALT, "1.20", "[1.20"],
  ["manifests/site.pp", PUPPET, "}", "}}"],
  ["site.yml", ANSIBLE, "all", "[all"],
])("in %s, a fix that breaks the file or leaves its finding is refused", (name, text, old, broken) => {
  expect(offerOf(name, text, [[old, broken]]).reason).toContain("would no longer load");
  expect(offerOf(name, text, [[old, `${old} # a note`]]).reason).toBe("The finding would remain after the fix.");
});

test("a fix that brings a warning is refused, also in a file that it creates", () => {
  const quote = ["1.20", "'1.20'"];
  expect(offerOf("init.sls", SALT, [quote]).fixes).toHaveLength(1);
  expect(offerOf("init.sls", SALT, [["installed", "instaled"], quote]).reason).toContain("salt/unknown-function");
  const creating = (text) => ({ creates: [{ path: `${ROOT}/new/folder/init.sls`, text }] });
  expect(offerOf("init.sls", SALT, [quote], creating(SALT)).fixes).toEqual([]);
  const including = [["a:", "include: [new.folder]\na:"], quote];
  expect(offerOf("init.sls", SALT, including, creating("b: test.nop\n")).fixes).toHaveLength(1);
});

test("a state is compared with itself under the same answers, in whichever branch it changes", () => {
  const text = `{% set on = salt['cmd.run']('x').split()[0] %}\n${SALT}{% if on %}\nb:\n  test.nop:\n{% if pillar.get('deep') == 'x' %}\n    - order: 7\n{% endif %}\n    - name: b\n{% endif %}\n`;
  const at = { path: `${ROOT}/init.sls`, start: text.indexOf("a:\n"), end: text.indexOf("a:\n") + 1 };
  const more = { intent: { changes: [{ at, may: "change argument", name: "version" }] } };
  const quote = ["1.20", "'1.20'"];
  expect(offerOf("init.sls", text, [quote], more).fixes).toHaveLength(1);
  expect(offerOf("init.sls", text, [quote, ["7", "8"]], more).reason).toBe('The fix would also change "order" of "b".');
  expect(offerOf("init.sls", text, [quote, ["installed", "latest"]], more).reason).toContain('the function of "a"');
});

test("a fix is refused that changes the states of a file which imports its macro", () => {
  const macro =
    "{% macro restart(n) %}\nr-{{ n }}:\n  cmd.run:\n    - name: systemctl restart {{ n }}\n{% endmacro %}\n";
  const files = { "a.sls": `${macro}{{ restart('salt-minion') }}\nlater: test.nop\n` };
  const reasons = (tree) =>
    findingsIn(tree).flatMap(({ rule, noFix }) => (rule === "salt/restart-not-detached" ? [noFix] : []));
  expect(reasons(files)).toEqual([undefined]);
  const importer = "{% from 'a.sls' import restart %}\n{{ restart('nginx') }}\n";
  expect(reasons({ ...files, "b.sls": importer })).toEqual([expect.stringContaining('"r-nginx"')]);
});

test("among many fixes that are tried together, only those that fail are refused", () => {
  const state = (index) =>
    `s${index}:\n  pkg.installed:\n    - version: ${index % 10 === 3 ? `&v${index} ` : ""}1.20\n`;
  const users = [3, 13, 23].map((index) => `t${index}:\n  test.nop:\n    - comment: *v${index}\n`);
  const workspace = workspaceOf({
    "init.sls": [...Array.from({ length: 30 }, (_, index) => state(index)), ...users].join(""),
  });
  const offers = [...offersFor(workspace, check(workspace, [ROOT]).findings).values()];
  expect(offers.flatMap(({ fixes }, index) => (fixes.length === 0 ? index : []))).toEqual([3, 13, 23]);
  expect(fix(workspace, [ROOT]).applied).toHaveLength(27);
});

test("a fix goes in although another finding then holds on fewer hosts", () => {
  const files = {
    "belay.yaml": "runsOutsideAgent: [a.sls]",
    "a.sls": "salt-minion:\n  pkg.installed:\n    - version: '3006.25'",
  };
  expect(findingsIn(checkFixes(treeOf(files))).map(({ message }) => message)).toEqual([
    expect.stringMatching(/^Except on Debian, .*ruled out for rpm/),
  ]);
});

test("the refusal of one branch's fix doesn't keep out a like fix in another branch", () => {
  const restart = `- name: ${AFTER_JOB}; salt-call --local service.restart salt-minion`;
  const text = `
    conf: test.nop
    restart:
      cmd.run:
        ${restart}
    {% if pillar.a %}
        - bg: True
    {% else %}
      cmd.run:
    {% endif %}
        - order: last
        - onchanges:
    {% if pillar.a %}
          - conf
    {% else %}
        ${restart}
    {% endif %}`;
  const tree = treeOf({ "a.sls": text });
  expect(findingsIn(tree).map(({ fixes }) => fixes.length > 0)).toContain(true);
  expect(checkFixes(tree)).not.toEqual(tree);
});
