// The fixes that upgrade, pin or hold Salt: each text before and after, and each refusal with its reason.
import { expect, test } from "vitest";
import { builtFormula } from "../../../scripts/formula.ts";
import { withChecksums } from "../../../server/base/formula-copy.ts";
import { dedent } from "../../../server/base/text/dedent.ts";
import { checkFixes, findingsIn, ROOT, treeOf } from "../../support/check.ts";
import { formulaTree } from "../../support/formula.ts";
import { onlyOn, sls, state } from "./support/sample.ts";

const IMPORT = '{% from "salt_upgrade/upgrade.jinja" import guarded_upgrade with context %}';
const COMMENT = "# Upgrades Salt after the run, and rolls a bad release back. See salt_upgrade/README.md.";

const fixedTree = (files) =>
  Object.fromEntries([...checkFixes(treeOf(files))].map(([path, text]) => [path.slice(ROOT.length + 1), text]));

const UPGRADES = {
  "pkg.latest": [
    `
    salt-minion:
      pkg.latest:
        - refresh: False
        - fromrepo: stable`,
    `
    salt-minion:
      pkg.installed:
        - refresh: False
        - fromrepo: stable

    ${IMPORT}
    ${COMMENT}
    salt-minion-upgrade:
      cmd.run:
        {{ guarded_upgrade("latest", fromrepo="stable", refresh=False) | indent(4) }}
        - require:
          - pkg: salt-minion`,
  ],
  "a version from pillar, which may be latest, in a file that indents by four": [
    `
    agent:
        pkg.installed:
            - name: salt-minion
            - version: {{ pillar.get('salt_version', 'latest') }}
            - onlyif: test -e /etc/go`,
    `
    agent:
        pkg.installed:
            - name: salt-minion
            - version: {{ pillar.get('salt_version', 'latest') }}
            - onlyif: test -e /etc/go
            - creates: /usr/bin/salt-minion  # Only the first install.

    ${IMPORT}
    ${COMMENT}
    agent-upgrade:
        cmd.run:
            {{ guarded_upgrade(pillar.get('salt_version', 'latest')) | indent(8) }}
            - onlyif: test -e /etc/go
            - require:
              - pkg: agent`,
  ],
  "a master and a minion that are pinned and held": [
    `
    {% set release = '3008.4' %}
    salt:
      pkg.installed:
        - pkgs:
          - salt-minion: {{ release }}-0
          - salt-master: {{ release }}-0
        - hold: True`,
    `
    {% set release = '3008.4' %}
    salt:
      pkg.installed:
        - pkgs:
          - salt-minion: {{ release }}-0
          - salt-master: {{ release }}-0
        - hold: True
        - creates: [/usr/bin/salt-minion, /usr/bin/salt-master]  # Only the first install.

    ${IMPORT}
    ${COMMENT}
    salt-upgrade:
      pkg.held:
        - name: salt-minion
      cmd.run:
        {{ guarded_upgrade(release ~ "-0") | indent(4) }}
        - require:
          - pkg: salt`,
  ],
  "Salt among other packages": [
    `
    repo: test.nop

    tools:
      pkg.latest:
        - pkgs:
          - curl
          - salt-minion
        - require:
          - test: repo`,
    `
    repo: test.nop

    ${IMPORT}
    ${COMMENT}
    tools-salt:
      pkg.installed:
        - name: salt-minion
        - require:
          - test: repo
      cmd.run:
        {{ guarded_upgrade("latest") | indent(4) }}
        - require:
          - pkg: tools

    tools:
      pkg.latest:
        - pkgs:
          - curl
        - require:
          - test: repo`,
  ],
  "restarts that only follow the upgrade": [
    `
    salt-minion:
      pkg.latest: []
      service.running:
        - watch:
          - pkg: salt-minion

    restart:
      cmd.run:
        - name: salt-call --local service.restart salt-minion
        - bg: True
        - onchanges:
          - pkg: salt-minion`,
    `
    salt-minion:
      pkg.installed: []
      service.running:
        - require:
          - pkg: salt-minion

    ${IMPORT}
    ${COMMENT}
    salt-minion-upgrade:
      cmd.run:
        {{ guarded_upgrade("latest") | indent(4) }}
        - require:
          - pkg: salt-minion`,
  ],
  "a command": [
    `
    {% set version = '3008.4' %}
    upgrade:
      cmd.run:
        - name: apt-get update && apt-get -y install salt-common={{ version }} salt-minion={{ version }}
        - order: last
        - unless: test -e /etc/frozen`,
    `
    {% set version = '3008.4' %}
    ${IMPORT}
    ${COMMENT}
    upgrade:
      cmd.run:
        {{ guarded_upgrade(version) | indent(4) }}
        - unless: test -e /etc/frozen`,
  ],
  "a call with a version from pillar": [
    `
    upgrade:
      module.run:
        - pkg.install:
          - name: salt-minion
          - version: {{ pillar.get('version', '3008.4') }}`,
    `
    ${IMPORT}
    ${COMMENT}
    upgrade:
      cmd.run:
        {{ guarded_upgrade(pillar.get('version', '3008.4')) | indent(4) }}`,
  ],
};

