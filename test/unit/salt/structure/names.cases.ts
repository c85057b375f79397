const OTHERS = "b: test.nop\nc: test.nop\n";

export const FUNCTIONS = {
  "another module's word": 'a: pkg.absent  # error: Did you mean "pkg.removed"',
  "another tool's word": 'a: service.started  # error: Did you mean "service.running"',
  "an execution function": { files: "a: pkg.install  # error: pkg.installed", fixed: "a: pkg.installed" },
  "a slip in the list form": {
    files: "a:\n  file:\n    - name: /a\n    - mangaed  # error: file.managed",
    fixed: "a:\n  file:\n    - name: /a\n    - managed",
  },
  "a slip in quotes": { files: "a:\n  'cmd.rnu': []  # error: cmd.run", fixed: "a:\n  'cmd.run': []" },
  "a slip under extend": {
    files: "a: cmd.run\nextend:\n  a:\n    cmd.wiat: []  # error: cmd.wait",
    fixed: "a: cmd.run\nextend:\n  a:\n    cmd.wait: []",
  },
  "a slip that only some hosts reach": {
    files: "{% if grains.os_family == 'RedHat' %}\na: pkg.instaled  # error: On RedHat hosts\n{% endif %}",
    fixed: "{% if grains.os_family == 'RedHat' %}\na: pkg.installed\n{% endif %}",
    objects: [],
  },
  "a slip that Jinja writes": "{% set fun = 'instaled' %}\na: pkg.{{ fun }}  # error: pkg.installed",
  "no slip, and a list of choices": "a: service.restart  # error: running",
  "a slip in the module": { files: "/a: fiel.managed  # warning: Did you mean", fixed: "/a: file.managed" },
  "a function that the tree's own module lacks": {
    files: { "web.sls": "a: site.presnt  # error: site.present", "_states/site.py": "def present(name):\n    pass\n" },
    fixed: "a: site.present",
  },

  "quiet: a function that the tree adds to a core module": {
    files: { "web.sls": "a: timezone.local", "_states/timezone.py": "def local(name):\n    pass\n" },
  },
  "quiet: a module under its virtual name": {
    files: {
      "web.sls": "a: pkgs.present",
      "_states/mine.py": "def __virtual__():\n    return 'pkgs'\n\ndef present(name):\n    pass\n",
    },
  },
  "quiet: aliases": "a: cmd.watch\nb: module.watch\nc: event.fire_master",
  "quiet: a function from pillar": "a: pkg.{{ pillar.get('how', 'installed') }}",
  "quiet: an extension's module": { files: "a: proxmox.present", skipsSalt: true },
  "quiet: a module that left the core": { files: "a: mysql_user.present", skipsSalt: true },
  "quiet: Windows modules": { files: "a: win_path.exists\nb: reg.present\nc: lgpo.set", skipsSalt: true },
  "quiet: a reactor": { files: "a:\n  runner.state.orchestrate:\n    - args: [mods: b]", skipsSalt: true },
};

