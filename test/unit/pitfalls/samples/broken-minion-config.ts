import { forEachSpelling, type Samples, sls, state } from "../support/sample.ts";

const CONF = "/etc/salt/minion.d/site.conf";
const UNREADABLE = "  # error: that Salt can't read";
const LACKS = '  # warning: wherever pillar lacks "site:master"';
const GET = "salt['pillar.get']('site:master')";

/** `⏎` ends a line. */
const writing = (text: string, mark = "", path = CONF) =>
  `${path}:\n  file.managed:\n    - contents: |${mark}\n${text.replaceAll("⏎", "\n").replace(/^/gm, "        ")}\n`;
const fromTemplate = (text: string, mark = "", ...args: string[]) => ({
  "init.sls": state(
    "conf",
    "file.managed",
    `name: ${CONF}${mark}`,
    "source: salt://site.j2",
    "template: jinja",
    ...args,
  ),
  "site.j2": text,
});
const cleaning = (name: string, mark = "", ...args: string[]) => ({
  "init.sls": state(name, "file.recurse", "source: salt://files", `clean: True${mark}`, ...args),
  "files/site.conf": "master: salt",
});

export const samples: Samples = {
  ...forEachSpelling(
    [
      "master: [a, b (no fix)",
      "master=salt (no fix)",
      "master: a⏎master: b (no fix)",
      "master: a⏎  id: b (no fix)",
      "id: {{ pillar['id'] }}⏎master: [a (no fix)",
    ],
    (text) => writing(text, UNREADABLE),
  ),
  ...forEachSpelling(
    [
      "# nothing yet",
      "{{ pillar['config'] | yaml }}",
      "master: a⏎{{ pillar['more'] }}",
      "{{ pillar['a'] }}: 1⏎{{ pillar['b'] }}: 2",
      "master: {{ pillar['site']['master'] }}",
      "master: {{ salt['pillar.get']('site:master', 'salt') }}",
      `master: {{ ${GET} or 'salt' }}`,
      "master: ''⏎file_client: local",
      "grains:⏎  master:",
    ],
    writing,
  ),
  ...forEachSpelling(
    ["/etc/salt/minion.d/README", "/etc/salt/minion.d/_schedule.conf", "/srv/etc/salt/minion"],
    (path) => writing("master: [a", "", path),
  ),
  "a file of the tree (no fix)": {
    "init.sls": state("/etc/salt/minion", "file.managed", `source: salt://minion${UNREADABLE}`),
    minion: "master: 'salt",
  },
  "a folder of the tree (no fix)": {
    "init.sls": state("/etc/salt/minion.d", "file.recurse", `source: salt://files${UNREADABLE}`),
    "files/site.conf": "master: salt\n\tid: a",
  },
  "a template that doesn't render": fromTemplate(
    "{% if pillar.a %}\nx: 1\n{% else %}\nx: {{ 1 / 0 }}\n{% endif %}{{ [][1].a }}",
  ),

  "no value (no fix)": writing('master:  # error: writes an empty "master", so'),
  "from pillar (no fix)": writing(`master: {{ ${GET} }}${LACKS}`),
  "with an empty default (no fix)": writing(`master: "{{ salt.pillar.get('site:master', '') }}"${LACKS}`),
  "key by key (no fix)": writing(`master: {{ pillar.get('site', {}).get('master') }}${LACKS}`),
  "a slot": state(CONF, "file.managed", "contents: __slot__:salt:beacons.list()"),
  "through a variable (no fix)": sls(`{% set upstream = ${GET} %}`, writing(`master: {{ upstream }}${LACKS}`)),
  "in a template (no fix)": fromTemplate(`master: {{ ${GET} }}`, LACKS),
  "in a template's loop (no fix)": fromTemplate(
    "master:\n{% for name in salt['pillar.get']('site:master', []) %}\n  - {{ name }}\n{% endfor %}",
    LACKS,
  ),
  "through the context (no fix)": fromTemplate("master: {{ upstream }}", LACKS, `context:\n    upstream: {{ ${GET} }}`),
  "serialized (no fix)": state(
    CONF,
    "file.serialize",
    "serializer: yaml",
    `dataset:\n    master: {{ ${GET} }}${LACKS}`,
  ),
  "by an edit (no fix)": state(
    "/etc/salt/minion",
    "file.replace",
    "pattern: ^#?master.*",
    `repl: "master: {{ ${GET} }}"${LACKS}`,
  ),
  "behind a condition": sls(`{% if ${GET} %}`, writing(`master: {{ ${GET} }}`), "{% endif %}"),
  "behind a check": sls(state("ask", "test.check_pillar", "present: site:master"), writing(`master: {{ ${GET} }}`)),
  "with the tree's own pillar": {
    "salt/top.sls": "base: {'*': [agent]}",
    "salt/agent.sls": writing(`master: {{ ${GET} }}`),
    "pillar/top.sls": "base: {'*': [site]}",
    "pillar/site.sls": "site: {master: salt1}",
  },
  "set by a later file": sls(writing("master:", "", "/etc/salt/minion"), writing("master: salt1")),

  "minion.d is cleaned": cleaning("/etc/salt/minion.d", "  # warning: deletes the minion's own _schedule.conf"),
  "something else is spared (no fix)": cleaning(
    "/etc/salt/minion.d/",
    "  # warning: _schedule",
    "exclude_pat: '*.bak'",
  ),
  ...forEachSpelling(["_*", "E@^_", "[_schedule.conf, x]", "{{ pillar['keep'] }}"], (pattern) =>
    cleaning("/etc/salt/minion.d", "", `exclude_pat: ${pattern}`),
  ),
  "all of the folder is cleaned (no fix)": cleaning("/etc/salt", "  # error: deletes the minion's key"),
  "the key's folders are not spared (no fix)": cleaning("/etc/salt", "  # error: key", "exclude_pat: '*.pem'"),
  "the key and the schedule are spared": cleaning("/etc/salt", "", "exclude_pat: [pki*, minion*]"),
  "another folder is cleaned": cleaning("/etc/salt/master.d"),
};
