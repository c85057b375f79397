import { describe, expect, test } from "vitest";
import { dedent } from "../../../server/base/text/dedent.ts";
import { memoryFiles } from "../../../server/base/workspace/files.ts";
import { changedOrder } from "../../../server/salt/rules/readiness/changed-order.ts";
import { removedArgument } from "../../../server/salt/rules/readiness/removed-argument.ts";
import { removedImport } from "../../../server/salt/rules/readiness/removed-import.ts";
import { removedModule } from "../../../server/salt/rules/readiness/removed-module.ts";
import { missingRequisite } from "../../../server/salt/rules/structure/missing-requisite.ts";
import { checkRule, findingsIn, ROOT, treeOf } from "../../support/check.ts";
import { compareModes } from "../../support/exhaustive.ts";
import { readMarks } from "../../support/marks.ts";

type Files = Record<string, string>;

const UPGRADE = { saltVersion: "3006.25", upgradeTo: "3008.4" };
const DATABASE = "shop: mysql_database.present\n";

/** Holds a rule to annotated files, with and without the shortcuts. */
function holds(rule: object, files: Files, options: object = UPGRADE, fixed?: Files): void {
  checkRule(rule, { files, options, fixed });
  const plain = readMarks(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, dedent(text)]))).files;
  expect(compareModes(memoryFiles(treeOf(plain)), ROOT, options).differences).toEqual([]);
}

