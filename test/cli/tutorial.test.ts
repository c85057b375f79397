import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BELAY, CHECKOUT, project } from "./belay.ts";

test.each(["README.md", "docs/tutorial.md"])("the commands of %s print what it shows", (page) => {
  const { root, run } = project();
  cpSync(join(CHECKOUT, "examples/salt"), root, { recursive: true });
  const blocks = readFileSync(join(CHECKOUT, page), "utf8").matchAll(/^```console\n(.*?)^```$/gms);
  const steps = [...blocks].flatMap(([, block]) => block.split(/^\$ belay /m).slice(1));
  expect(steps.length).toBeGreaterThan(1);
  for (const step of steps) {
    const [words] = step.split("\n");
    const { stdout } = run("sh", ["-c", '"$@" 2>&1', "-", process.execPath, BELAY, ...words.split(" ")]);
    expect(`${words}\n${stdout}`.replace(/ +$/gm, "")).toBe(step.replace(/ +$/gm, ""));
  }
});
