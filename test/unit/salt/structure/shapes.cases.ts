const OTHER = "b: test.nop\n";

const inBranch = (more: string) =>
  `nginx:\n  test.nop:\n{% if grains.os_family == 'Suse' %}\n    - refresh: true\n${more}{% endif %}`;

export const SHAPES = {
  "a function whose only arguments stand in a branch": {
    files: inBranch("").replace("nop:", "nop:  # warning: ends in a colon"),
    fixed: inBranch("{% else %}\n    []\n"),
  },
  "quiet: a branch for each kind of host": inBranch("{% elif grains.os_family == 'Debian' %}\n    - refresh: false\n"),
  "quiet: an argument after the branch": `${inBranch("")}\n    - order: 1`,
  "a trailing colon": { files: "a:\n  test.nop:  # error: ends in a colon", fixed: "a:\n  test.nop: []" },
  "a trailing colon before a comment and a Jinja block": {
    files: "a:\n  test.nop: # why  # error: ends in a colon\n{% if true %}\nb: test.nop\n{% endif %}",
    fixed: "a:\n  test.nop: [] # why\n{% if true %}\nb: test.nop\n{% endif %}",
  },
  "a trailing colon in a loop over pillar": {
    files: "{% for p in pillar.get('pkgs', []) %}\n{{ p }}:\n  pkg.installed:  # error: colon\n{% endfor %}",
    fixed: "{% for p in pillar.get('pkgs', []) %}\n{{ p }}:\n  pkg.installed: []\n{% endfor %}",
    objects: [],
  },
  "a function with no colon before its arguments": "a:  # error:\n  test.nop\n    - name b",
  "arguments as a mapping": {
    files: "a:\n  file.managed:  # error: must hold a list\n    name: /a\n    mode: 644",
    fixed: "a:\n  file.managed:\n    - name: /a\n    - mode: 644",
  },
  "arguments as a word": "a:\n  cmd.run: uptime  # error: must hold a list",
  "no space after an argument's colon": {
    files: "a:\n  cmd.run:\n    - name:uptime  # error: Put a space",
    fixed: "a:\n  cmd.run:\n    - name: uptime",
  },
  "no space after a dash": {
    files: "a:\n  cmd.run:  # error: must hold a list\n    -name: uptime",
    fixed: "a:\n  cmd.run:\n    - name: uptime",
  },
  "a bare word among the arguments": "a:\n  pkg.installed:\n    - nginx  # error: second function",
  "two functions of one module": "a:\n  file.exists: []\n  file.missing: []  # error: both",
  "two functions in one list": "a:\n  service:\n    - running\n    - enabled  # error: second function",
  "a module in both spellings": "a:\n  file: [exists]\n  file.missing: []  # error: both",
  "a module with no function": "a:\n  pkg:  # error: names no function\n    - name: b",
  "a function with no id": "pkg.installed:  # error: Indent it under an id\n  - name: a",
  "a function as a list item": "a:  # error: no dash\n  - pkg.installed",
  "a function beside its id": `${OTHER}a:  # error: Indent "test.nop" under it\ntest.nop:\n  - name: b`,
  "an id with nothing under it": `${OTHER}a:  # error: holds no state`,
  "a file that is a list": "- a:  # error: no mapping\n    pkg.installed",
  "an id that is a number": { files: "80: test.nop  # error: Quote it", fixed: "'80': test.nop" },
  "an id that is a boolean": { files: "on: test.nop  # error: Quote it", fixed: "'on': test.nop" },
  "require beside the function": {
    files: `${OTHER}a:\n  test.nop:\n    - name: c\n  require:  # error: 3006 ignores it\n    - test: b`,
    fixed: `${OTHER}a:\n  test.nop:\n    - name: c\n    - require:\n      - test: b`,
    objects: ["3008"],
  },
  "require above the function": {
    files: `${OTHER}a:\n  require:  # error: 3006 ignores it\n    - test: b\n  test.nop:\n    - name: c`,
    fixed: `${OTHER}a:\n  test.nop:\n    - name: c\n    - require:\n      - test: b`,
    objects: ["3008"],
  },
  "an id under another": "a:\n  test.nop: []\n  b:  # error: Line it up\n    test.nop: []",
  "a call of module.run with no colon": {
    files: "a:\n  module.run:\n    - test.ping  # error: To call it",
    fixed: "a:\n  module.run:\n    - test.ping:",
  },
  "an argument beside the function": {
    files: "a:\n  cmd.run:\n    - name: uptime\n  cwd: /  # error: beside the function",
    fixed: "a:\n  cmd.run:\n    - name: uptime\n    - cwd: /",
  },
  "require as a word": {
    files: `${OTHER}a:\n  test.nop:\n    - require: b  # error: must hold a list`,
    fixed: `${OTHER}a:\n  test.nop:\n    - require: [b]`,
  },
  "require as a mapping": {
    files: `${OTHER}a:\n  test.nop:\n    - require:  # error: must hold a list\n        test: b`,
    fixed: `${OTHER}a:\n  test.nop:\n    - require:\n        - test: b`,
  },
  "a target level with its requisite": {
    files: `${OTHER}a:\n  test.nop:\n    - require:\n      test: b  # error: stands beside`,
    fixed: `${OTHER}a:\n  test.nop:\n    - require:\n      - test: b`,
  },
  "an empty require": `${OTHER}a:\n  test.nop:\n    - require:  # error: must hold a list\n    - test: b`,
  "a function in a requisite": {
    files: `${OTHER}a:\n  test.nop:\n    - watch:\n      - test.nop: b  # error: Write "test"`,
    fixed: `${OTHER}a:\n  test.nop:\n    - watch:\n      - test: b`,
  },
  "a function in require_any, which 3006 tolerates": {
    files: `${OTHER}a:\n  test.nop:\n    - require_any:\n      - test.nop: b  # warning: On Salt 3008`,
    fixed: `${OTHER}a:\n  test.nop:\n    - require_any:\n      - test: b`,
    objects: ["3008"],
  },
  "a list as a target": `${OTHER}a:\n  test.nop:\n    - require:\n      - test: [b]  # error: one state`,
  "a number as a target": {
    files: "'1': test.nop\na:\n  test.nop:\n    - require:\n      - test: 1  # error: Quote it",
    fixed: "'1': test.nop\na:\n  test.nop:\n    - require:\n      - test: '1'",
  },
  "a number among names": {
    files: "a:\n  test.nop:\n    - names:\n      - 80  # error: Quote it",
    fixed: "a:\n  test.nop:\n    - names:\n      - '80'",
  },
  "a bare id in listen_in": `${OTHER}a:\n  test.nop:\n    - listen_in:\n      - b  # error: needs the module`,
  "include as a word": {
    files: { "web.sls": "include: base  # error: must hold a list", "base.sls": OTHER },
    fixed: "include: [base]",
  },
  "a misspelt include": {
    files: { "web.sls": "inculde:  # error: Did you mean\n  - base\na: test.nop", "base.sls": OTHER },
    fixed: "include:\n  - base\na: test.nop",
  },
  "extend as a list": `${OTHER}extend:  # error: no mapping\n  - b:\n      test: [order: 1]`,

  "quiet: every accepted spelling": `
    a: test.nop
    b:
      test.nop
    c:
      test.nop: []
    d:
      test:
        - order: 1
        - nop
      cmd.run:
      - name: uptime
        cwd: /
    e: {test.nop: [{name: f}, require: [a, test: b, id: c]]}
    __private: {}`,
  "quiet: names with arguments of their own":
    "a:\n  test.nop:\n    - names:\n      - b\n      - c:\n        - order: 1",
  "quiet: module.run in both styles": `
    a:
      module.run:
        - test.ping:
        - test.echo:
          - text: hi
    b:
      module.run:
        - name: test.echo
        - text: hi`,
  "quiet: an extend with no function": `${OTHER}extend:\n  b:\n    test:\n      - order: 1`,
  "quiet: arguments that a macro writes": `
    {% macro owner() %}- user: root{% endmacro %}
    /a:
      file.directory:
        {{ owner() }}`,
  "quiet: a list that pillar fills": {
    files: `
      a:
        test.nop:
          - require:
          {% for name in pillar.get('needs', []) %}
            - test: {{ name }}
          {% endfor %}`,
    skipsSalt: true,
  },
  "quiet: arguments that are wholly unknown": { files: "a:\n  test.nop: {{ pillar['args'] | json }}", skipsSalt: true },
  "quiet: an else that is broken on purpose": `
    a:
      test.nop:
    {% if grains['kernel'] == 'Linux' %}
        - name: a
    {% else %}
        ERROR unsupported platform
    {% endif %}`,
  "an else that is broken by mistake": {
    files: `
      a:
        test.nop:  # error: must hold a list
      {% if grains['kernel'] == 'Linux' %}
          - name: a
      {% else %}
          name b
      {% endif %}`,
    skipsSalt: true,
  },
  "quiet: an empty file": "# nothing yet\n",
  "quiet: data that nothing applies": { files: "users:\n  ann: {uid: 1}\nport: 80", skipsSalt: true },
  "quiet: pillar": { files: { "pillar/a.sls": "mine_functions:\n  test.ping:\npkg.installed:" }, skipsSalt: true },
  "quiet: a winrepo definition": {
    files: "tool:\n  '1.0':\n    full_name: Tool\n    installer: salt://tool.msi",
    skipsSalt: true,
  },
};
