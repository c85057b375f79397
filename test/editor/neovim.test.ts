import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeTree } from "../protocol/tree.ts";
import { run } from "../support/cache.ts";
import { condaPackage } from "../support/packages.ts";
import { TREE } from "./tree.ts";

const SESSION = `
  local function findings() return vim.diagnostic.get(0) end
  assert(vim.wait(60000, function() return #findings() > 0 end), "no finding came")
  local finding = findings()[1]
  vim.api.nvim_win_set_cursor(0, { finding.lnum + 1, finding.col })
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
  assert(vim.wait(60000, function() return #findings() == 0 end), "the fix did not take")
  vim.cmd("silent write")
  io.stdout:write(finding.code)`;

test("Neovim, set up as the docs say, shows a finding and applies its fix", () => {
  const nvim = join(condaPackage("nvim", "0.12.2"), "bin/nvim");
  const home = writeTree(mkdtempSync(join(tmpdir(), "belay-neovim-")), {
    ...TREE,
    "belay.yaml": "",
    "init.lua": /```lua\n(.*?)```/s.exec(readFileSync("docs/editor.md", "utf8"))[1],
    "session.lua": SESSION,
  });
  onTestFinished(() => rmSync(home, { recursive: true }));
  run("ln", ["-s", resolve("dist/belay.js"), join(home, "belay")]);
  const options = { cwd: home, env: { HOME: home, PATH: `${home}:${process.env.PATH}` } };

  const flags = ["--headless", "-u", "init.lua", "salt/minion.sls", "-c", "luafile session.lua", "-c", "qall!"];
  expect(run(nvim, flags, options)).toBe("salt/restart-in-run");
  expect(JSON.parse(run("belay", ["check", "salt", "--format=json"], options)).findings).toEqual([]);
});
