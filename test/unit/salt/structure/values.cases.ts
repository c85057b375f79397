import { invalidValue } from "../../../../server/salt/rules/structure/invalid-value.ts";
import { missingArgument } from "../../../../server/salt/rules/structure/missing-argument.ts";
import { missingSource } from "../../../../server/salt/rules/structure/missing-source.ts";
import { syntax } from "../../../../server/salt/rules/structure/syntax.ts";
import { unknownFunction } from "../../../../server/salt/rules/structure/unknown-function.ts";
import { unknownName } from "../../../../server/salt/rules/structure/unknown-name.ts";
import { casesOf } from "./cases.ts";

// Salt finds these only as it runs the state, so the oracle really runs them. Each writes below Salt's own cache.

const OUT = "{{ opts.cachedir }}/{{ saltenv }}";
const state = (fun: string, ...args: string[]) =>
  `a:\n  ${fun}:\n    - name: ${OUT}-a\n${args.map((line) => `    - ${line}\n`).join("")}`;
const managed = (...args: string[]) => state("file.managed", ...args);

const CONF = { "web/files/site.conf": "listen 80;" };
const sourced = (url: string, others: object = CONF) => ({ "web.sls": managed(`source: salt://${url}`), ...others });

const SOURCES = {
  "a slip in the file": {
    files: sourced("web/files/stie.conf  # warning: web/files/site.conf"),
    fixed: managed("source: salt://web/files/site.conf"),
  },
  "a slip in a folder": {
    files: sourced("web/file/site.conf  # warning: web/files/site.conf"),
    fixed: managed("source: salt://web/files/site.conf"),
  },
  "an ending too many": {
    files: sourced("web/files/site.conf.j2  # warning: Did you mean"),
    fixed: managed("source: salt://web/files/site.conf"),
  },
  "a folder too few": {
    files: sourced("web/site.conf  # warning: web/files/site.conf"),
    fixed: managed("source: salt://web/files/site.conf"),
  },

  "a short name, under names": {
    files: {
      "web.sls": `a:\n  file.managed:\n    - names:\n      - ${OUT}-a:\n        - source: salt://mtod  # warning: "motd"`,
      motd: "",
    },
    fixed: `a:\n  file.managed:\n    - names:\n      - ${OUT}-a:\n        - source: salt://motd`,
  },

  ...Object.fromEntries(
    ["salt:/", "salt:", "salt//", "slat://", "salt://srv/salt/", "salt:///srv/salt/"].map((start) => [
      `an address that starts with ${start}`,
      {
        files: { "web.sls": managed(`source: ${start}web/files/site.conf  # warning: finds nothing`), ...CONF },
        fixed: managed("source: salt://web/files/site.conf"),
      },
    ]),
  ),
  "a folder for a file": { files: sourced("web/files  # warning: file.recurse") },
  "a file for a folder": {
    files: { "web.sls": state("file.recurse", "source: salt://web/files/site.conf  # warning: file.managed"), ...CONF },
  },

  "quiet: a folder for file.recurse": {
    files: { "web.sls": state("file.recurse", "source: salt://web/files").replace("-a", "-folder"), ...CONF },
  },
  "quiet: a tree that has a folder srv/salt": {
    files: sourced("srv/salt/motd", { "srv/salt/motd": "", motd: "" }),
  },
  "quiet: a list of sources": {
    files: { "web.sls": managed("source: [salt://web/site.conf, salt://web/files/site.conf]"), ...CONF },
  },
  "quiet: a secret beside its certificate": {
    files: sourced("web/files/site.key", { "web/files/site.crt": "" }),
    objects: ["3006", "3008"],
  },
  "quiet: another host's file": {
    files: sourced("web/db/site.conf", { "web/mail/site.conf": "" }),
    objects: ["3006", "3008"],
  },
  "quiet: another environment": { files: sourced("web/site.conf?saltenv=prod"), skipsSalt: true },
};

