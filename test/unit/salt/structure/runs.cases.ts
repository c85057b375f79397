const nop = (id, ...args) => `${id}:\n  test.nop:${args.map((each) => `\n    - ${each}`).join("") || " []"}\n`;

export const INCLUDES = {
  "a slip in a relative name": {
    files: { "web/init.sls": "include:\n  - .confg  # warning: web.confg", "web/config.sls": "" },
    fixed: { "web/init.sls": "include:\n  - .config" },
  },
  "a file's ending": {
    files: { "web.sls": 'include:\n  - base.sls  # warning: Did you mean "base"', "base.sls": "" },
    fixed: "include:\n  - base",
  },
  "a name in a folder of the tree": { files: { "web/init.sls": "include: [web.tls]  # warning: Add the file" } },
  "a glob that matches nothing": { files: { "web/init.sls": "include: [web.sites.*]  # warning: web.sites.*" } },
  "dots that lead above the root": "include:\n  - ...base  # warning: above the root",
  "a file with a dot in its name": {
    files: { "web/init.sls": "include: [web.v1.2]  # warning: Take the dots out", "web/v1.2.sls": "" },
  },
  "a name in a top file": {
    files: { "top.sls": "base:\n  '*':\n    - web.confg  # warning: web.config", "web/config.sls": "" },
    fixed: { "top.sls": "base:\n  '*':\n    - web.config" },
    skipsSalt: true,
  },

  "quiet: every way to name a file": {
    files: {
      "web/sites/main.sls": "include: [..config, .other, web/tls, web.keys.init, web.s*, db, '{{ slsdotpath }}.other']",
      ...Object.fromEntries(
        ["web/config", "web/sites/other", "web/tls", "web/keys/init", "db"].map((name) => [`${name}.sls`, ""]),
      ),
    },
  },
  "quiet: a formula": { files: "include: [nginx, nginx.config]", skipsSalt: true },
  "quiet: another environment": {
    files: { "web/init.sls": "include:\n  - prod: web.tls\n  - base: web" },
    skipsSalt: true,
  },
  "quiet: a name from pillar": { files: { "web/init.sls": "include:\n  - .{{ pillar['role'] }}" }, skipsSalt: true },
  "quiet: a file that a build makes": {
    files: { "web/init.sls": "include: [.version]", "web/version.sls.in": "" },
    skipsSalt: true,
  },
  "quiet: a matcher in a top file": {
    files: { "top.sls": "base:\n  'os:Debian':\n    - match: grain\n    - web", "web.sls": "" },
    skipsSalt: true,
  },
};