describe("salt/removed-module", () => {
  test.for([
    [{ upgradeTo: "3008.4" }, ["warning", "warning"]],
    [{ saltVersion: "3007.9", upgradeTo: "3009" }, ["warning", "warning"]],
    [{ saltVersion: "3008.4" }, ["warning", "warning"]],
    [{}, ["info"]],
    [{ saltVersion: "3006.25" }, []],
    [{ upgradeTo: "3007.9" }, []],
  ] as const)("with %o, two files that use one module give %o", ([options, severities]) => {
    const files = { "a.sls": DATABASE, "b.sls": "blog: mysql_database.present\nwiki: mysql_database.present" };
    expect(findingsIn(files, options).map(({ severity }) => severity)).toEqual(severities);
  });

  test.for<[string, Files]>([
    [
      "states",
      {
        "a.sls": `
        editor:
          alternatives.install: # warning: no state module "alternatives", so this state fails (1 more use in this file). Belay knows of no extension
            - link: /usr/bin/editor
        pager: alternatives.auto
        rewrite:
          apache_module: # warning: can't load the state module "apache_module", since it has no "apache.a2enmod"
            - enabled
        site: apache.configfile`,
      },
    ],
    [
      "text that only pillar would reach",
      {
        "a.sls": `
        {% set settings = {"gems": []} %}
        {% for gem in settings.gems %}
        {{ gem }}:
          gem.installed: [] # warning: "gem"
        {% endfor %}
        {# old:
          npm.installed: [] #}
        notes:
          file.managed:
            - contents: |
                a:
                  npm.installed`,
      },
    ],
    [
      "what states call",
      {
        "a.sls": `
        new:
          module.run:
            - docker.ps: [] # warning: execution module "docker", so this state fails
            - test.ping: []
        old:
          module.run:
            - name: nginx.signal # warning: "nginx"
        postfix.show_queue: module.run # warning: "postfix"
        guarded:
          cmd.run:
            - name: __slot__:salt:hg.revision(/srv) # warning: "hg"
            - unless:
              - fun: apache.check_mod_enabled # warning: execution function "apache.check_mod_enabled"
              - fun: apache.version
        nightly:
          schedule.present:
            - function: zfs.snapshot # warning: saltext-zfs
            - returner: smtp # warning: returner "smtp"
        wtmp: beacon.present # warning: beacon "wtmp"`,
      },
    ],
    [
      "orchestrations and reactors",
      {
        "orch.sls": `
        cloud.profile: # warning: runner "cloud", so this step fails
          salt.runner: []
        list:
          salt.function:
            - name: docker.ps # warning: execution module "docker"
            - tgt: web1`,
        "reactor.sls": `
        tell:
          local.smtp.send_msg: # warning: execution module "smtp", so this reaction fails
            - tgt: {{ data['id'] }}
        revoke:
          runner.vault.unseal: [] # warning: runner "vault"
        page:
          runner.pagerduty.create_event: [] # warning: runner "pagerduty"`,
      },
    ],
    [
      "Jinja, wherever it is",
      {
        "web/init.sls": `
        {% from tpldir ~ "/map.jinja" import web %}
        {% set images = salt.docker.images() %} # warning: this file can't be rendered
        /etc/web.conf:
          file.managed:
            - source: salt://web/web.conf
            - template: jinja
        /etc/plain.conf:
          file.managed:
            - source: salt://web/plain.conf`,
        "web/map.jinja": `{% set web = salt["nginx.version"]() %} # warning: "nginx"`,
        "web/web.conf": "password = {{ salt['vault.read_secret'](given) }} # warning: saltext-vault",
        "web/plain.conf": "{{ salt['vault.read_secret']('a') }}",
      },
    ],
    [
      "renderers and Python",
      {
        "a.sls": '#!jinja|yaml|pass # warning: renderer "pass"\na: test.nop',
        "b.sls": '#!py\ndef run():\n    return __salt__["docker.ps"]() # warning: this call fails',
        "_modules/site.py": `
        """Calls __salt__["hg.clone"]."""
        def repos():
            if "svn.info" in __salt__:
                return __salt__["svn.info"]()
            return __salt__["gem.list"]() # warning: "gem"`,
      },
    ],
    [
      "settings",
      {
        "etc/salt/master.d/site.conf": `
        ext_pillar:
          - git: [main https://example.com/pillar.git]
          - vault: path=secret # warning: external pillar "vault", so this setting stops working
        fileserver_backend: [roots, gitfs, svnfs] # warning: file server backend "svnfs"
        event_return: mysql # warning: returner "mysql"
        engines:
          - slack: {} # warning: engine "slack"
        secrets:
          driver: etcd # warning: sdb driver "etcd"
        schedule:
          tidy:
            function: lxc.purge # warning: runner "lxc"`,
        "salt/minion.sls": `
        /etc/salt/minion.d/mine.conf:
          file.managed:
            - contents: |
                mine_functions:
                  network.ip_addrs: []
                  docker.ps: [] # warning: "docker"
        /etc/salt/minion.d/beacons.conf:
          file.serialize:
            - dataset:
                beacons:
                  btmp: [] # warning: beacon "btmp"
        /etc/salt/minion:
          file.managed:
            - source: salt://minion.jinja
            - template: jinja`,
        "salt/minion.jinja": `
        id: {{ grains.id }}
        {% if pillar.audit %}
        return: sentry # warning: returner "sentry"
        {% endif %}`,
        "pillar/site.sls": `
        mine_functions:
          pools:
            - mine_function: zpool.list # warning: "zpool"
        database:
          driver: sqlite3
        cache: redis`,
      },
    ],
  ])("it finds %s", ([, files]) => holds(removedModule, files));

  test.for<[string, Files]>([
    [
      "its own copy",
      { "a.sls": DATABASE, "_states/db.py": '__virtualname__ = "mysql_database"\ndef present(name): pass' },
    ],
    [
      "what a state needs to load",
      { "a.sls": "a: apache_module.enabled", "_modules/apache.py": "def a2enmod(mod): pass" },
    ],
    ["a function that only the extension has", { "a.sls": "a: vault.policy_absent" }],
    ["the setting", { "a.sls": DATABASE, "belay.yaml": "extensions: [Saltext.MySQL==1.1.0]" }],
    ["a state", { "a.sls": DATABASE, "b.sls": "salt-pip install saltext_mysql: cmd.run" }],
    [
      "a loop",
      { "a.sls": DATABASE, "b.sls": "{% for x in ['mysql'] %}\nsaltext-{{ x }}: pip.installed\n{% endfor %}" },
    ],
    ["pillar", { "salt/a.sls": DATABASE, "salt/top.sls": "base: {'*': [a]}", "pillar/b.sls": "pips: [saltext-mysql]" }],
    [
      "a master's extension",
      { "etc/salt/master": "cache: localfs\nevent_return: mysql", "srv/salt/b.sls": "saltext-mysql: pip.installed" },
    ],
    [
      "a branch for older versions",
      {
        "a.sls": `{% if grains.saltversioninfo < [3008] %}\n${DATABASE}{{ salt['docker.ps']() }}: test.nop\n{% endif %}`,
      },
    ],
    [
      "a map that asks for the version",
      {
        "map.jinja": "{% set old = grains.saltversioninfo < [3008] %}",
        "a.sls": `{% from "map.jinja" import old %}\n{% if old %}\n${DATABASE}{% endif %}`,
      },
    ],
    [
      "a call that is asked about first",
      { "a.sls": "{% if 'docker.ps' in salt %}{% do salt['docker.ps']() %}{% endif %}" },
    ],
  ])("it is quiet given %s", ([, files]) => {
    for (const options of [UPGRADE, {}]) holds(removedModule, files, options);
  });

  test("a comment, a removal and another extension install nothing", () => {
    const files = {
      "a.sls": DATABASE,
      "b.sls": "# saltext-mysql\nsaltext-vault: pip.installed",
      "c.sls": "saltext-mysql: pip.removed",
    };
    expect(findingsIn(files, UPGRADE).map(({ rule }) => rule)).toEqual([removedModule.id]);
  });

  test("a function that an extension has added is known once the hosts have the extension", () => {
    const rulesWith = (settings: string): string[] =>
      findingsIn({ "a.sls": "a: vault.policy_absent", "belay.yaml": settings }).map(({ rule }) => rule);
    expect(rulesWith("extensions: []")).toEqual(["salt/unknown-function"]);
    expect(rulesWith("extensions: [saltext-vault]")).toEqual([]);
  });

  test("one fix serves every file that needs the extension", () => {
    const mark = " # warning: saltext-mysql";
    holds(
      removedModule,
      {
        "a.sls": `#!jinja|yaml\n{% set name = "a" %}\n\n# The shop.\na: mysql_user.present${mark}\n`,
        "b.sls": `include:\n- a\nb: mysql_database.present${mark}\n`,
        "c.sls": `include: [a]\nc: mysql_grants.present${mark}\n`,
        "d.sls": `{% if pillar.d %}\nd: mysql_user.present${mark}\n{% endif %}\n`,
      },
      UPGRADE,
      {
        "a.sls":
          '#!jinja|yaml\n{% set name = "a" %}\n\ninclude:\n  - saltext.mysql\n\n# The shop.\na: mysql_user.present\n',
        "b.sls": "include:\n- saltext.mysql\n- a\nb: mysql_database.present\n",
        "c.sls": "include: [saltext.mysql, a]\nc: mysql_grants.present\n",
        "d.sls": "{% if pillar.d %}\nd: mysql_user.present\n{% endif %}\n\ninclude:\n  - saltext.mysql\n",
        "saltext/mysql.sls": `
          saltext-mysql:
            pip.installed:
              - name: saltext-mysql>=1.1.0
              - reload_modules: True
              - order: first`,
      },
    );
  });
});

