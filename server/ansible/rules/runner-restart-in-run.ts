import type { Rule } from "../../model/rule.ts";
import { fileName } from "../../syntax/commands/words/paths.ts";
import { isAsync, readingsOf } from "../effects/commands.ts";
import { serviceChanges } from "../effects/effects.ts";
import { writesOf } from "../effects/files.ts";
import type { Run } from "../run/run.ts";
import type { Step } from "../run/step.ts";

export const runnerRestartInRun: Rule<Run> = {
  id: "ansible/runner-restart-in-run",
  severity: "error",
  summary: "A pull play restarts or stops the unit that it runs in.",
  explanation: `
    Restarting the \`ansible-pull\` service ends the play that asked for it. Later tasks don't run, and handlers that
    were waiting are lost for good: the next run finds the files in order, and notifies nobody.

    A changed unit needs only \`daemon_reload\`, and takes effect at the next pull. Restart the timer for a new schedule.

    The unit is known by the name \`ansible-pull\`, or because the play writes it and it starts \`ansible-pull\`. It is
    quiet in a play for other hosts, and for the timer.`,
  fixable: false,
  bad: {
    "local.yml": `
      - hosts: localhost
        become: true
        tasks:
          - name: Use the new unit
            ansible.builtin.systemd: {name: ansible-pull.service, state: restarted, daemon_reload: true}

          - name: Install an editor
            ansible.builtin.package: {name: vim}`,
  },
  good: {
    "local.yml": `
      - hosts: localhost
        become: true
        tasks:
          - name: Use the new unit
            ansible.builtin.systemd: {daemon_reload: true}

          - name: Install an editor
            ansible.builtin.package: {name: vim}`,
  },

  *check(run) {
    const local = run.steps.filter((step) => step.play?.isLocal);
    const written = local.flatMap((step) => writesOf(step, /\.service$/));
    const units = written
      .filter(({ text }) => /^\s*ExecStart=.*\bansible-pull\b/m.test(text))
      .map(({ path }) => fileName(path));
    for (const step of run.steps) {
      const end = step.play?.isLocal ? endOfRunner(step, units) : undefined;
      if (!end || step.runsOn !== "host") continue;
      const next = step.later.find((later) => later.runsOn !== "nothing");
      if (!next && !end.isInline) continue;
      yield {
        at: step.at,
        message: `${step.subject} ${end.action}s ${end.name}, which is running this play, so ${next ? `${next.label} never runs` : "the run is killed before it ends"}. Use only "daemon_reload: true", or restart the timer.`,
        related: next ? [{ at: next.at, message: "This is cut off." }] : [],
      };
    }
  },
};

function endOfRunner(
  step: Step,
  units: readonly string[],
): { action: string; name?: string; isInline: boolean } | undefined {
  const [effect] = step.effectsOn("ansible-pull", "restart", "stop", "kill");
  if (effect) return effect.delay === 0 ? { ...effect, isInline: effect.attachment === "inline" } : undefined;
  const isOwn = (name: string): boolean => units.includes(name) || units.includes(`${name}.service`);
  const change = serviceChanges(step).find(
    ({ name, action }) => isOwn(name) && (action === "restart" || action === "stop"),
  );
  if (change) return { ...change, isInline: !change.noBlock && !isAsync(step) };
  for (const { program, words, timing } of readingsOf(step).flatMap(({ commands }) => commands)) {
    const action = words.find((word) => word === "restart" || word === "stop");
    const name = words.find(isOwn);
    if (/^(systemctl|service)$/.test(program) && action && name && timing.delay === 0)
      return { action, name, isInline: timing.attachment === "inline" && !words.includes("--no-block") };
  }
  return undefined;
}