const ARGUMENTS = {
  "no target": state("file.symlink").replace("symlink:", 'symlink:  # error: needs "target"'),

  "a download with no hash": managed("source: https://127.0.0.1:1/a").replace(
    "managed:",
    "managed:  # error: source_hash",
  ),
  "an archive with no hash": state("archive.extracted", "source: https://127.0.0.1:1/a.tar")
    .replace("-a", "-tar")
    .replace("extracted:", "extracted:  # error: source_hash"),
  "a line with no mode": state("file.line", "content: a").replace("line:", 'line:  # error: needs "mode"'),

  ...Object.fromEntries(
    ["source_hash: sha256=0", "skip_verify: True", "use_etag: True"].map((argument) => [
      `quiet: a download with ${argument}`,
      { files: managed("source: https://127.0.0.1:1/a", argument), skipsSalt: true },
    ]),
  ),
  ...Object.fromEntries(
    [
      ["a template that is not rendered", "-a", "id {{ grains['id'] }}", '  # warning: Add "template: jinja"'],
      ["quiet: a template for Salt itself", "-a.sls", "id {{ grains['id'] }}", ""],
      ["quiet: another program's template", "-a", "id {{ .Name }}", ""],
    ].map(([title, name, text, mark]) => [
      title,
      {
        files: { "web.sls": managed(`source: salt://site${mark}`).replace("-a\n", `${name}\n`), site: text },
        objects: [],
      },
    ]),
  ),
  "quiet: an extend gives it": {
    files: {
      "web.sls": "include: [base]\nextend:\n  a:\n    file:\n      - target: /",
      "base.sls": state("file.symlink"),
    },
  },
  "quiet: Jinja prints the arguments": {
    files: `{% set args = [{'name': '/a'}] + pillar.get('more', []) %}\na:\n  file.symlink: {{ args | yaml }}`,
    skipsSalt: true,
  },
  "quiet: a branch gives it": state("file.symlink").concat(
    "{% if grains.kernel == 'Linux' %}\n    - target: /\n{% endif %}",
  ),
};

const VALUES = {
  ...Object.fromEntries(
    ["managed", "directory", "absent"].map((fun) => [
      `file.${fun} with no name`,
      `site-config: file.${fun}  # error: not an absolute path`,
    ]),
  ),
  "an id that Jinja completes": "home-{{ pillar.get('user', 'ann') }}: file.directory  # error: not an absolute path",
  "a relative name": "a:\n  file.append:\n    - name: etc/motd  # error: Begin it\n    - text: hello",
  "a source with contents": {
    files: { "web.sls": managed("source: salt://web/files/site.conf", "contents: a  # error: Keep one"), ...CONF },
  },
  "a mode in letters": managed("contents: a", "mode: rw-r--r--  # error: not a mode"),
  "a mode with an 8": managed("contents: a", "mode: 688  # error: not a mode"),
  "a variable of the template that becomes the owner": managed(
    "contents: a",
    "context:\n      user: no-such-user  # warning: the file's own",
  ),
  "yes for text": {
    files: "A:\n  environ.setenv:\n    - value: yes  # error: Put it in quotes",
    fixed: "A:\n  environ.setenv:\n    - value: 'yes'",
  },
  "an engine that Salt lacks": {
    files: managed("contents: a", 'template: jinja2  # error: Write "jinja"'),
    fixed: managed("contents: a", "template: jinja"),
  },
  "a switch for an engine": managed("contents: a", "template: True  # error: no template engine"),
  "a relative cwd": "a:\n  cmd.run:\n    - name: 'true'\n    - cwd: .  # error: not an absolute path",
  // A run would ask this machine's package manager.
  "one package for a list": {
    files: "a:\n  pkg.installed:\n    - pkgs: nginx  # error: must hold a list",
    skipsSalt: true,
  },

  "one group for a list": {
    files: "a:\n  user.present:\n    - groups: sudo  # error: must hold a list",
    skipsSalt: true,
  },
  "one variable for a list": "a:\n  cmd.run:\n    - name: 'true'\n    - env: A=1  # error: must hold a list",
  "a switch for a list": state("file.directory", "recurse: True  # error: must hold a list").replace("-a", "-dir"),
  "a list for a context": managed("contents: a", "context:\n      - port: 80  # error: must hold a mapping"),
  "a line that is a mapping": {
    files: state("file.append", "text:\n      - Port: 22  # warning: quotes"),
    objects: [],
  },
  "a guard that is a mapping": {
    files: "a:\n  test.nop:\n    - unless:\n      - grep Port: /etc/hosts  # warning: passes over",
    objects: [],
  },
  "a test that is a list": {
    files: "a:\n  test.succeed_without_changes:\n    - unless: [ -d / ]  # warning: never gets this test",
    objects: [],
  },
  "a variable in the shell's way": "a:\n  cmd.run:\n    - name: 'true'\n    - env:\n      - A=1  # error: NAME: value",
  "one mode for a tree": {
    files: { "web.sls": state("file.recurse", "source: salt://web/files", "mode: 644  # error: file_mode"), ...CONF },
  },

  "quiet: a list of guards": "a:\n  test.nop:\n    - unless: [ test -d / ]\n    - onlyif: '[ -d / ]'",
  "quiet: a guard that calls a function": "a:\n  test.nop:\n    - unless:\n      - fun: test.true",
  "quiet: no engine": managed("contents: a", "template: False"),
  "quiet: packages as a text that holds a list": {
    files: "a:\n  pkg.installed:\n    - pkgs: '[nginx]'",
    skipsSalt: true,
  },
  "quiet: modes": ["0644", "'0644'", "644"]
    .map((mode, n) => managed("contents: a", `mode: ${mode}`).replace("a:", `a${n}:`))
    .join(""),
  "quiet: False unsets a variable": "A:\n  environ.setenv:\n    - value: False\n    - false_unsets: True",
  "quiet: a stray key that only the template reads": managed("contents: a", "context:\n      port: 80"),
  "quiet: a Windows path": { files: "C:\\motd: file.managed", skipsSalt: true },
  "quiet: a name from pillar": { files: "{{ pillar.get('home', '') }}motd: file.managed", skipsSalt: true },
};