test("salt/removed-import reports what is imported come what may", () =>
  holds(removedImport, {
    "top.sls": "base: {}",
    "_states/site.py": `
      """
      import imp
      """
      import os, pipes # warning: Python 3.14, which Salt 3008 bundles, has no "pipes", so this file fails to load
      import salt.ext.tornado.ioloop # warning: Salt 3008 has no "salt.ext.tornado"
      from salt.utils import ( # warning: "salt.utils.vault"
          files,
          vault,
      )
      from distutils.version import LooseVersion, StrictVersion # warning: salt.utils.versions
      from . import cgi
      import chunk
      try:
          import crypt
      except (KeyError, ImportError):
          import spwd
      try:
          import uu # warning: "uu"
      except KeyError:
          pass
      if OLD:
          import imp
      def present(
          name,
      ):
          import telnetlib # warning: this function fails`,
    "_states/chunk.py": "",
    "files/script.py": "import pipes",
  }));

test("salt/removed-argument also reads calls", () =>
  holds(removedArgument, {
    "a.sls": `
      {% do salt['pushover.post_message'](message="a", api_version=1) %} # warning: In saltext-pushover 2.0.0
      tell:
        module.run:
          - pushover.post_message:
            - message: a
            - api_version: 1 # warning: no longer takes the argument "api_version"`,
  }));

