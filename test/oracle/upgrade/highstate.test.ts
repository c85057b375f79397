// What a host says of its highstate, and what Belay makes of it. The Salt is real, and reads its tree from a folder.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test as base, describe } from "vitest";
import { eject } from "../../../upgrade/eject/eject.ts";
import { Facts } from "../../../upgrade/host/protocol.ts";
import program from "../../../upgrade/host/salt-states.py";
import { judgeHighstate } from "../../../upgrade/salt/highstate/judge.ts";
import { thisMachine } from "../../lab/shell.ts";
import { realSalt } from "../../support/salt.ts";

const [OLD, NEW] = ["3006.25", "3008.4"];
const factsOf = (output: string) => new Facts({ output, error: "" });

class Minion {
  readonly folder = fs.mkdtempSync(join(tmpdir(), "belay-highstate-"));

  write(files: Record<string, string>, settings = {}) {
    const own = {
      id: "web1",
      root_dir: this.folder,
      file_client: "local",
      enable_fqdns_grains: false,
      file_roots: { base: [`${this.folder}/srv`] },
      pillar_roots: { base: [`${this.folder}/pillar`] },
      extension_modules: `${this.folder}/synced`,
    };
    for (const [name, text] of Object.entries({ minion: JSON.stringify({ ...own, ...settings }), ...files })) {
      fs.mkdirSync(dirname(join(this.folder, name)), { recursive: true });
      fs.writeFileSync(join(this.folder, name), text);
    }
  }

  async ask(version: string, verb: string, word: string) {
    const python = `${realSalt(version)}/bin/python3`;
    return factsOf(await thisMachine.run([python, "-", verb, this.folder, word], { input: program }));
  }
}

const test = base.extend<{ minion: Minion }>({
  minion: async ({ task: _ }, use) => {
    const minion = new Minion();
    await use(minion);
    fs.rmSync(minion.folder, { recursive: true });
  },
});

const TOP = "base: {'*': [site]}";
const HOST = factsOf(`package=${OLD}\ncandidate=3008.5`);

