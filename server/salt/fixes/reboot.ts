import type { Fix } from "../../model/finding.ts";
import type { StateEffect } from "../effects/effects.ts";
import type { Fault } from "../rules/step-rule.ts";
import { needsOwnSource } from "./bystanders.ts";
import { deferCommand, deferToEnd, doesNothingElse, isForWindows, recastAsCommand } from "./defer.ts";
import { fixesByPlatform, isFollowedWhenLast } from "./forms.ts";
import { attempt } from "./patch.ts";
import { AFTER_JOB, AFTER_JOB_IN_POWERSHELL } from "./remedies.ts";
import { argumentFor } from "./scalars.ts";
import { need } from "./source.ts";

const TITLE = "Reboot once the job has ended";

export function deferReboot(fault: Fault, effect: StateEffect | undefined): (Fix | undefined)[] {
  const { step, everywhere } = fault;
  if (!effect || step.document.role === "orchestration") return [];
  if (effect.attachment !== "inline" && effect.delay !== 0) return deferToEnd(fault, effect);
  if (effect.command && !isForWindows(step, effect)) {
    return [
      attempt(step.workspace, TITLE, (patch) => {
        needsOwnSource(patch, fault);
        deferCommand(patch, fault, effect);
      }),
    ];
  }
  const windows = isFollowedWhenLast(everywhere)
    ? [...argumentFor("name", `${AFTER_JOB_IN_POWERSHELL}; shutdown /r /t 5`), "- shell: powershell", "- bg: True"]
    : ["- name: shutdown /r /t 60"];
  return fixesByPlatform(
    isForWindows(step, effect) ? { ...fault, hosts: ["Windows"] } : fault,
    TITLE,
    (patch, choose) => {
      needsOwnSource(patch, fault);
      need(doesNothingElse(step) && step.effects.length === 1);
      recastAsCommand(patch, fault, choose({ unix: [`- name: ${AFTER_JOB}; shutdown -r now`, "- bg: True"], windows }));
    },
  );
}
