import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { debianPackages, pythonPackage } from "../test/support/packages.ts";
import { BELAY, costOf, filesUnder, printTable, ratioOf, timesOf } from "./measure.ts";

/** `belay check` beside puppet-lint, on those of the trees that hold manifests. */
export function benchPuppet(trees: readonly string[]): void {
  beside("puppet-lint", trees, /\.pp$/, [0, 1], () => {
    debianPackages("puppet-lint");
    return ["puppet-lint", "."];
  });
}

/** The same beside ansible-lint, on the trees that hold roles. It fetches nothing. */
export function benchAnsible(trees: readonly string[]): void {
  beside("ansible-lint", trees, /(^|\/)(roles\/.+\/tasks|playbooks)\/.+\.ya?ml$/, [0, 2], () => {
    const bin = `${pythonPackage("ansible-lint", "25.9.2")}/bin`;
    return ["env", `PATH=${bin}:${process.env.PATH}`, "ansible-lint", "--offline"];
  });
}

function beside(
  linter: string,
  trees: readonly string[],
  files: RegExp,
  statuses: readonly number[],
  install: () => string[],
): void {
  const rows = trees.flatMap((tree) => {
    const { length } = filesUnder(tree).filter((name) => files.test(name));
    if (length === 0) return [];
    const belay = costOf([...BELAY, "check"], tree, [0, 1]);
    // ansible-lint keeps a folder of its own in the tree.
    const lint = inCopyOf(tree, (copy) => costOf(install(), copy, statuses));
    return [[basename(tree), length, timesOf(belay), belay.megabytes.toFixed(0), timesOf(lint), ratioOf(lint, belay)]];
  });
  if (rows.length === 0) console.log(`\nNo tree was given for ${linter}.`);
  else
    printTable(`belay check beside ${linter}`, [
      ["Tree", "Files", "Belay, s", "Belay, MB", `${linter}, s`, "Times as fast"],
      ...rows,
    ]);
}

function inCopyOf<T>(tree: string, use: (copy: string) => T): T {
  const copy = mkdtempSync(join(tmpdir(), "belay-bench-"));
  try {
    cpSync(tree, copy, { recursive: true, verbatimSymlinks: true });
    return use(copy);
  } finally {
    rmSync(copy, { recursive: true });
  }
}
