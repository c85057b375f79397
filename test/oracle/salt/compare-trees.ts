import { realpathSync } from "node:fs";
import { startLab } from "../../lab/lab.ts";
import { SALT_RELEASES } from "../../support/salt.ts";
import { applyTree, compareTree } from "./trees.ts";

const roots = process.argv.slice(2).map((root) => realpathSync(root));
if (roots.length === 0) {
  console.error("Usage: npm run compare:order -- FILE_ROOT...");
  process.exit(2);
}

const lab = await startLab({ master: false });
try {
  for (const release of SALT_RELEASES) {
    const host = await lab.addHost(`salt-${release.replace(".", "-")}`, { version: release, network: false });
    for (const root of roots) {
      const { files, compiled, differences } = compareTree(release, root, await applyTree(host, release, root));
      console.log(
        `${root}: Salt ${release} compiles ${compiled} of ${files} files, and Belay orders ${compiled - differences.length} alike.`,
      );
      for (const difference of differences) console.log(`  ${difference}`);
      if (differences.length > 0) process.exitCode = 1;
    }
    await lab.removeHost(host);
  }
} finally {
  await lab.stop();
}