describe("a requisite on a file that no highstate loads", () => {
  const web = (mark = ""): string =>
    `web:\n  test.nop:\n    - require:\n      - pkg: ca${mark}\n      - sls: ca${mark}`;
  const ca = "ca: pkg.installed";

  test("it names the file that no highstate loads", () =>
    holds(missingRequisite, {
      "top.sls": "base: {'*': [web]}",
      "ca.sls": ca,
      "web.sls": web(' # warning: no highstate loads "ca"'),
    }));

  test.for([
    ["another target loads it", "base: {'*': [web], 'db*': [ca]}"],
    ["a formula may load it", "base: {'*': [web, formula]}"],
    ["pillar may load it", "base: {'*': [web, '{{ pillar.role }}']}"],
    ["the file is in no highstate", "base: {}"],
  ])("it is quiet where %s", ([, top = ""]) =>
    holds(missingRequisite, { "top.sls": top, "ca.sls": ca, "web.sls": web() }),
  );
});

describe("salt/changed-order", () => {
  const swapping = "a:\n  test.nop:\n    - require: [c, b]\nb: test.nop\nc: test.nop";

  test("a swap is reported once, in the file that has it", () =>
    holds(changedOrder, {
      "top.sls": "base: {'*': [role]}",
      "role.sls": "include: [web]\nlast: test.nop",
      "web.sls": swapping.replace("b: test.nop", '$& # info: Salt 3008 runs "test: b" before "test: c"'),
    }));

  test("one between the files of a highstate is the top file's", () =>
    holds(changedOrder, {
      "top.sls": `base: {'*': [a, b, c]} # info: runs "test: b" before "test: c"`,
      "a.sls": "a:\n  test.nop:\n    - require: [c, b]",
      "b.sls": "b: test.nop",
      "c.sls": "c: test.nop",
    }));

  test.for([{}, { saltVersion: "3008.3", upgradeTo: "3008.4" }])("it is quiet with %o", (options) =>
    holds(changedOrder, { "web.sls": swapping }, options),
  );
});

test("with an upgrade in sight, the other rules judge a file on both versions", () => {
  const files = { "a.sls": "a:\n  pkg.installed: []\n  require:\n    - test: b\nb: grains.make_hashable" };
  const found = (options: object): string[] =>
    findingsIn(files, options).map(({ rule, message }) => `${rule} ${message}`);
  expect(found({ saltVersion: "3007.9" }).join()).not.toContain("unknown-function");
  expect(found({ saltVersion: "3007.9", upgradeTo: "3008.4" })).toContainEqual(
    expect.stringMatching(/^salt.unknown-function On Salt 3008: /),
  );
});

test("a version to upgrade to can't be older than today's", () => {
  const rulesWith = (to: string): string[] =>
    findingsIn({ "belay.yaml": `saltVersion: "3008.4"\nupgradeTo: "${to}"` }).map(({ rule }) => rule);
  expect(["3006.25", "3008.3", "3008", "3008.4"].map(rulesWith)).toEqual([
    ["belay/invalid-settings"],
    ["belay/invalid-settings"],
    [],
    [],
  ]);
});
