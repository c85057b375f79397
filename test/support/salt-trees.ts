import { Dice } from "./dice.ts";

// Small Salt trees whose files act on each other in every way that a shortcut of the analysis has to foresee.

const FILES = ["a", "b", "c", "d"];
const WAIT = "while kill -0 $PPID; do sleep 1; done";
const COMMANDS = [
  "true",
  "systemctl restart salt-minion",
  "systemctl stop salt-minion",
  "systemctl start salt-minion",
  `${WAIT}; systemctl restart salt-minion`,
  "systemd-run --on-active=9 apt-get -y install salt-minion=3008.4",
  "echo service salt-minion restart | at now",
  "apt-mark hold salt-minion",
  "shutdown -r +1",
  "curl https://repo.saltproject.io/key",
  "/opt/act.sh",
  "/opt/act.sh",
  String.raw`bin\\salt-call service.restart salt-minion`,
  "schtasks /run /tn up",
  "schtasks /create /tn up /ru SYSTEM /sc once /st 23:59 /tr 'net stop salt-minion'",
];
const SCRIPTS = {
  "quiet.sh": "#!/bin/sh\ntrue\n",
  "restart.sh": "#!/bin/sh\nsystemctl restart {{ unit | default('cron') }}\n",
  "hosts.sh":
    "#!/bin/sh\n{% if grains.os_family == 'Debian' %}\nsystemctl start salt-minion\nsystemctl start sshd\n{% else %}\nreboot\n{% endif %}\n",
};
const SOURCES = Object.keys(SCRIPTS).map((name) => `source: salt://${name}`);
const UNITS = ["name: cron", "name: salt-minion", "name: salt-master"];
const PATHS = [
  "/opt/act.sh",
  "/opt/act.sh",
  "/opt/other",
  "/etc/salt/pki",
  "/etc/salt/minion_id",
  "/usr/sbin/policy-rc.d",
];

/** For each module, its functions and the groups of arguments of which a state takes one each. */
const MODULES = {
  cmd: [["run", "run", "wait"], COMMANDS.map((command) => `name: "${command}"`), ["bg: True", "cwd: /", "cwd: /"]],
  service: [["running", "running", "dead", "enabled", "masked"], UNITS],
  pkg: [["installed", "installed", "latest", "uptodate"], UNITS, ["version: '3008.4'", "hold: True", "refresh: True"]],
  file: [
    ["managed", "managed", "managed", "absent"],
    PATHS.map((path) => `name: ${path}`),
    SOURCES,
    ["template: jinja"],
    ["context: {unit: salt-minion}", "mode: '0755'"],
  ],
};
const REQUISITES = [
  "require",
  "require",
  "watch",
  "watch_in",
  "onchanges",
  "listen",
  "prereq",
  "require_in",
  "use",
  "use_in",
];
const CONDITIONS = ["grains.os_family == 'Debian'", "grains.kernel == 'Windows'", "pillar.get('x')", "pillar.get('y')"];
const TARGETS = ["'*'", "'G@kernel:Windows'", "'G@os_family:RedHat'", "web*", "'L@web1,db1'"];

export function saltTree(seed: number): Record<string, string> {
  const dice = new Dice(seed);
  const some = (most, make) => Array.from({ length: dice.below(most + 1) }, make);
  const states = FILES.flatMap((file) =>
    [1, 2].map((count) => ({ file, id: `${file}${count}`, module: dice.pick(Object.keys(MODULES)) })),
  );
  const requisite = () => {
    const { file, id, module } = dice.pick(states);
    return `${dice.pick(REQUISITES)}: [${dice.below(8) === 0 ? `sls: ${file}` : `${module}: ${id}`}]`;
  };
  const block = (id, module, isPartial) => {
    const [functions, ...groups] = MODULES[module];
    const keeps = () => !isPartial || dice.below(2) === 0;
    const items = [functions, ...groups].filter(keeps).map((choices) => dice.pick(choices));
    if (dice.below(2) === 0) items.push(requisite());
    if (dice.below(6) === 0) items.push("order: last");
    return `${id}:\n  ${module}:${items.map((item) => `\n    - ${item}`).join("") || " []"}\n`;
  };
  const perhaps = (make) => {
    if (dice.below(4) > 0) return make();
    const otherwise = dice.below(2) === 0 ? `{% else %}\n${make()}` : "";
    return `{% if ${dice.pick(CONDITIONS)} %}\n${make()}${otherwise}{% endif %}\n`;
  };
  const textOf = (file) => {
    const others = states.filter((state) => state.file !== file);
    const extension = () => {
      const { id, module } = dice.pick(others);
      const added = dice.below(5) === 0 ? dice.pick(Object.keys(MODULES)) : module;
      return `extend:\n${block(id, added, added === module).replace(/^(?=.)/gm, "  ")}`;
    };
    return [
      perhaps(() => `include: [${[...new Set(some(2, () => dice.pick(others).file))]}]\n`),
      dice.below(2) === 0 ? perhaps(extension) : "",
      dice.below(10) === 0 ? `exclude: [id: ${dice.pick(others).id}]\n` : "",
      dice.below(10) === 0 ? "shared: test.nop\n" : "",
      ...states.flatMap((state) => (state.file === file ? perhaps(() => block(state.id, state.module, false)) : [])),
    ].join("");
  };
  const targets = [...new Set(some(3, () => dice.pick(TARGETS)))];
  const top = targets.map((target) => `  ${target}: [${FILES.filter(() => dice.below(2) === 0)}]\n`).join("");
  const texts = Object.fromEntries(FILES.map((file) => [`${file}.sls`, textOf(file)]));
  return { ...SCRIPTS, ...texts, ...(top ? { "top.sls": `base:\n${top}` } : {}) };
}