describe.concurrent("a highstate", () => {
  test("is blocked for each thing that the target would break, and for nothing else", async ({ minion, expect }) => {
    minion.write(
      {
        "srv/top.sls": TOP,
        "pillar/top.sls": "base: {'*': [salt]}",
        "pillar/salt.sls": `version: '${OLD}'\nschedule: {prune: {function: docker.prune, hours: 1}}`,
        "srv/site.sls": `
{% do salt['hashutil.md5_digest']('a'), salt['rbenv.is_installed']() %}
{% if 'rvm.is_installed' in salt %}{% do salt['rvm.is_installed']() %}{% endif %}
shop: mysql_database.present
clerk: mysql_user.present
carried: redis.string
half-carried: gem.removed
{% if grains.saltversioninfo[0] < 3008 %}
only-before: zfs.filesystem_present
{% endif %}
{% if grains.saltversion != pillar.version %}
back: {pkg.installed: [pkgs: [vim, salt-minion: '{{ pillar.version }}']]}
{% endif %}
salt-common: {pkg.installed: [version: '{{ salt['test.version']() }}']}
salt-minion: pkg.installed
salt-lint: {pkg.installed: [version: 0.9]}
{% from "salt_upgrade/upgrade.jinja" import guarded_upgrade with context %}
guarded:
  cmd.run:
    {{ guarded_upgrade(pillar.version) | indent(4) }}
bootstrap: {cmd.run: [name: apt-get install salt-minion=3006.9, creates: /usr/bin/salt-minion]}
`,
        "srv/nightly.sls": "all: pkg.uptodate",
        "srv/never.sls": "off: helm.repo_managed",
        "synced/states/redis.py": "def string(name): pass",
        "synced/states/gem.py": "def removed(name): return __salt__['gem.uninstall'](name)",
      },
      {
        schedule: {
          patch: { function: "state.apply", args: ["nightly"], hours: 24 },
          idle: { function: "state.apply", args: ["never"], hours: 24, enabled: false },
        },
      },
    );
    eject({ target: "", to: NEW }, `${minion.folder}/srv`, minion);
    const { problems, notes } = judgeHighstate(await minion.ask(OLD, "survey", NEW), HOST, { target: "", to: NEW });
    expect(notes).toEqual([
      expect.stringContaining('sets the version of Salt (the state "salt-common" in site)'),
      'Its highstate moves Salt to 3006.9 if its conditions let it (the state "bootstrap" in site).',
    ]);
    expect(problems.map(({ sentence }) => sentence.split(": ")[0])).toEqual([
      'Its highstate uses mysql_database.present (the state "shop" in site) and 1 related function, which 3008.4 lacks',
      'Its highstate uses gem.uninstall (the state "half-carried" in site), which 3008.4 lacks',
      "Its highstate uses rbenv.is_installed (the template site), which 3008.4 lacks",
      'Its schedule uses docker.prune (the job "prune"), which 3008.4 lacks',
      'Its highstate would move Salt to 3006.25 after the upgrade, with no guard (the state "back" in site)',
      'Its scheduled job "patch" would move Salt to 3008.5 after the upgrade, with no guard (the state "all" in nightly)',
    ]);
  });

  test("is blocked for a state that would write the old pin back", async ({ minion, expect }) => {
    const folder = `${minion.folder}/apt/preferences.d`;
    const pin = (series: string, priority = 1001) =>
      `Package: salt-*\nPin: version ${series}.*\nPin-Priority: ${priority}\n`;
    const states = {
      copied: { source: "salt://pin" },
      inline: { contents: pin("3006").trim().split("\n") },
      pillar: { contents_pillar: "pin" },
      context: { source: "salt://context.j2", template: "jinja", context: { series: 3006 } },
      conditional: { source: "salt://pin", onlyif: "true" },
      following: { source: "salt://following.j2", template: "jinja" },
      once: { source: "salt://pin", replace: false },
      modeOnly: { mode: 644 },
      weak: { contents: pin("3006", 900) },
      unmoved: { source: "salt://pin" },
    };
    const names = Object.keys(states);
    const site = names.map((id) => `${id}: {file.managed: ${JSON.stringify(argumentsOf(id))}}`);
    function argumentsOf(id) {
      return Object.entries({ name: `${folder}/${id}`, ...states[id] }).map((entry) => Object.fromEntries([entry]));
    }
    minion.write({
      ...Object.fromEntries(names.map((id) => [`apt/preferences.d/${id}`, pin("3006", id === "weak" ? 900 : 1001)])),
      "pillar/top.sls": TOP,
      "pillar/site.sls": `pin: ${JSON.stringify(pin("3006"))}`,
      "srv/top.sls": TOP,
      "srv/site.sls": site.join("\n"),
      "srv/pin": pin("3006"),
      "srv/context.j2": pin("{{ series }}"),
      "srv/following.j2": pin("{{ grains.saltversioninfo[0] }}"),
    });
    const moved = names.filter((id) => id !== "unmoved").map((id) => `pin=${folder}/${id}\t2\t\t3006.*\t3008.*`);
    const survey = await minion.ask(OLD, "survey", NEW);
    const { problems, notes } = judgeHighstate(survey, factsOf(moved.join("\n")), { target: "", to: NEW });
    const stateIn = (text) => /puts? the old pin back .*the state "(\w+)"/.exec(text)?.[1];
    expect(problems.map(({ sentence }) => stateIn(sentence))).toEqual(["copied", "inline", "pillar", "context"]);
    expect(notes.map(stateIn)).toEqual(["conditional"]);
  });

  test("fails the proof by what it has lost, and not by what it never had", async ({ minion, expect }) => {
    minion.write(
      {
        "srv/top.sls": TOP,
        "srv/site.sls": "typo: file.manged\nkeys: {keystore.managed: []}\nnews: {slack.post_message: []}\nok: test.nop",
        "srv/loose.sls": "a: {test.nop: [require: [pkg: absent]]}",
        "srv/broken.sls": "{{ undefined.name }}",
      },
      {
        schedule: {
          loose: { function: "state.sls", args: ["loose"], hours: 1 },
          broken: { function: "state.sls", args: ["broken"], hours: 1 },
        },
      },
    );
    const baseline = (await minion.ask(OLD, "baseline", "")).first("baseline") ?? "";
    expect((await minion.ask(NEW, "prove", baseline)).rows("broken")).toEqual([
      ["Its highstate needs what no longer loads", 'slack.post_message (the state "news" in site)'],
      ['Its scheduled job "loose" no longer compiles', expect.stringContaining("absent")],
    ]);
  });
});
