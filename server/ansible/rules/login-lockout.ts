import escapeRegExp from "escape-string-regexp";
import { hasUnknown } from "../../base/text/unknown.ts";
import type { Problem } from "../../model/finding.ts";
import type { Rule } from "../../model/rule.ts";
import { sourceText } from "../effects/files.ts";
import { sshdLinesOf } from "../effects/sshd.ts";
import { inventoryValues } from "../project/inventory.ts";
import { type Login, loginOf } from "../run/login.ts";
import type { Run } from "../run/run.ts";
import type { Step } from "../run/step.ts";
import { excludeEachOther } from "../tasks/conditions.ts";
import { shareHosts } from "../tasks/play.ts";
import { isNever, textOfData, variantsFrom } from "../tasks/templating.ts";

const hardening = (login: string): string => `
      - hosts: all
        ${login}
        tasks:
          - name: Refuse root
            ansible.builtin.lineinfile: {path: /etc/ssh/sshd_config, regexp: "^#?PermitRootLogin", line: PermitRootLogin no}

          - name: Restart sshd
            ansible.builtin.service: {name: ssh, state: restarted}

          - name: Install fail2ban
            ansible.builtin.package: {name: fail2ban}`;

export const loginLockout: Rule<Run> = {
  id: "ansible/login-lockout",
  severity: "warning",
  summary: "A play forbids the login that it uses.",
  explanation: `
    The tasks just after sshd's restart often pass, because they share a connection that is still open. The first new
    connection is refused, halfway through the play or in the next run.

    The rule knows \`PermitRootLogin\`, \`AllowUsers\` and \`DenyUsers\`. It knows \`PasswordAuthentication no\` for a play
    that has a password and installs no key, and \`PubkeyAuthentication no\` for one that has only a key. It also reports a
    \`user\` task that gives the play's own user \`nologin\` for a shell. The user comes from \`ansible_user\`, \`remote_user\` or \`ansible.cfg\`.

    Make another user first, and do the rest as that user, with \`become\`.

    It is a note where nothing follows the restart, and quiet if the run has by then made another user or installed
    a key. It is also quiet where the user is unknown or the inventories name several, where the task's \`when\` asks
    about the user, and where the run writes a \`Match\` block.`,
  fixable: false,
  bad: { "site.yml": hardening("remote_user: root") },
  good: { "site.yml": hardening("remote_user: deploy\n        become: true") },

  *check(run) {
    const reported = new Set<Step>();
    for (const step of run.steps) if (step.module === "user") yield* lostShell(run, step);
    for (const restart of run.steps) {
      if (restart.effectsOn("sshd", "restart", "reload").length === 0 || !restart.isOverConnection) continue;
      const before = [...restart.earlier, restart].filter(
        (step) => shareHosts(step.play, restart.play) && step.isOverConnection && !excludeEachOther(step, restart),
      );
      const settings = before.flatMap(settingsOf);
      const login = settings.length > 0 ? loginOf(run, restart) : undefined;
      const ban = login && banOf(settings, login, before);
      if (!ban || reported.has(ban.step) || mayBeOtherwise(run, ban)) continue;
      reported.add(ban.step);
      yield* lockout(run, restart, ban, login);
    }
  },
};

/** One line of sshd's configuration. The keyword is in lower case. */
interface Setting {
  readonly step: Step;
  readonly keyword: string;
  readonly values: readonly string[];
  readonly line: string;
}

