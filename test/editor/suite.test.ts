import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { runTests } from "@vscode/test-electron";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { writeTree } from "../protocol/tree.ts";
import { startEditor } from "./code-server.ts";
import { TREE } from "./tree.ts";

const paths = { extensionDevelopmentPath: resolve("."), extensionTestsPath: resolve("out/suite.cjs") };

test("the extension's suite passes in the editor", async () => {
  const bundle = { bundle: true, platform: "node", external: ["vscode"] } as const;
  await build({ ...bundle, entryPoints: ["test/editor/suite.ts"], outfile: paths.extensionTestsPath });
  const { status, log } = await (process.env.BELAY_TEST_VSCODE
    ? inDesktop(process.env.BELAY_TEST_VSCODE)
    : inCodeServer());
  expect(status, log).toBe(0);
});

/** Downloads that version of VS Code, such as `stable`. */
async function inDesktop(version: string) {
  const folder = writeTree(mkdtempSync(join(tmpdir(), "belay-suite-")), TREE);
  return { status: await runTests({ ...paths, version, launchArgs: [folder, "--disable-extensions"] }), log: "" };
}

async function inCodeServer() {
  const editor = await startEditor({ files: TREE });
  onTestFinished(editor.close);
  let log = "";
  let exit: (status: number) => void;
  const status = new Promise<number>((resolve) => {
    exit = resolve;
  });
  await editor.page.exposeFunction("codeAutomationExit", exit);
  await editor.page.exposeFunction("codeAutomationLog", (type: string, words: unknown[]) => {
    if (type === "error") log += `${words.join(" ")}\n`;
  });
  await editor.open(paths);
  return { status: await status, log };
}
