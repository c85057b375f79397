import { installerOf } from "../../../syntax/commands/words/installers.ts";
import { isTrue, textsArgument } from "../../effects/arguments.ts";
import { placeOfNode } from "../../effects/step.ts";
import type { StepRule } from "../support/step-rule.ts";

const SALT_PACKAGE = /\/salt(-minion|-common)?[-_]\d[^/]*\.(deb|rpm|pkg|tar\.\w+|zip)$/i;

const example = (check: string): Record<string, string> => ({
  "windows.sls": `
      fetch-setup:
        file.managed:
          - name: C:\\stage\\Salt-Minion-3008.4-Py3-AMD64-Setup.exe
          - source: https://mirror.example.com/Salt-Minion-3008.4-Py3-AMD64-Setup.exe
          - ${check}`,
});

export const unverifiedInstaller: StepRule = {
  id: "salt/unverified-installer",
  severity: "warning",
  summary: "Salt's installer is downloaded with `skip_verify`.",
  explanation: `
    Without a checksum, an error page, a truncated download or a swapped file is saved and then run with full rights on
    every host. The Windows installer removes the old minion before it installs, so a damaged one leaves none.`,
  fixable: false,
  bad: example("skip_verify: True"),
  good: example("source_hash: https://mirror.example.com/Salt-Minion-3008.4-Py3-AMD64-Setup.exe.sha256"),

  scope: "any",
  concerns: ({ state }) => isTrue(state, "skip_verify") && [...textsArgument(state, "source"), state.name].some(isSalt),

  judge(step) {
    const { state, document } = step;
    const skip = state.arguments.get("skip_verify");
    if (!skip || !isTrue(state, "skip_verify") || !["file", "archive"].includes(state.module)) return undefined;
    const urls = textsArgument(state, "source").filter((url) => /^(https?|ftp):/i.test(url));
    if (urls.length === 0 || ![...urls, state.name].some(isSalt)) return undefined;
    return {
      at: skip.declaration.document === document ? placeOfNode(document, skip.item) : undefined,
      message: `${step.label} takes Salt's installer unchecked, so a damaged or swapped file would be run on every host. Replace "skip_verify" with a "source_hash".`,
    };
  },
};

function isSalt(path: string): boolean {
  return installerOf(path)?.lifeline === "salt-minion" || SALT_PACKAGE.test(path);
}
