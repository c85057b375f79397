import type { QuickPickItem } from "vscode";
import { tally } from "../../upgrade/model/report.ts";
import type { RunSummary } from "../../upgrade/model/run.ts";
import { plain } from "../views/messages.ts";
import { stageOf, titleOf } from "./run-state.ts";

/** A run in Show Runs, which searches all three of its texts. */
export function rowOf(summary: RunSummary): QuickPickItem & { readonly summary: RunSummary } {
  const { plan, startedAt, hosts } = summary;
  const stage = stageOf(summary);
  return {
    label: plain(titleOf(plan)),
    description: [stage === "elsewhere" ? "running" : stage, tally(hosts)].filter(Boolean).join(": "),
    detail: plain([new Date(startedAt).toLocaleString(), plan.connection.name, plan.run].join(" · ")),
    summary,
  };
}
