import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { Workspace } from "../../../server/base/workspace/workspace.ts";
import { diskFiles } from "../../../server/disk/files.ts";
import { reportOrder } from "../../../server/salt/report/order.ts";
import { placeOf, slsFilesOf } from "../../../server/salt/tree/layout.ts";
import type { Host } from "../../lab/host.ts";
import { APPLY_SCRIPT, type Applied, grainsOf, linesOf, resultsIn } from "./real-salt.ts";

function workspaceAt(root: string, release: string) {
  return new Workspace(diskFiles, {
    folders: [root],
    roots: [root],
    saltVersion: release,
    grains: grainsOf(release),
    pillar: {},
  });
}

/** What real Salt makes of each SLS of a file root. Its templates can run commands, so `host` must have no network. */
export async function applyTree(host: Host, release: string, root: string): Promise<Record<string, Applied>> {
  const workspace = workspaceAt(root, release);
  const names = [...new Set(slsFilesOf(workspace, `${root}/init.sls`).map((path) => placeOf(workspace, path).sls))];
  const archive = execFileSync("tar", ["-c", "--exclude=.git", "-C", root, "."], { maxBuffer: 1 << 30 });
  await host.run("rm -rf /srv/tree && mkdir -p /srv/tree && tar -x -C /srv/tree", { input: archive });
  await host.write("/srv/apply.py", readFileSync(APPLY_SCRIPT, "utf8"));
  const request = { root: "/srv/tree", jobs: names.map((name) => [name]), mock: true, grains: grainsOf(release) };
  const python = ["/opt/saltstack/salt/bin/python3", "-W", "ignore", "/srv/apply.py"];
  const results = resultsIn(await host.run(python, { input: JSON.stringify(request), timeout: 3600 }));
  return Object.fromEntries(names.map((name, index) => [name, results[index]]));
}

/** Compares `belay order` on the files that Salt compiled from data alone. */
export function compareTree(release: string, root: string, results: Record<string, Applied>) {
  const workspace = workspaceAt(root, release);
  const compiled = Object.entries(results).filter(([, { ran, beyondData }]) => ran && beyondData.length === 0);
  const differences = compiled.flatMap(([sls, { ran }]) => {
    const salt = linesOf(ran.filter(({ failure }) => !failure?.startsWith("Referenced state")));
    const report = reportOrder(workspace, [sls]);
    const refusal = typeof report === "string" ? report : report.obstacles.find(({ refuses }) => refuses)?.message;
    const belay = refusal === undefined ? linesOf(report.states) : [refusal];
    if (isDeepStrictEqual(salt, belay)) return [];
    const place = Math.max(
      0,
      salt.findIndex((line, index) => line !== belay[index]),
    );
    return `${sls}, state ${place + 1} of ${salt.length}: Salt has ${JSON.stringify(salt[place])}, Belay ${JSON.stringify(belay[place])}`;
  });
  return { files: Object.keys(results).length, compiled: compiled.length, differences };
}
