import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { realSalt, SALT_RELEASES } from "../test/support/salt.ts";
import { LARGE_TREE, withTree } from "./generated.ts";
import { BELAY, costOf, printTable, ratioOf, timesOf } from "./measure.ts";

/** `belay order` beside real Salt. Salt runs what a template says, so it gets the generated tree alone. */
export function benchOrder(): Promise<void> {
  return withTree(LARGE_TREE, (root) => {
    const home = dirname(root);
    const sls = `app${LARGE_TREE.depth - 1}`;
    const minion = { root_dir: home, file_client: "local", id: "bench", enable_fqdns_grains: false };
    writeFileSync(`${home}/minion`, JSON.stringify({ ...minion, file_roots: { base: [root] } }));
    const rows = SALT_RELEASES.map((version) => {
      const prefix = realSalt(version);
      const call = [`${prefix}/bin/python`, `${prefix}/salt-call`, "-c", home, "--retcode-passthrough"];
      const salt = costOf([...call, "state.show_low_sls", sls], root, [0]);
      const belay = costOf([...BELAY, "order", sls, "--salt-version", version], root, [0]);
      return [version, timesOf(belay), timesOf(salt), ratioOf(salt, belay)];
    });
    printTable("belay order", [["Salt", "Belay, s", "state.show_low_sls, s", "Times as fast"], ...rows]);
  });
}
