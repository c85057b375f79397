import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Run, State } from "../compile/model.ts";
import { resolveSls } from "../tree/layout.ts";
import { runsOf } from "../tree/runs.ts";
import { isTrue, textsArgument } from "./arguments.ts";
import { callsOf } from "./calls.ts";

/** The runs that a step of an orchestration starts on its minions, for every kind of host. */
export function runsAppliedBy(workspace: Workspace, state: State): Run[] {
  if (state.module !== "salt" || isTrue(state, "test")) return [];
  return slsListsOf(state)
    .flatMap((list) => list.split(","))
    .flatMap((name) => resolveSls(workspace, state.declaration.document.path, name.trim()))
    .flatMap((path) => runsOf(workspace, path));
}

function slsListsOf(state: State): string[] {
  if (state.fun === "state") return textsArgument(state, "sls");
  const [call] = /^state\.(apply|sls)$/.test(state.name) ? callsOf(state) : [];
  return call ? [call.kwargs.mods ?? call.args[0] ?? []].flat().map(String) : [];
}
