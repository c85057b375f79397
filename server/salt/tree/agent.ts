import { filesUnder } from "../../base/workspace/walk.ts";
import { query } from "../../base/workspace/workspace.ts";
import { isProjectWithoutAgent } from "../../config/settings/master.ts";
import { settingsFor } from "../../config/settings/settings.ts";
import { placeOf, rootsOfTree } from "./layout.ts";

/** Whether a file is applied with no minion daemon as the parent. */
export const runsOutsideAgent = query(
  (workspace, path): boolean =>
    settingsFor(workspace, path).runsOutsideAgent?.(path) ??
    (isProjectWithoutAgent(workspace, path) || isMasterless(workspace, placeOf(workspace, path).tree)),
);

const MAY_SET_UP_SALT = /\.sls$|\/minion\.d\/|masterless[^/]*$|\/(salt|minion)[^/]*\/.*(\.conf|minion)$/;

/** The states give their own hosts a masterless configuration, and nothing speaks of a master. */
const isMasterless = query((workspace, tree): boolean => {
  const kinds = rootsOfTree(tree).flatMap((root) =>
    filesUnder(workspace, root)
      .filter((path) => MAY_SET_UP_SALT.test(path.slice(root.length)))
      .map((path) => kindOf(workspace, path)),
  );
  return kinds.includes("masterless") && !kinds.includes("mastered");
});

const kindOf = query((workspace, path): "mastered" | "masterless" | undefined => {
  const text = workspace.file(path)?.text ?? "";
  if (/^[^#\n]*(\bmaster["']?:|salt-master)/m.test(text)) return "mastered";
  return /^[^#\n]*\bfile_client: *["']?local\b/m.test(text) ? "masterless" : undefined;
});
