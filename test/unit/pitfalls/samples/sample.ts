import { dedent } from "../../../../server/base/text/dedent.ts";

/** One text, which is `init.sls`, or several by path. */
export type Tree = string | Record<string, string>;

/**
 * Trees by title, under all that Belay must find in them: rule ids without `salt/`, each with its severity where that
 * isn't the rule's own, or `quiet`. A title with "(no fix)" in it has a finding that `belay fix` must leave alone.
 */
export type Samples = Record<string, Record<string, Tree>>;

export const filesOf = (tree: Tree) => (typeof tree === "string" ? { "init.sls": tree } : tree);

export const sls = (...parts: string[]) => parts.map(dedent).join("\n");

/** Further lines of an argument are indented from its dash. */
export function state(id: string, fun: string, ...args: string[]) {
  const lines = args.map((argument) => `    - ${argument.replaceAll("\n", "\n    ")}\n`);
  return `${id}:\n  ${fun}:${args.length > 0 ? "\n" : " []\n"}${lines.join("")}`;
}

export const named = (text: string) => `name: |-\n    ${text.replaceAll("\n", "\n    ")}`;

export const CONF = state("conf", "file.managed", "name: {{ pillar['conf'] }}", "contents: 'log_level: info'");
export const ON_CONF = "onchanges:\n  - file: conf";
export const WATCH = "watch:\n  - file: conf";
export const LATER = state("later", "test.nop");
export const LAST = "order: last";
export const BG = "bg: True";

/** A state that a change of config sets off. */
export const triggered = (fun: string, ...args: string[]) => sls(CONF, state("act", fun, ...args, ON_CONF));

export const command = (text: string, ...args: string[]) => triggered("cmd.run", named(text), ...args);

/** Each of these commands as a sample of its own, with the same further arguments. */
export const commands = (texts: string[], ...args: string[]) =>
  Object.fromEntries(
    texts.map((text) => [[text, ...args].join(", "), command(text.replace(/ \(no fix\)$/, ""), ...args)]),
  );

export const onlyOn = (family: string, text: string) =>
  `{% if grains['os_family'] == '${family}' %}\n${dedent(text)}{% endif %}\n`;

export const WAIT = "while kill -0 $PPID 2>/dev/null; do sleep 1; done";
export const RESTART = command(`${WAIT}; systemctl restart salt-minion`, BG, LAST);

export const upgradeOf = (packages: string) =>
  state(
    "upgrade",
    "cmd.run",
    named(`systemd-run sh -c "tail --pid=$PPID -f /dev/null; apt-get -y install ${packages}"`),
    "unless: test -e /etc/upgraded",
    LAST,
  );
export const UPGRADE = upgradeOf("salt-minion=3008.4 salt-common=3008.4");