export const REQUISITES = {
  "a slip beside a formula that isn't here": {
    files: "include: [postfix]\nwebroot: test.nop\na:\n  test.nop:\n    - require: [test: werboot]  # warning: webroot",
    fixed: "include: [postfix]\nwebroot: test.nop\na:\n  test.nop:\n    - require: [test: webroot]",
    skipsSalt: true,
  },
  "quiet: the name of such a formula, which another target applies": {
    files: {
      "web.sls": "a:\n  test.nop:\n    - require: [service: filebeat]",
      "top.sls": "base: {'web*': [web], 'G@roles:log': [filebeat]}",
    },
    skipsSalt: true,
  },
  "another name than that of the formula which another target applies": {
    files: {
      "web.sls": "a:\n  test.nop:\n    - require: [service: nginx]  # warning: nowhere",
      "top.sls": "base: {'web*': [web], 'G@roles:log': [filebeat]}",
    },
    skipsSalt: true,
  },
  "quiet: another word beside such a formula": {
    files: "include: [postfix]\nssh_key: test.nop\na:\n  test.nop:\n    - require: [test: sshd_key]",
    skipsSalt: true,
  },
  "quiet: an include that was left out, of a file that the top file brings along": {
    files: {
      "web.sls": "include: [db]\na:\n  test.nop:\n    - require:\n      - sls: db\n      - sls: mail",
      "db.sls": "db: test.nop",
      "mail.sls": "mail: test.nop",
      "office.sls": "include: [mail]",
      "top.sls": "base: {'*': [web, office]}",
    },
    apply: ["web", "office"],
  },
  "an include that was left out": {
    files: {
      "web.sls":
        "include: [db]\na:\n  test.nop:\n    - require:\n      - sls: db\n      - sls: mail  # warning: Include it",
      "db.sls": "db: test.nop",
      "mail.sls": "mail: test.nop",
    },
  },
  ...Object.fromEntries(
    "require watch onchanges onfail prereq require_any require_in watch_in listen".split(" ").map((kind) => [
      `a slip under ${kind}`,
      {
        files: nop("nginx") + nop("a", `${kind}: [test: ngnix]  # warning: Did you mean "nginx"`),
        fixed: nop("nginx") + nop("a", `${kind}: [test: nginx]`),
      },
    ]),
  ),
  "the wrong module": {
    files: nop("nginx") + nop("a", 'require: [pkg: nginx]  # warning: "test: nginx"'),
    fixed: nop("nginx") + nop("a", "require: [test: nginx]"),
  },
  "a bare id": nop("a", "require: [database]  # warning: Add it"),
  "a glob that matches nothing": nop("a", "watch: [file: /etc/nginx/*]  # warning: /etc/nginx/*"),
  "a glob in an _in form": nop("site-1") + nop("a", "require_in: [test: site-*]  # warning: site-*"),
  "an SLS": nop("a", "require: [sls: database]  # warning: the SLS"),
  "a use, which Salt ignores": { files: nop("a", "use: [test: other]  # warning: Salt ignores"), objects: [] },
  "an extend": 'extend:\n  nginx:  # warning: "extend" names\n    test: [order: 1]',
  "a target beside an unknown id that can't be it": {
    files: nop("user-{{ grains.id }}") + nop("a", "require: [test: database]  # warning: database"),
  },

  "quiet: every way to name a state": {
    files: {
      "web.sls": `include: [base]\n${nop("a", "require: [test: b, test: name-b, b, id: b, test: item, test: 'name-*', sls: late]")}`,
      "base.sls": `${nop("b", "name: name-b")}${nop("c", "names: [item]")}include: [late]`,
      "late.sls": nop("d", "name: name-d"),
    },
    objects: [],
  },
  "quiet: a target in a file that is applied beside it": {
    files: { "web.sls": nop("a", "require: [test: b]"), "base.sls": nop("b") },
    apply: ["base", "web"],
  },
  "quiet: a module that an extend adds": `${nop("b")}${nop("a", "require: [cmd: b]")}extend:\n  b: {cmd.run: []}`,
  "quiet: a target that pillar switches on": {
    files: `{% if pillar.get('b') %}\n${nop("b")}{% endif %}\n${nop("a", "require: [test: b]")}`,
    skipsSalt: true,
  },
  "quiet: a target in a branch that no built-in host takes": {
    files: `{% if grains.os_family == 'Arch' %}\n${nop("b")}{% endif %}\n${nop("a", "require: [test: b]")}`,
    skipsSalt: true,
  },
  "quiet: an id from pillar": { files: nop("{{ pillar['id'] }}") + nop("a", "require: [test: b]"), skipsSalt: true },
  "quiet: a target from pillar": { files: nop("a", "require: [test: {{ pillar['id'] }}]"), skipsSalt: true },
  "quiet: a formula": { files: `include: [nginx]\n${nop("a", "watch_in: [service: nginx]")}`, skipsSalt: true },
  "quiet: a formula in the same highstate": {
    files: { "web.sls": nop("a", "require: [pkg: nginx]"), "top.sls": "base:\n  '*': [nginx, web]" },
    skipsSalt: true,
  },
  "quiet: a file in Python": {
    files: { "web.sls": `include: [made]\n${nop("a", "require: [test: b]")}`, "made.sls": "#!py\n" },
    skipsSalt: true,
  },
};

