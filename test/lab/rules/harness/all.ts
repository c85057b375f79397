import { readdirSync } from "node:fs";
import type { Scenario } from "./scenario.ts";

/** What every `*.scenarios.ts` file under test/lab/rules exports as `scenarios`. */
export async function allScenarios() {
  const folder = new URL("..", import.meta.url);
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) =>
    path.endsWith(".scenarios.ts"),
  );
  const modules: { scenarios: Scenario[] }[] = await Promise.all(
    paths.sort().map((path) => import(new URL(path, folder).href)),
  );
  return modules.flatMap(({ scenarios }) => scenarios);
}
