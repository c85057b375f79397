import { query } from "../../base/workspace/workspace.ts";
import { projectFiles } from "./layout.ts";

const INVENTORY = /\/(inventor(y|ies)[^/]*|group_vars|host_vars|hosts[^/]*|ansible\.cfg)(\/|$)/;

/** Which of these a run uses is not known. */
export const inventoryFiles = query((workspace, project): readonly string[] =>
  projectFiles(workspace, project).filter((path) => INVENTORY.test(path.slice(project.length))),
);

/** The ports that any inventory of the project connects to. */
export const inventoryPorts = query((workspace, project): string[] =>
  inventoryFiles(workspace, project)
    .flatMap((path) => [
      ...(workspace.file(path)?.text ?? "").matchAll(/(?:ansible_(?:ssh_)?|remote_)port\W{1,4}(\d+)/g),
    ])
    .map(([, port = ""]) => port),
);
