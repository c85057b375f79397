import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { debianPackages } from "../../support/packages.ts";

test("the host scripts pass shellcheck", () => {
  debianPackages("shellcheck");
  const cwd = join(import.meta.dirname, "../../../upgrade/host/posix");
  const { status, stdout } = spawnSync("shellcheck", readdirSync(cwd), { cwd, encoding: "utf8" });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});
