import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { projectFiles } from "./layout.ts";

const INVENTORY = /\/(inventor(y|ies)[^/]*|group_vars|host_vars|hosts[^/]*|ansible\.cfg)(\/|$)/;

/** Which of these a run uses is not known. */
export const inventoryFiles = query((workspace, project): readonly string[] =>
  projectFiles(workspace, project).filter((path) => INVENTORY.test(path.slice(project.length))),
);

function valuesIn(workspace: Workspace, project: string, setting: RegExp): string[] {
  return inventoryFiles(workspace, project)
    .flatMap((path) => [...(workspace.file(path)?.text ?? "").matchAll(setting)])
    .map(([, value = ""]) => value);
}

/** The ports that any inventory of the project connects to. */
export const inventoryPorts = query((workspace, project): string[] =>
  valuesIn(workspace, project, /(?:ansible_(?:ssh_)?|remote_)port\W{1,4}(\d+)/g),
);

/** The first word of each value that any inventory of the project gives a variable. `name` is a pattern. */
export function inventoryValues(workspace: Workspace, project: string, name: string): string[] {
  return valuesIn(workspace, project, new RegExp(`^[^#;\\n]*?\\b${name} *[:=] *["']?([^\\s"',]*)`, "gm"));
}

/** The users that any inventory of the project logs in as. These win over a play's `remote_user`. */
export const inventoryUsers = query((workspace, project): string[] =>
  inventoryValues(workspace, project, "ansible_(?:ssh_)?user"),
);

/** The users that `ansible.cfg` gives a play that names none. */
export const defaultUsers = query((workspace, project): string[] =>
  valuesIn(workspace, project, /^remote_user *= *(\S+)/gm),
);
