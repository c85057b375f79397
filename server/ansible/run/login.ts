import { hasUnknown } from "../../base/text/unknown.ts";
import { defaultUsers, inventoryUsers, inventoryValues } from "../project/inventory.ts";
import { textOfData } from "../tasks/templating.ts";
import type { Run } from "./run.ts";
import type { Step } from "./step.ts";

/** How Ansible logs in for a step. */
export interface Login {
  readonly user: string;
  /** Left out where the tree names both or neither. */
  readonly means?: "password" | "key";
}

/** `undefined` unless the tree leaves only one user. */
export function loginOf({ workspace, project }: Run, step: Step): Login | undefined {
  const variable = (...names: string[]): string | undefined =>
    names.map((name) => textOfData(step.variable(`ansible_${name}`))).find((value) => value !== undefined);
  const listed = inventoryUsers(workspace, project);
  const keyword = textOfData(step.keyword("remote_user"));
  const unnamed = keyword === undefined ? defaultUsers(workspace, project) : [keyword];
  const own = variable("user", "ssh_user");
  // An inventory may give only some hosts a user, and its variable may be the one that was found.
  const isOwnFirm = step.context.variables.find("ansible_user") !== undefined && !listed.includes(own ?? "");
  const [user, other] = new Set(own === undefined ? [...listed, ...unnamed] : [own, ...(isOwnFirm ? [] : listed)]);
  if (user === undefined || other !== undefined || hasUnknown(user) || user.includes("{")) return undefined;
  const isSet = (...names: string[]): boolean =>
    variable(...names) !== undefined ||
    inventoryValues(workspace, project, `ansible_(?:${names.join("|")})`).length > 0;
  const hasPassword = isSet("password", "ssh_pass", "ssh_password");
  const hasKey = isSet("ssh_private_key_file", "private_key_file");
  return { user, means: hasPassword === hasKey ? undefined : hasKey ? "key" : "password" };
}