const delivered = (template: string, ...args: string[]) => ({
  files: { "web.sls": managed("source: salt://site.conf", "template: jinja", ...args), "site.conf": template },
});

const TEMPLATES = {
  "a delivered template that doesn't parse": delivered("{% if grains.os %}  # error: never closed"),
  "a name that nothing gives": {
    ...delivered('{{ prot }}  # error: Did you mean "port"', "context:\n        port: 80"),
    fixed: { "site.conf": "{{ port }}" },
  },
  "a key that the context lacks": delivered(
    "{{ site.root }}  # error: no attribute 'root'",
    "context:\n        site: {port: 80}",
  ),
  "a slip in an import": {
    files: { ...delivered('{% import "ports.jinja" as p %}  # warning: "port.jinja"').files, "port.jinja": "" },
  },

  "quiet: context, defaults and arguments": delivered(
    "{{ a }} {{ b }} {{ c }} {{ name }} {{ source }} {{ grains.os }}",
    "context:\n        a: 1",
    "defaults:\n        b: 1",
    "c: 1",
  ),
  "quiet: a name that it sets, or asks about": delivered(
    "{% set a = 1 %}{{ a }}{% if b is defined %}{{ b }}{% endif %}{{ c | default(1) }}",
  ),
  "quiet: a context that Jinja prints": {
    ...delivered("{{ a }}", "context: {{ pillar.web | json }}"),
    skipsSalt: true,
  },
  "quiet: a key that the context has": delivered("{{ site.port }}", "context:\n        site: {port: 80}"),
  "quiet: a file that is no template": { files: sourced("site.conf", { "site.conf": "{{ a" }) },
};

const respelt = (template: string, wrong: string, right: string, ...args: string[]) => ({
  ...delivered(`${template}  # warning: "${right}"`, ...args),
  fixed: { "site.conf": template.replace(wrong, right) },
});

const NAMES_IN_TEMPLATES = {
  "a filter in a delivered template": respelt("{{ 1 | defualt(2) }}", "defualt", "default"),
  "a grain in a delivered template": respelt("{{ grains.fqnd }}", "fqnd", "fqdn"),
  "a loop's variable": respelt("{% for server in [1] %}{{ srver }}{% endfor %}", "srver", "server"),
  "a key of data that Jinja prints": respelt(
    "{{ site.prot }}",
    "prot",
    "port",
    "context: {{ {'site': {'port': 1} } | json }}\n    - site: {port: 1}",
  ),

  "quiet: a variable that is asked about": delivered("{% set port = 1 %}{% if prot is defined %}{{ prot }}{% endif %}"),
};

const CALLS = {
  "a slip in a call": {
    files: "a:\n  module.run:\n    - test.pnig: []  # warning: test.ping",
    fixed: "a:\n  module.run:\n    - test.ping: []",
  },
  "a slip in a call of the old kind": {
    files: "a:\n  module.run:\n    - name: test.ehco  # warning: test.echo\n    - text: a",
    fixed: "a:\n  module.run:\n    - name: test.echo\n    - text: a",
  },
  "quiet: an id that is like a function": "test.pnig:\n  module.run:\n    - test.ping: []",
};

export const VALUE_CASES = casesOf([
  [unknownFunction, CALLS],
  [missingSource, SOURCES],
  [missingArgument, ARGUMENTS],
  [invalidValue, VALUES],
  [syntax, TEMPLATES],
  [unknownName, NAMES_IN_TEMPLATES],
]);
