import { hasUnknown } from "../../../base/text/unknown.ts";
import { isFalse, textArgument } from "../../effects/arguments.ts";
import { interruptsMinion, isReboot } from "../../effects/effects.ts";
import type { Step } from "../../effects/step.ts";
import { resolveSaltUrl } from "../../tree/layout.ts";
import { CONFIG, SAFE_RESTART } from "../support/examples.ts";
import { relatedSteps, type StepRule } from "../support/step-rule.ts";

const ID_FILE = /(salt|salt-minion|salt\/conf)\/minion_id$/;
const OWN_ID = /(grains|opts)(\.id\b|\W{1,3}id['"]|\.get\W{1,5}id['"])|config\.get\W{1,5}id['"]/;

export const minionIdChange: StepRule = {
  id: "salt/minion-id-change",
  severity: "warning",
  summary: "`minion_id` is rewritten and the minion restarted, so it returns as a stranger.",
  explanation: `
    The master knows a key under one id. A minion that comes back under another waits, unreachable, until someone accepts
    its key again, and anything that waits for the old id never ends.

    Copy the accepted key to the new name on the master first, and poll for the new id; the snippet \`salt-rename-minion\`
    does both. The rule is quiet where the file is given the minion's present id.

    With [\`belay restart --new-id\`](../../restart.md#another-master-or-id), a minion that is not heard under its new id
    takes the old one back.`,
  fixable: false,
  bad: {
    "rename.sls": `
      minion-config:
        file.managed:
          - name: /etc/salt/minion_id
          - contents: web7.example.com
${SAFE_RESTART}`,
  },
  good: { "rename.sls": CONFIG + SAFE_RESTART },

  scope: "minion",
  concerns: writesId,

  judge(step) {
    if (!writesId(step) || keepsId(step)) return undefined;
    const restarts = [step, ...step.later].filter(({ effects }) =>
      effects.some((effect) => interruptsMinion(effect) || isReboot(effect)),
    );
    if (restarts.length === 0) return undefined;
    return {
      message: `${step.label} rewrites minion_id before a restart, so the minion returns under a name whose key the master has not accepted. Put the key under the new name on the master first.`,
      related: relatedSteps(
        restarts.filter((restart) => restart !== step),
        "restarts the minion",
      ),
    };
  },
};

function writesId({ files }: Step): boolean {
  return files.written.some((path) => ID_FILE.test(path));
}

function keepsId({ workspace, state, document }: Step): boolean {
  if (isFalse(state, "replace") || textArgument(state, "contents_grains") === "id") return true;
  const hasContent = ["contents", "contents_pillar", "contents_grains", "source", "text", "repl"].some((name) =>
    state.arguments.has(name),
  );
  if (state.fun === "managed" && !hasContent) return true;
  if (hasUnknown(textArgument(state, "contents") ?? "")) return true;
  const { start, end } = document.rendering.map.locate(state.declaration.idEntry.value);
  const source = resolveSaltUrl(workspace, document.path, textArgument(state, "source") ?? "");
  const texts = [workspace.file(document.path)?.text.slice(start, end), source && workspace.file(source)?.text];
  return texts.some((text) => OWN_ID.test(text ?? ""));
}