export const DUPLICATES = {
  "an id of an included file, with another module": {
    files: { "web.sls": 'include: [base]\na: cmd.run  # error: "base"', "base.sls": nop("a") },
  },
  "one finding for two files that include each other": {
    files: {
      "web.sls": "include: [base]\na: test.nop",
      "base.sls": 'include: [web]\na: test.nop  # error: "web"',
    },
  },
  "an id two includes away": {
    files: {
      "web.sls": 'include: [mid]\na: test.nop  # error: "base"',
      "mid.sls": "include: [base]",
      "base.sls": nop("a"),
    },
  },
  "two included files": {
    files: { "web.sls": "include:\n  - one\n  - two  # error: both have", "one.sls": nop("a"), "two.sls": nop("a") },
  },
  "two files of one glob": {
    files: {
      "web.sls": "include:\n  - site.*  # error: both have",
      "site/one.sls": nop("a"),
      "site/two.sls": nop("a"),
    },
  },
  "one file under two names": {
    files: { "web.sls": "include:\n  - site.one\n  - site/one  # error: one file", "site/one.sls": nop("a") },
  },
  "an exclude, which does not help": {
    files: { "web.sls": "include: [base]\nexclude: [sls: base]\na: test.nop  # error:", "base.sls": nop("a") },
  },
  "only the innermost includer": {
    files: { "web.sls": "include: [mid]", "mid.sls": "include: [base]\na: test.nop  # error:", "base.sls": nop("a") },
  },
  "an id that a macro writes in both": {
    files: {
      "web.sls": "{% from 'm.jinja' import m %}\ninclude: [base]\n{{ m() }}  # error:",
      "base.sls": "{% from 'm.jinja' import m %}\n{{ m() }}",
      "m.jinja": "{% macro m() %}a: test.nop{% endmacro %}",
    },
  },
  "targets of a top file that overlap": {
    files: {
      "top.sls": "base:\n  '*':\n    - one\n  'web*':\n    - two  # error: both have",
      "one.sls": nop("a"),
      "two.sls": nop("a"),
    },
    apply: ["one", "two"],
  },
  "two files that meet under two targets": {
    files: {
      "top.sls": "base:\n  web:\n    - one\n    - two  # error: both have\n  db:\n    - one\n    - two",
      "one.sls": nop("a"),
      "two.sls": nop("a"),
    },
    apply: ["one", "two"],
  },

  "quiet: files that never meet": { files: { "web.sls": nop("a"), "db.sls": nop("a") } },
  "quiet: a file that is included twice": {
    files: { "web.sls": "include: [one, base]", "one.sls": "include: [base]", "base.sls": nop("a") },
  },
  "quiet: an extend": {
    files: { "web.sls": "include: [base]\nextend:\n  a: {test: [order: 1]}", "base.sls": nop("a") },
  },
  "quiet: one include for each host": {
    files: {
      "web.sls": "include:\n  - {{ 'one' if grains.os_family == 'Debian' else 'two' }}",
      "one.sls": nop("a"),
      "two.sls": nop("a"),
    },
  },
  "quiet: files that pillar switches on in turn": {
    files: {
      "web.sls": "include: [one, two]",
      "one.sls": `{% if pillar.get('on') %}\n${nop("a")}{% endif %}`,
      "two.sls": `{% if not pillar.get('on') %}\n${nop("a")}{% endif %}`,
    },
  },
  "quiet: targets of a top file that are apart": {
    files: { "top.sls": "base:\n  'db*': [one]\n  'web*': [two]", "one.sls": nop("a"), "two.sls": nop("a") },
    apply: ["two"],
  },
};

export const CYCLES = {
  "a state and itself": nop("a", "require: [test: a]  # error: wait for itself"),
  "a glob that takes its own state":
    nop("site-1") + nop("site-all", "require: [test: site-*]  # error: wait for itself"),
  "its own SLS": nop("a", "require: [sls: web]  # error: wait for itself"),
  "three kinds of requisite":
    nop("a", 'watch: [b]  # error: "a" → "b" → "c" → "a"') + nop("b", "onchanges: [c]") + nop("c", "require: [a]"),
  "both directions in one state": nop("a", "require: [test: b]  # error:", "watch_in: [test: b]") + nop("b"),
  "by name": nop("a", "name: x", "require: [test: y]  # error:") + nop("b", "name: y", "require: [test: x]"),
  "two modules of one id":
    "a:\n  test.nop:\n    - require: [cmd: a]  # error: test: a\n  cmd.run:\n    - require: [test: a]",
  "through an extend": {
    files: {
      "web.sls": `include: [base]\n${nop("a", "require: [test: b]  # error:")}extend:\n  b: {test: [require: [test: a]]}`,
      "base.sls": nop("b"),
    },
  },
  "across the files of a highstate": {
    files: {
      "one.sls": nop("a", "require: [b]  # error:"),
      "two.sls": nop("b", "require: [a]"),
      "top.sls": "base:\n  '*': [one, two]",
    },
    apply: ["one", "two"],
  },
  "a file that requires its includer, on 3008": {
    files: {
      "web.sls": `include: [base]\n${nop("a")}`,
      "base.sls": nop(
        "b",
        'require: [sls: web]  # warning: On Salt 3008: This requisite makes "b" wait for itself, so it can never run. "web" includes this file',
      ),
    },
    objects: ["3008"],
  },

  "quiet: a diamond": nop("a") + nop("b", "require: [a]") + nop("c", "require: [a]") + nop("d", "require: [b, c]"),
  "quiet: one edge from both ends": nop("a", "require_in: [test: b]") + nop("b", "watch: [test: a]"),
  "quiet: listen and use, which order nothing":
    nop("a", "listen: [test: b]", "use: [test: b]") + nop("b", "require: [a]"),
  "quiet: stop, change and start":
    nop("stop", "prereq: [test: code]") + nop("code") + nop("start", "watch: [test: code]", "require: [stop]"),
  "quiet: one direction in each branch": `
    a: {test.nop: [{% if pillar.get('x') %}require: [b]{% endif %}]}
    b: {test.nop: [{% if not pillar.get('x') %}require: [a]{% endif %}]}`,
  "quiet: files that never meet": {
    files: { "web.sls": nop("a", "require: [b]") + nop("b"), "db.sls": nop("b", "require: [a]") + nop("a") },
  },
};