function settingsOf(step: Step): Setting[] {
  return sshdLinesOf(step)
    .flatMap((text) => text.split("\n"))
    .flatMap((text) => {
      const line = text.replace(/#.*/, "").trim();
      const [keyword = "", ...values] = line.replaceAll('"', "").split(/[\s=]+/);
      return line ? { step, keyword: keyword.toLowerCase(), values, line } : [];
    });
}

/** The setting that refuses the login. All that the run writes for its keyword must agree. */
function banOf(settings: readonly Setting[], { user, means }: Login, before: readonly Step[]): Setting | undefined {
  if (settings.some(({ keyword }) => keyword === "match" || hasUnknown(keyword))) return undefined;
  const usesPassword = means === "password" && !before.some(mayInstallKey);
  const says = (values: readonly string[], pattern: RegExp): boolean => pattern.test(values.join().toLowerCase());
  const refusals: Readonly<Record<string, (values: readonly string[]) => boolean>> = {
    permitrootlogin: (values) =>
      user === "root" &&
      (says(values, /^(no|forced-commands-only)$/) || (usesPassword && says(values, /^(prohibit|without)-password$/))),
    passwordauthentication: (values) => usesPassword && says(values, /^no$/),
    pubkeyauthentication: (values) => means === "key" && says(values, /^no$/),
    denyusers: (values) => values.includes(user),
    allowusers: (values) => values.length > 0 && !values.some((pattern) => mayName(pattern, user)),
  };
  return settings.find(
    ({ keyword }) =>
      Object.hasOwn(refusals, keyword) &&
      settings.every(
        (other) => other.keyword !== keyword || (refusals[keyword]?.(other.values) && !addsToOthers(other)),
      ),
  );
}

function mayName(pattern: string, user: string): boolean {
  const name = escapeRegExp(pattern.replace(/@.*/, "")).replace(/\\[*?]/g, ".*");
  return hasUnknown(pattern) || /[\\&]/.test(pattern) || new RegExp(`^${name}$`).test(user);
}

/** sshd joins all lines of `AllowUsers`, and a task that looks for one with this name in it leaves the others. */
function addsToOthers({ step, keyword, values }: Setting): boolean {
  const looksForName = (regexp: string): boolean => values.some((name) => regexp.includes(name));
  return keyword === "allowusers" && step.calls.some(({ regexp }) => looksForName(textOfData(regexp) ?? ""));
}

/** Whether a condition, a branch of a template or an inventory may keep the line from the hosts that it would lock. */
function mayBeOtherwise({ workspace, project }: Run, { step, line, keyword, values }: Setting): boolean {
  const { task, context, conditions, module, calls } = step;
  if (conditions.some((it) => /\b(ansible_\w*|remote_)user|'root'|"root"/.test(it) || isNever(it, context.variables)))
    return true;
  const template = module === "template" ? sourceText(step, textOfData(calls[0]?.src) ?? "", "templates") : undefined;
  if (template && !variantsFrom(template, context.variables).every((text) => String(text).includes(line))) return true;
  const typed = template ?? workspace.file(task.path)?.text.slice(task.node.start, task.node.end) ?? "";
  const printed = [...typed.matchAll(new RegExp(`${keyword}\\W*\\{\\{\\W*(\\w+)`, "gi"))];
  return printed.some(([, name = ""]) =>
    inventoryValues(workspace, project, name).some((value) => value !== values.join(" ")),
  );
}

function mayInstallKey({ module, calls, unread }: Step): boolean {
  return unread || module === "authorized_key" || JSON.stringify(calls).includes("authorized_keys");
}

/** sshd runs each command through the shell that the user had at login. */
function* lostShell(run: Run, step: Step): Generator<Problem> {
  const barred = step.calls.filter(({ shell }) => /\/(nologin|false)$/.test(textOfData(shell) ?? ""));
  const user = barred.length > 0 && step.conditions.length === 0 ? loginOf(run, step)?.user : undefined;
  if (!user || !step.isOverConnection || !barred.some((args) => (args.name ?? args.user) === user)) return;
  const next = step.later.find((later) => later.needsHostOf(step));
  if (!next || loginOf(run, next)?.user !== user) return;
  yield {
    at: step.at,
    message: `${step.subject} takes the shell from ${user}, whom the play logs in as, so ${next.label} fails once the open connection ends. Change to another login first.`,
    related: [{ at: next.at, message: "This needs the host." }],
  };
}

function* lockout(run: Run, restart: Step, ban: Setting, { user }: Login): Generator<Problem> {
  const next = restart.later.find((step) => step.unread || step.needsHostOf(restart));
  if (next && (next.unread || loginOf(run, next)?.user !== user)) return;
  // A first play that hands the host over to another login is meant to run once.
  if (!next && restart.earlier.some((step) => step.module === "user" || mayInstallKey(step))) return;
  const harm = next ? `${next.label} fails once the open connection ends` : "the next run can't log in";
  yield {
    at: ban.step.at,
    severity: next ? "warning" : "info",
    message: `${ban.step.subject} sets "${ban.line}", but the play logs in as ${user}, so ${harm}. Change to a login that stays allowed first.`,
    related: [
      { at: restart.at, message: "It takes effect here." },
      ...(next ? [{ at: next.at, message: "This needs the host." }] : []),
    ],
  };
}
