import { createHash, getHashes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join, pathBelow } from "../../../server/base/workspace/paths.ts";
import { toPath } from "../../../server/disk/files.ts";
import { fieldsOf } from "../../base/json.ts";
import type { Project } from "../../local/project.ts";
import { Denied, UpgradeError } from "../../model/error.ts";
import type { OpenFile } from "../../model/run.ts";
import type { SaltFleet } from "../fleet.ts";

const USUAL_ROOTS = ["", "salt", "states", "srv/salt"];

/** In the order in which Salt looks for them. */
function filesOf(sls: string): string[] {
  const stem = sls.replaceAll(".", "/");
  return [`${stem}.sls`, `${stem}/init.sls`];
}

/** The user's own copy of an orchestration, if there is one. */
export function ownCopyOf(project: Project, sls: string, openFile: OpenFile | undefined): OpenFile | undefined {
  if (openFile) return { ...openFile, path: toPath(openFile.path) };
  const { workspace, settings, folder } = project;
  const path = [...settings.roots, ...USUAL_ROOTS.map((root) => join(folder, root))]
    .flatMap((root) => filesOf(sls).map((file) => join(root, file)))
    .find((each) => workspace.isFile(each));
  return path === undefined ? undefined : { path, text: readFileSync(path, "utf8") };
}

/** A warning, unless the master's copy, which is the one that runs, is known to be the same. */
export async function compareWithMaster(
  fleet: SaltFleet,
  project: Project,
  { path, text }: OpenFile,
  sls: string,
): Promise<string | undefined> {
  const name = pathBelow(project.folder, path) ?? path;
  const unknown = `The master's own copy of ${sls} runs, and Belay can't tell whether ${name} is the same`;
  try {
    for (const file of filesOf(sls)) {
      const call = { function: "salt.cmd", words: ["cp.hash_file"], keywords: { path: `salt://${file}` } };
      const { hsum, hash_type: type } = fieldsOf(await fleet.master.runner(call));
      if (typeof type !== "string" || !getHashes().includes(type)) continue;
      if (spellingsOf(text).some((each) => createHash(type).update(each).digest("hex") === hsum)) return undefined;
      return `${name} differs from the master's copy of ${sls}. The master's is the one that runs, with the steps in this plan.`;
    }
    return `${unknown}.`;
  } catch (error) {
    if (error instanceof Denied) return `${unknown}: allow cp.hash_file for the runner salt.cmd in external_auth.`;
    if (error instanceof UpgradeError) return `${unknown}. ${error.message}`;
    throw error;
  }
}

/** A checkout or an editor may change line ends and the byte order mark, which mean nothing to Salt. */
function spellingsOf(text: string): string[] {
  const bare = text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  return [text, ...[bare, bare.replaceAll("\n", "\r\n")].flatMap((each) => [each, `\uFEFF${each}`])];
}