test.for(Object.entries(UPGRADES))("the upgrade fix of %s", ([, [before, after]]) => {
  const tree = fixedTree({ "agent.sls": before });
  expect(tree).toEqual({ "agent.sls": dedent(after), ...formulaTree() });
  expect(findingsIn(tree)).toEqual([]);
  expect(dedent(after).split("\n").length - dedent(before).split("\n").length).toBeLessThanOrEqual(12);
});

test.for([
  [
    "apt, where the upgrade waits for it",
    onlyOn("Debian", "patch: pkg.uptodate\n"),
    onlyOn(
      "Debian",
      dedent(`
        # Keeps the upgrade below from restarting the minion in mid-run.
        patch-hold-salt:
          pkg.held:
            - name: salt-minion
            - require_in:
              - pkg: patch

        patch: pkg.uptodate`),
    ),
  ],
  [
    "any host, where yum may lack its plugin and patching must go on",
    "patch: pkg.uptodate",
    `
    # Keeps the upgrade below from restarting the minion in mid-run. dnf and yum need their versionlock plugin for it.
    patch-hold-salt:
      pkg.held:
        - name: salt-minion
        - onlyif: dpkg -s salt-minion || rpm -q salt-minion
        - order: first
        - failhard: False

    patch: pkg.uptodate`,
  ],
])("the hold for %s", ([, before, after]) => {
  expect(fixedTree({ "os.sls": before })).toEqual({ "os.sls": dedent(after) });
});

test.for([
  [
    "a state",
    onlyOn("Debian", state("salt-minion", "pkg.installed", "version: '3008.4'")),
    onlyOn(
      "Debian",
      state("salt-minion", "pkg.installed", "pkgs:\n  - salt-minion: '3008.4'\n  - salt-common: '3008.4'"),
    ),
  ],
  [
    "a command",
    state("agent", "cmd.run", "name: apt-get -y install salt-minion=3008.4"),
    state("agent", "cmd.run", "name: apt-get -y install salt-common=3008.4 salt-minion=3008.4"),
  ],
])("salt-common is pinned in %s", ([, before, after]) => {
  expect(fixedTree({ "belay.yaml": "runsOutsideAgent: ['*']", "image.sls": before })["image.sls"]).toBe(dedent(after));
});

const LATEST = state("salt-minion", "pkg.latest");
const command = (line, ...more) => state("up", "cmd.run", `name: ${line}`, ...more);
const on = (yes, no) => `{% if pillar.get('a') %}\n${yes}\n{% else %}\n${no}\n{% endif %}\n`;

test.for([
  [command("yum -y update salt-minion && reboot"), "does more than upgrade Salt"],
  [command("sed -i s/3006/3007/ /etc/yum.repos.d/salt.repo; yum -y update salt-minion"), "does more than upgrade Salt"],
  [command("yum versionlock delete salt-minion; yum -y update salt-minion"), "does more than upgrade Salt"],
  [command("nohup sh -c './prepare.sh; yum -y update salt-minion' &"), "does more than upgrade Salt"],
  [command("apt-get -y install git salt-minion"), "installs git"],
  [command("yum -y --enablerepo=salt-3007 update salt-minion"), "options that it would lose"],
  [command("dnf -y downgrade salt-minion"), "options that it would lose"],
  [command("apt-get -y install {{ pillar.get('package', 'salt-minion') }}"), "Jinja writes a part of the command"],
  [command("yum -y update salt-minion", "runas: ops"), "under a user"],
  [command("yum -y update salt-minion", "env:\n  - https_proxy: http://proxy:3128"), "an environment of its own"],
  [command("dpkg -i /tmp/salt-minion_3008.4_amd64.deb"), "gets Salt in another way"],
  [
    `up:\n  cmd.run:\n${on("    - name: apt-get -y install salt-minion", "    - name: yum -y update salt-minion")}`,
    "several commands",
  ],
  [
    sls(command("yum -y update salt-minion"), state("next", "test.nop", "require:\n  - cmd: up")),
    '"next" waits for "up"',
  ],
  [sls(LATEST, state("extras", "cmd.run", "onchanges:\n  - pkg: salt-minion")), '"extras" waits for "salt-minion"'],
  [state("salt-minion", "pkg.latest", "unless: ./frozen", "cwd: /opt"), "guard runs under"],
  [state("salt-minion", "pkg.latest", "skip_verify: True"), 'nothing like "skip_verify"'],
  [state("venv-salt-minion", "pkg.latest"), "does not upgrade the package venv-salt-minion"],
  [state("salt-minion", "pkg.installed", "version: '>=3008.4'"), "takes one version"],
  [
    state("s", "pkg.installed", "pkgs:\n  - salt-minion: '3008.4'\n  - salt-api: '3008.4'"),
    "Where salt-api is missing",
  ],
  [state("s", "pkg.installed", "pkgs:\n  - salt-minion: '3008.4'\n  - salt-common: '3008.3'"), "different versions"],
  [`#!yaml\n${LATEST}`, "called through Jinja"],
])("the upgrade fix refuses %j", ([text, reason]) => {
  const found = findingsIn({ "agent.sls": text }).filter(({ rule }) => /upgrade-in-run|detach-inside/.test(rule));
  expect(found[0]?.noFix).toContain(reason);
});

