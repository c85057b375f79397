import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../support/cache.ts";
import { PROJECT } from "../host.ts";
import type { Row } from "./truth.ts";

const PAGE = join(PROJECT, "docs/upgrade-faults.md");

const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;

/** A reason's first sentence, without the output of a package manager or a health check that may follow it. */
const ownWordsOf = (reason: string) => reason.split(/(?<=\.) |(?<=failed): /)[0].replace(/\.?$/, ".");

/** Replaces one fault's rows in the table that ends the page. `known` has every fault, in the table's order. */
export function recordRows(known: string[], name: string, rows: Row[]) {
  const old = readFileSync(PAGE, "utf8").trimEnd().split("\n");
  const lines = known.flatMap((each) =>
    each === name
      ? rows.map(({ fault, result, reason }) =>
          line([`\`${name}\``, fault, reason ? `${result}: ${ownWordsOf(reason)}` : result]),
        )
      : old.filter((row) => row.startsWith(`| \`${each}\` `)),
  );
  writeFileSync(PAGE, `${[...old.filter((row) => !row.startsWith("| `")), ...lines].join("\n")}\n`);
}

export function formatTable() {
  run("npx", ["biome", "format", "--write", PAGE], { cwd: PROJECT });
}
