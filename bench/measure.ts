import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { debianPackages, pythonPackage } from "../test/support/packages.ts";

export const BELAY = [process.execPath, resolve(import.meta.dirname, "../dist/belay.js")];

export interface Cost {
  readonly seconds: number;
  readonly megabytes: number;
}

export function saltLint(): string {
  return `${pythonPackage("salt-lint", "0.9.2")}/bin/salt-lint`;
}

export function slsFilesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".sls"));
}

/** The median wall time and the peak memory of a command. A run that ends in any other status than these is void. */
export function costOf(command: readonly string[], cwd: string, statuses: readonly number[], runs = 3): Cost {
  debianPackages("time");
  const costs = Array.from({ length: runs }, (): Cost => {
    const start = performance.now();
    const { status, stderr } = spawnSync("/usr/bin/time", ["-qf", "%M", ...command], {
      cwd,
      encoding: "utf8",
      stdio: ["ignore", "ignore", "pipe"],
    });
    const seconds = (performance.now() - start) / 1000;
    if (status === null || !statuses.includes(status)) throw new Error(`${command[0]} failed in ${cwd}:\n${stderr}`);
    return { seconds, megabytes: Number(stderr.trim().split("\n").at(-1)) / 1024 };
  });
  const seconds = percentile(
    costs.map((cost) => cost.seconds),
    50,
  );
  return { seconds, megabytes: Math.max(...costs.map((cost) => cost.megabytes)) };
}

export function percentile(values: readonly number[], percent: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1] ?? Number.NaN;
}

export function printTable(title: string, [head = [], ...rows]: readonly (readonly (string | number)[])[]): void {
  const lines = [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`);
  console.log(`\n## ${title}\n\n${lines.join("\n")}`);
}