const PATCH = state("patch", "pkg.uptodate");

test.for([
  [{ "a.sls": PATCH, "b.sls": PATCH }, "2 states upgrade every package"],
  [{ "a.sls": PATCH, "agent.sls": LATEST }, 'would also stop "salt-minion"'],
  [{ "a.sls": state("upgrade-salt", "pkg.uptodate") }, "how Salt is upgraded"],
  [
    { "a.sls": sls(PATCH, state("r", "cmd.run", "name: systemctl restart salt-minion", "onchanges:\n  - pkg: patch")) },
    "how Salt is upgraded",
  ],
])("the hold is refused for %j", ([files, reason]) => {
  expect(findingsIn(files).find(({ rule }) => rule === "salt/system-upgrade")?.noFix).toContain(reason);
});

const CALL = `${IMPORT}\nup:\n  cmd.run:\n    {{ guarded_upgrade("3008.4") | indent(4) }}\n`;
const rulesIn = (files, options = {}) => findingsIn(files, options).map(({ rule, severity }) => `${severity} ${rule}`);

test("the formula is written once for a tree, into its root", () => {
  const files = { "salt/top.sls": "base: {'*': [a.minion]}", "salt/a/minion.sls": LATEST, "salt/b.sls": LATEST };
  const created = Object.keys(fixedTree(files)).filter((path) => !(path in files));
  expect(created.sort()).toEqual(
    Object.keys(formulaTree())
      .map((path) => `salt/${path}`)
      .sort(),
  );
});

test("a version that a gate rules out is still fixed, and still reported where it is called for", () => {
  const tree = fixedTree({ "a.sls": onlyOn("RedHat", state("salt-minion", "pkg.installed", "version: '3006.25'")) });
  expect(findingsIn(tree)).toMatchObject([{ rule: "salt/blocked-version", path: "a.sls", line: 11 }]);
});

test("an apt command is fixed although a gate for rpm rules its version out", () => {
  const command = "name: nohup apt-get -y install salt-minion=3006.25 salt-common=3006.25 &";
  const tree = fixedTree({ "a.sls": state("a", "cmd.run", command, "order: last", "unless: test -e /done") });
  expect(tree["a.sls"]).toContain('guarded_upgrade("3006.25")');
});

test("a call needs the formula, which its fix writes", () => {
  expect(rulesIn({ "a.sls": CALL })).toEqual(["warning salt/stale-formula"]);
  expect(fixedTree({ "a.sls": CALL })).toEqual({ "a.sls": CALL, ...formulaTree() });
});

test("the check knows what a call does, and has nothing against the formula's own rollout", () => {
  const orchestration = state("all", "salt.state", "tgt: '*'", "sls: a");
  expect(rulesIn({ ...formulaTree(), "a.sls": CALL, "orch.sls": orchestration })).toContain(
    "warning salt/upgrade-not-verified",
  );
  const pillar = { minions: ["web1", "web2", "web3"], version: "3008.4" };
  const settings = builtFormula()["settings.yaml"].replace("version: null", 'version: "3008.4"');
  expect(rulesIn({ ...formulaTree(), "salt_upgrade/settings.yaml": settings }, { pillar })).toEqual([]);
});

/** A copy whose script differs from today's, with settings that the user has changed. */
function copyBy(belay: string) {
  const { "checksums.json": _, ...files } = builtFormula();
  const copy = withChecksums(belay, { ...files, "files/host.sh": "# Another guard.\n" });
  const tree = Object.fromEntries(Object.entries(copy).map(([name, text]) => [`salt_upgrade/${name}`, text]));
  return { ...tree, "salt_upgrade/settings.yaml": files["settings.yaml"].replace("attempt: 1", "attempt: 2") };
}

test("an unedited copy from an earlier Belay is brought up to date, and keeps its settings", () => {
  const copy = copyBy("0.0.1");
  expect(rulesIn(copy)).toEqual(["info salt/stale-formula"]);
  expect(fixedTree(copy)).toEqual({
    ...formulaTree(),
    "salt_upgrade/settings.yaml": copy["salt_upgrade/settings.yaml"],
  });
});

test("a copy that is edited, or from a later Belay, is left alone", () => {
  expect(rulesIn({ ...copyBy("0.0.1"), "salt_upgrade/files/host.sh": "# Mine." })).toEqual([]);
  expect(rulesIn(copyBy("99.0.0"))).toEqual([]);
});

test("a folder of that name that Belay did not write is never overwritten", () => {
  const [finding] = findingsIn({ "agent.sls": LATEST, "salt_upgrade/init.sls": "mine: test.nop" });
  expect(finding?.noFix).toContain("would overwrite salt_upgrade/init.sls");
});
