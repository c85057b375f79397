import type { Span } from "../../../base/text/span.ts";
import { valueAt } from "../../../syntax/yaml/node.ts";
import type { Step } from "../../effects/step.ts";
import { attempt } from "../../fixes/edit/patch.ts";
import { refuseUnless } from "../../fixes/edit/refusal.ts";
import { cleanedBy, SCHEDULE } from "../support/minion-config/cleaned.ts";
import { asksAbout, emptyMasterIn } from "../support/minion-config/master.ts";
import { configsWrittenBy, type WrittenConfig } from "../support/minion-config/written.ts";
import type { StepProblem, StepRule } from "../support/step-rule.ts";

const CLEANED = `
      /etc/salt/minion.d:
        file.recurse:
          - source: salt://minion.d
          - clean: True`;
const FILES = { "minion.d/master.conf": "master: [salt1, salt2]" };

export const brokenMinionConfig: StepRule = {
  id: "salt/broken-minion-config",
  severity: "error",
  summary: "The run leaves the minion with a configuration that it can't start from, or deletes files of its own.",
  explanation: `
    The minion reads \`minion\` and \`minion.d/*.conf\` only when it starts. So the run reports success, and the host is
    lost at the next restart, which may be weeks away.

    - A file that is not YAML, has a key twice or holds no mapping keeps the minion from starting. Belay reads
      \`contents\`, and the files and Jinja templates that \`file.managed\` and \`file.recurse\` deliver.
    - A \`master\` with no value leaves the minion nowhere to connect. It is a warning where the value is
      \`pillar.get\` with no default, and the tree's own pillar lacks the key. Write \`pillar['key']\`, which fails the run
      instead, or give a default. The rule is quiet where a condition, a target or \`test.check_pillar\` asks for the key.
    - \`clean: True\` on the configuration folder or on \`pki\` deletes the minion's key. On \`minion.d\` it deletes
      \`_schedule.conf\`, where the minion keeps its scheduled jobs, and that is a warning.

    The fix adds \`_schedule.conf\` to \`exclude_pat\`. Any other file that the run does not manage is still deleted, such
    as one in which an installer has named the master.`,
  fixable: true,
  noFix: "Belay can't tell what the configuration is meant to say.",
  bad: { "minion.sls": CLEANED, ...FILES },
  good: { "minion.sls": `${CLEANED}\n          - exclude_pat: _schedule.conf`, ...FILES },

  scope: "minion",
  concerns: (step) =>
    cleanedBy(step) !== undefined || configsWrittenBy(step).some((it) => it.fault || emptyMasterIn(step, it)),

  judge(step, everywhere) {
    const configs = step.state.arguments.has("check_cmd") ? [] : configsWrittenBy(step);
    const problems = [
      ...configs.map((config) => notYaml(step, config)),
      ...configs.map((config) => noMaster(step, config, everywhere)),
      cleaning(step),
    ];
    return problems.find((problem) => problem !== undefined);
  },

  fixes({ step }) {
    const cleaned = cleanedBy(step);
    if (cleaned?.file !== SCHEDULE || cleaned.relative.includes("/")) return [];
    return [
      attempt(step.workspace, "Keep the minion's schedule", (patch) => {
        refuseUnless(
          !step.state.arguments.has("exclude_pat"),
          'The state has an "exclude_pat" of its own to add it to.',
        );
        patch.setArgument(step.state.declaration, "exclude_pat", cleaned.relative);
      }),
    ];
  },
};

/** Where a state's own text holds a part of what it writes. */
function placeOfText({ document, state }: Step, part: RegExp): Span | undefined {
  const { text, map } = document.rendering;
  const own = state.declaration.arguments.filter(({ name }) => name !== "name");
  const found = own.flatMap(({ key, value }) => {
    const match = part.exec(text.slice(key.start, value.end));
    return match ? { start: key.start + match.index, end: key.start + match.index + match[0].length } : [];
  });
  return found[0] && map.locate(found[0]);
}

function sourceOf({ path }: WrittenConfig): StepProblem["related"] {
  return path ? [{ at: { path, start: 0, end: 0 }, message: "the file comes from here" }] : [];
}

function notYaml(step: Step, config: WrittenConfig): StepProblem | undefined {
  if (!config.fault) return undefined;
  const { line, reason } = config.fault;
  return {
    message: `${step.label} writes a ${config.name} that Salt can't read, so the minion won't start again. Mend line ${line} of that text: ${reason}`,
    at: placeOfText(step, /^(contents|source)/),
    related: sourceOf(config),
  };
}

function noMaster(step: Step, config: WrittenConfig, everywhere: readonly Step[]): StepProblem | undefined {
  const empty = emptyMasterIn(step, config);
  if (!empty) return undefined;
  // Of the files that set it, the last by name wins.
  const overrides = (other: WrittenConfig): boolean => other.name > config.name && !!valueAt(other.data, "master");
  if (everywhere.some(({ all }) => all.flatMap(configsWrittenBy).some(overrides))) return undefined;
  const harm = "so the minion has no master after its next start";
  const where = { at: placeOfText(step, /\bmaster['"]?:.*/), related: sourceOf(config) };
  const { pillarKey } = empty;
  if (pillarKey === undefined)
    return {
      message: `${step.label} writes an empty "master", ${harm}. Name the master, or leave the key out.`,
      ...where,
    };
  const keys = pillarKey.split(":");
  const paths = new Set(everywhere.flatMap(({ run }) => [run.entry, ...run.documents.map(({ path }) => path)]));
  const isGuarded = [...paths].some((path) => asksAbout(step.workspace.file(path)?.text ?? "", keys.slice(0, 1)));
  if (isGuarded || step.state.arguments.has("onlyif") || step.state.arguments.has("unless")) return undefined;
  return {
    message: `${step.label} writes an empty "master" wherever pillar lacks "${pillarKey}", ${harm}. Write pillar${keys.map((key) => `['${key}']`).join("")}, which fails the run instead, or give a default.`,
    severity: "warning",
    ...where,
  };
}

function cleaning(step: Step): StepProblem | undefined {
  const cleaned = cleanedBy(step);
  if (!cleaned) return undefined;
  const { file, relative } = cleaned;
  const at = placeOfText(step, /^clean:.*/);
  if (file === SCHEDULE) {
    return {
      message: `${step.label} has "clean: True", which deletes the minion's own _schedule.conf, so its scheduled jobs are gone after its next start. Keep it with "exclude_pat: ${patternFor(relative)}".`,
      severity: "warning",
      at,
    };
  }
  // A folder that is simply emptied is a removal, which `identity-lost` judges.
  if (step.files.removed.length > 0) return undefined;
  return {
    message: `${step.label} has "clean: True", which deletes the minion's key, so the master will reject it after its next start. Keep it with "exclude_pat: ${patternFor(relative)}", or leave "clean" out.`,
    at,
  };
}

function patternFor(relative: string): string {
  return relative.replace(/\/.*|\.pem$/, "*");
}
