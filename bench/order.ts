import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { realSalt, SALT_RELEASES } from "../test/support/salt.ts";
import { LARGE_TREE, withTree } from "./generated.ts";
import { BELAY, costOf, printTable } from "./measure.ts";

/** `belay order` beside real Salt. Salt runs what a template says, so it gets the generated tree alone. */
export function benchOrder(): Promise<void> {
  return withTree(LARGE_TREE, (root) => {
    const home = dirname(root);
    const sls = `app${LARGE_TREE.depth - 1}`;
    const minion = { root_dir: home, file_client: "local", id: "bench", enable_fqdns_grains: false };
    writeFileSync(`${home}/minion`, JSON.stringify({ ...minion, file_roots: { base: [root] } }));
    const rows = SALT_RELEASES.map((version) => {
      const call = [`${realSalt(version)}/bin/salt-call`, "-c", home, "--retcode-passthrough"];
      const salt = costOf([...call, "state.show_low_sls", sls], root, [0], 5).seconds;
      const belay = costOf([...BELAY, "order", sls, "--salt-version", version], root, [0], 5).seconds;
      return [version, belay.toFixed(3), salt.toFixed(2), (salt / belay).toFixed(1)];
    });
    printTable("belay order", [["Salt", "Belay, s", "state.show_low_sls, s", "Times as fast"], ...rows]);
  });
}
