import { checkFile } from "../../server/analysis/analyzer.ts";
import type { Project } from "../local/project.ts";

/** What `belay check` calls an error in the user's own orchestration or playbook. */
export function objectionsTo(project: Project, path: string): string[] {
  const errors = (checkFile(project.workspace, path) ?? []).filter(({ severity }) => severity === "error");
  return errors.map((error) => project.describe(error));
}