export const ARGUMENTS = {
  "a slip for a fixed argument": {
    files: 'a:\n  user.present:\n    - shel: /bin/sh  # error: Did you mean "shell"',
    fixed: "a:\n  user.present:\n    - shell: /bin/sh",
  },
  "another function's argument": "/a:\n  file.append:\n    - text: b\n    - mode: 644  # error: Remove it",
  "the second key of an item": "a:\n  cron.present:\n    - user: root\n      every: day  # error: takes no argument",
  "an argument of one of the names":
    "a:\n  user.present:\n    - names:\n      - b:\n        - colour: red  # error: colour",
  "an argument under an extend that names no function": {
    files: {
      "web.sls": "include: [base]\nextend:\n  a:\n    user:\n      - shel: /bin/sh  # error: user.present",
      "base.sls": "a: user.present",
    },
    fixed: "include: [base]\nextend:\n  a:\n    user:\n      - shell: /bin/sh",
  },
  "a rejected argument that is no slip for a requisite":
    "a:\n  host.present:\n    - user: root  # error: Remove it\n    - ip: 192.0.2.1",
  "a misspelt requisite that would break the run once it takes effect": {
    files: {
      "web.sls": "a:\n  cmd.run:\n    - requires:  # warning: ignores\n      - sls: base",
      "base.sls": "b: test.nop",
    },
    objects: [],
  },
  "a misspelt requisite that is rejected": {
    files: `${OTHERS}a:\n  user.present:\n    - requires: [b]  # error: "require"`,
    fixed: `${OTHERS}a:\n  user.present:\n    - require: [b]`,
  },
  ...Object.fromEntries(
    Object.entries({
      onchange: "onchanges",
      on_changes: "onchanges",
      requires: "require",
      required: "require",
      "require-in": "require_in",
      watchin: "watch_in",
      Watch: "watch",
      onchange_in: "onchanges_in",
    }).map(([slip, meant]) => [
      `${slip}, which is ignored`,
      {
        files: `${OTHERS}a:\n  cmd.run:\n    - ${slip}:  # warning: "${meant}"\n      - test: b`,
        fixed: `${OTHERS}a:\n  cmd.run:\n    - ${meant}:\n      - test: b`,
        objects: [],
      },
    ]),
  ),
  "a misspelt guard": {
    files: "a:\n  cmd.run:\n    - only_if: test -e /a  # warning: onlyif",
    fixed: "a:\n  cmd.run:\n    - onlyif: test -e /a",
    objects: [],
  },
  "a slip for one of the function's own": {
    files: "/a:\n  file.managed:\n    - makedir: true  # warning: makedirs",
    fixed: "/a:\n  file.managed:\n    - makedirs: true",
    objects: [],
  },
  "a slip beside the right spelling": {
    files: `${OTHERS}a:\n  cmd.run:\n    - require: [b]\n    - requires: [c]  # warning: "require"`,
    objects: [],
  },
  "an argument that only 3008 takes": {
    files: "a:\n  user.present:\n    - no_log: true  # warning: On Salt 3006",
    objects: ["3006"],
  },

  "quiet: an argument of 3008, on 3008": {
    files: "a:\n  user.present:\n    - no_log: true",
    options: { saltVersion: "3008.4" },
    objects: ["3006"],
  },
  "quiet: global arguments": `
    a:
      user.present:
        - order: 1
        - onlyif: 'true'
        - unless: 'false'
        - creates: /a
        - failhard: true
        - fire_event: false
        - reload_modules: false
        - check_cmd: 'true'
        - retry: {attempts: 2}`,
  "quiet: what a function passes on": `
    a:
      pkg.installed:
        - hold: true
        - install_recommends: false
      service.running:
        - reload: true
        - full_restart: false
      cmd.run:
        - python_shell: true
        - site: mine`,
  "the user of a command": {
    files: "a:\n  cmd.run:\n    - name: 'true'\n    - user: app  # warning: runas",
    fixed: "a:\n  cmd.run:\n    - name: 'true'\n    - runas: app",
    objects: [],
  },
  ...Object.fromEntries(
    [
      ["file.managed", "src", "source", "/etc/hosts"],
      ["file.directory", "owner", "user", "app"],
      ["file.managed", "content", "contents", "hello"],
      ["service.running", "enabled", "enable", "True"],
    ].map(([fun, wrong, right, value]) => [
      `another tool's ${wrong}`,
      {
        files: `/a:\n  ${fun}:\n    - ${wrong}: ${value}  # warning: "${right}"`,
        fixed: `/a:\n  ${fun}:\n    - ${right}: ${value}`,
        objects: [],
      },
    ]),
  ),
  "quiet: root as the user of a command": "a:\n  cmd.run:\n    - name: 'true'\n    - user: root",
  "quiet: the arguments of module.run": "a:\n  module.run:\n    - name: test.arg\n    - nane: 1\n    - orders: 2",
  "quiet: an unknown key": { files: "a:\n  user.present:\n    - {{ pillar['key'] }}: 1", skipsSalt: true },
};

export const ORDERS = {
  latest: {
    files: 'a:\n  test.nop:\n    - order: latest  # warning: Did you mean "last"',
    fixed: "a:\n  test.nop:\n    - order: last",
    objects: [],
  },
  "a capital": {
    files: "a: {test.nop: [order: 'First']}  # warning: first",
    fixed: "a: {test.nop: [order: 'first']}",
    objects: [],
  },
  "a quoted number": {
    files: "a:\n  test.nop:\n    - order: '1'  # warning: Remove the quotes",
    fixed: "a:\n  test.nop:\n    - order: 1",
    objects: [],
  },
  "another word": { files: "a:\n  test.nop:\n    - order: end  # warning: Write a number", objects: [] },
  "quiet: what Salt knows": ["first", "last", "'last'", 0, -1, 2.5, "{{ pillar.get('order', 1) }}"]
    .map((order, index) => `a${index}:\n  test.nop:\n    - order: ${order}\n`)
    .join(""),
};

export const REPEATS = {
  "two lists of requisites": {
    files: `${OTHERS}a:\n  test.nop:\n    - require:\n      - b  # first\n    - name: d\n    - require:  # warning: Join\n        - c`,
    fixed: `${OTHERS}a:\n  test.nop:\n    - require:\n      - b  # first\n      - c\n    - name: d`,
    objects: [],
  },
  "a second list under a condition": {
    files: `${OTHERS}a:\n  test.nop:\n    - watch:\n      - b\n{% if pillar.get('c') %}\n    - watch:  # warning: Join\n      - c\n{% endif %}`,
    objects: [],
  },
  "a list that a loop repeats": {
    files: `${OTHERS}a:\n  test.nop:\n{% for id in 'bc' %}\n    - require:  # warning: Join\n      - {{ id }}\n{% endfor %}`,
    objects: [],
  },
  "three names": {
    files: 'a:\n  test.nop:\n    - name: b\n    - name: c  # warning: under "names"\n    - name: d',
    objects: [],
  },
  "two guards": { files: "a:\n  cmd.run:\n    - unless: b\n    - unless: c  # warning: Keep only one", objects: [] },

  "quiet: the same value twice": "/a:\n  file.directory:\n    - user: root\n    - user: root",
  "quiet: the _in forms, which add up": `${OTHERS}a:\n  test.nop:\n    - require_in: [b]\n    - require_in: [c]`,
  "quiet: one in each branch": `
    a:
      test.nop:
      {% if pillar.get('b') %}
        - name: b
      {% else %}
        - name: c
      {% endif %}`,
  "quiet: an extend that replaces an argument": "a: {test.nop: [name: b]}\nextend:\n  a: {test: [name: c]}",
};
