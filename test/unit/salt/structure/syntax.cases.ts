const USES_MAP = "{% from 'map.jinja' import web with context %}\n{{ web.pkg }}: pkg.installed";
/** It is too long for Belay to try its other branch. */
const mapSetting = (name) =>
  `{% for _ in range(5000) %}{% endfor %}{% if pillar.a is defined %}{% set ${name} = {'pkg': 'a'} %}{% endif %}`;

export const SYNTAX = {
  "an if that is never closed": `
    {% if true %}  # error: endif
    a: test.nop`,
  "the wrong end tag": `
    {% for x in [1] %}  # error: endfor
    a{{ x }}: test.nop
    {% endif %}`,
  "a value that starts with a percent sign": 'a:\n  test.nop:\n    - host: %  # error: starts with "%" needs quotes',
  "a list on the line of its key": "a:\n  test.nop: - name: b  # error: on the next line",
  "a function with no colon": {
    files: "a:\n  test.nop  # error: no colon\n    - name: b",
    fixed: "a:\n  test.nop:\n    - name: b",
  },
  "a requisite with no colon": {
    files: "b: test.nop\na:\n  test.nop:\n    - require  # error: no colon\n      - test: b",
    fixed: "b: test.nop\na:\n  test.nop:\n    - require:\n      - test: b",
  },
  "braces inside a printing tag": "{{ max({{ grains.num_cpus }}) }}  # error: no braces",
  "an octal literal": "{% set mode = 0644 %}  # error:",
  "a tag in a YAML comment": "# {% if %}  # error:",
  "a comment that is never closed": "a: test.nop\n{# note  # error:",
  "a Windows path in a Jinja string": String.raw`{% set home = 'C:\Users' %}  # error: backslash`,
  "a name that nothing defines": "{{ nmae }}: test.nop  # error: nmae",
  "tplroot, which Salt does not define": "{% from tplroot ~ '/map.jinja' import m %}  # error: tplroot",
  "an undefined name in a branch on pillar": {
    files: "{% if pillar.get('on') %}\n{{ nmae }}: test.nop  # error: nmae\n{% endif %}",
    objects: [],
  },
  "a variable that ends with its loop": `
    {% for x in [1] %}{% set last = x %}{% endfor %}
    a{{ last }}: test.nop  # error: last`,
  "a misspelt key of a map": {
    files: {
      "web/init.sls": "{% from 'web/map.jinja' import web %}\n{{ web.pgk }}: pkg.installed  # error: pgk",
      "web/map.jinja": "{% set web = {'pkg': 'nginx'} %}",
    },
    fixed: { "web/init.sls": "{% from 'web/map.jinja' import web %}\n{{ web.pkg }}: pkg.installed" },
  },
  "a quote that is missing, above others": `
    a{{ grains['os] }}: test.nop  # error: never closed
    b{{ grains['os'] }}: test.nop`,
  "a broken import": {
    files: { "web.sls": "{% from 'map.jinja' import m %}", "map.jinja": "{% set m = { %}  # error: Expected" },
  },
  "a template that is missing from a folder of the tree": {
    files: { "web/init.sls": "{% from 'web/mpa.jinja' import m %}  # warning: web/mpa.jinja" },
  },
  "a tab": "a:\n\ttest.nop: []  # error:",
  "a second colon in a plain value": "a:\n  cmd.run:\n    - name: echo a: b  # error:",
  "a quote that is never closed": "a:\n  cmd.run:\n    - name: 'echo  # error:",
  "a value that starts with a star": "a:\n  cron.present:\n    - minute: */5  # error:",
  "a Windows path in double quotes": String.raw`a: {file.directory: [name: "C:\salt"]}  # error:`,
  "two documents": "a: test.nop\n---  # error:\nb: test.nop",
  "an id twice": "a: test.nop\n'a': test.nop  # error: The id \"a\"",
  "an id that a loop repeats": '{% for x in [1, 2] %}\na: test.nop  # error: The id "a"\n{% endfor %}',
  "include twice": {
    files: { "web.sls": "include: [a]\ninclude: [b]  # error: The key", "a.sls": "", "b.sls": "" },
  },
  "a function twice": "a:\n  test.nop: []\n  test.nop: []  # error: The key",
  "a key three times": "a:\n  test.nop: []\n  test.nop: []  # error: The key\n  test.nop: []",
  "a key twice, deep down": "a:\n  test.nop:\n    - context: {k: 1, k: 2}  # error: The key",
  "a key twice in pillar": { files: { "pillar/a.sls": "k: 1\nk: 2  # error: The key" } },
  "a key twice in a top file": { files: { "top.sls": "base:\n  '*': []\n  '*': []  # error: The key" } },

  "quiet: one id in both branches": "{% if pillar.get('x') %}\na: test.nop\n{% else %}\na: test.nop\n{% endif %}",
  "quiet: one id under conditions that exclude each other": `
    {% if pillar.get('x') == 1 %}
    a: test.nop
    {% endif %}
    {% if pillar.get('x') == 2 %}
    a: test.nop
    {% endif %}`,
  "quiet: ids from unknown data": `
    {% for name in pillar.get('users', []) %}
    {{ name }}: user.present
    {% endfor %}
    {% for name in pillar.get('groups', []) %}
    {{ name }}: group.present
    {% endfor %}`,
  "quiet: braces under raw": "a:\n  cmd.run:\n    - name: {% raw %}docker ps --format '{{.ID}}'{% endraw %}",
  "quiet: a default for an undefined name": "{{ name | default('a') }}: test.nop",
  "quiet: a name that is tested first": "{% if name is defined %}{{ name }}: test.nop{% endif %}",
  "quiet: no Jinja under #!yaml": "#!yaml\na:\n  cmd.run:\n    - name: echo '{{ {%'",
  "quiet: anchors and merges": `
    a:
      test.nop:
        - context: &shared {k: 1, l: 2}
    b:
      test.nop:
        - context: {<<: *shared, k: 3}`,
  "quiet: a block of unknown text": `
    /a:
      file.managed:
        - contents: |
            {{ pillar.get('motd', 'hi') | indent(8) }}
        - context: {{ pillar.get('context', {}) | json }}`,
  "quiet: an empty default for data of another type": {
    files: "{% set build = pillar.get('payload', {}) | load_json %}\na: test.nop",
    skipsSalt: true,
  },
  "quiet: a lookup table from pillar": {
    files: `
      {% set limits = salt['grains.filter_by'](salt['pillar.get']('limits', {}), grain='role') %}
      {% for name, value in limits.items() %}
      {{ name }}: test.nop
      {% endfor %}`,
    skipsSalt: true,
  },
  "quiet: a lookup table that leaves hosts out": `
    {% set web = salt['grains.filter_by']({'Debian': {'pkg': 'apache2'}}) %}
    {{ web.pkg }}: pkg.installed`,
  "quiet: a lookup table for another release": {
    files: `
      {% set web = salt['grains.filter_by']({'Ubuntu': {'pkg': 'apache2'}}, grain='os') %}
      {{ web.pkg }}: pkg.installed`,
    skipsSalt: true,
  },
  "a key that a host's own entry lacks": `
    {% set web = salt['grains.filter_by']({'default': {'pkg': 'apache2'}}) %}
    {{ web.package }}: pkg.installed  # error: no attribute 'package'`,
  "a fixed id in a loop over unknown data": {
    files: `{% for port in pillar.ports %}\nopen-port: test.nop  # warning: once there are two\n{% endfor %}`,
    skipsSalt: true,
  },
  "quiet: an id that only the first turn writes": {
    files: "{% for port in pillar.ports %}{% if loop.first %}\nopen-port: test.nop\n{% endif %}{% endfor %}",
    skipsSalt: true,
  },
  "quiet: a name that a map exports only with pillar": {
    files: { "web.sls": USES_MAP, "map.jinja": mapSetting("web") },
    skipsSalt: true,
  },
  "a name that a map never exports": {
    files: { "web.sls": `${USES_MAP}  # error: sets no "web"`, "map.jinja": mapSetting("db") },
  },
  "quiet: a colon before a value that pillar gives": {
    files: "a:\n  cmd.run:\n    - name: sign pass:{{ salt['pillar.get']('secret', '') }} file",
    skipsSalt: true,
  },
  "quiet: a delivered template that writes a template": {
    files: { "web/files/react.sls": "{% raw %}{% if data.ok %}\na: test.nop\n{% endif %}{% endraw %}" },
    skipsSalt: true,
  },
  "quiet: a file that is included by a built name": {
    files: {
      "web.sls": "{% set name = 'a' %}{% include 'parts/' ~ pillar.get('v', 'v2') ~ '/init.sls' %}",
      "parts/v2/init.sls": "{{ name }}: test.nop",
    },
  },
  "an item that is indented too far": "a:\n  test:\n    - nop\n    - name: a\n      - order: 1  # error: not in line",
  "quiet: a variable that only some hosts set": `
    {% if grains.os_family == 'Debian' %}{% set pkg = 'apache2' %}{% endif %}
    {{ pkg }}: pkg.installed`,
  "quiet: a file that gets its variables from its includer": {
    files: { "web.sls": "{% set name = 'a' %}{% include 'part.sls' %}", "part.sls": "{{ name }}: test.nop" },
  },
  "quiet: a file for another renderer": { files: "#!py\ndef run():\n\treturn {{", skipsSalt: true },
  "quiet: a filter that the tree may add": { files: "{{ 'a' | shout_loudly }}: test.nop", skipsSalt: true },
  "quiet: a template from a formula": { files: "{% from 'nginx/map.jinja' import nginx %}", skipsSalt: true },
  "quiet: a failure on purpose": { files: "{{ raise('Set the pillar first') }}", skipsSalt: true },
  "quiet: the event of a reactor": {
    files: "sync:\n  local.saltutil.sync_all:\n    - tgt: {{ data['id'] }}\n    - arg: [{{ tag }}]",
    skipsSalt: true,
  },
};
