import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { dedent } from "../../server/base/text/dedent.ts";
import { TYPED, TYPING_TREE } from "../protocol/typed.ts";
import { BELAY_VSIX, startEditor } from "./code-server.ts";
import { SOON, workbench } from "./workbench.ts";

const KEY_MS = 140;
/** Long enough for a list to open. */
const PAUSE_MS = 500;

/** Typing takes real time, so the other samples are left to the protocol's sweep unless BELAY_TYPE_ALL is set. */
const SAMPLES = TYPED.filter(({ name }) => process.env.BELAY_TYPE_ALL || /typed\.(sls|yml)$/.test(name));
const PLAY = "- hosts: web\n  tasks:\n    - ping:\n";
const FILES = {
  ...TYPING_TREE,
  ...Object.fromEntries(SAMPLES.map(({ name }) => [name, ""])),
  "salt/users.sls": "deploy: user.present\n",
  "salt/completed.sls": "",
  "salt/snippets.sls": "",
  "ansible/snippets.yml": PLAY,
};

let editor: Awaited<ReturnType<typeof startEditor>>;
let user: ReturnType<typeof workbench>;

beforeAll(async () => {
  editor = await startEditor({ files: FILES, extensions: [BELAY_VSIX] });
  user = workbench(editor.page);
  await editor.open({ openFile: join(editor.folder, "salt/users.sls") });
  await editor.page.locator(".statusbar-item", { hasText: "Salt 3006 + 3008" }).waitFor();
});
afterEach(({ task }) => task.result?.state === "fail" && user.keepFailure(task.id));
afterAll(() => editor?.close());

/** Types as a person does, who stops to think before each Enter and Tab. */
async function type(keys: string) {
  for (const run of keys.split(/([\n\t])/)) {
    const key = { "\n": "Enter", "\t": "Tab" }[run];
    if (key) await editor.page.waitForTimeout(PAUSE_MS);
    await (key ? editor.page.keyboard.press(key) : editor.page.keyboard.type(run, { delay: KEY_MS }));
  }
}

/** Saves the file in front. Whatever the editor has added beyond the cursor is in it too. */
async function saved(name: string) {
  const read = () => readFileSync(join(editor.folder, name), "utf8");
  const before = read();
  await editor.page.keyboard.press("Control+s");
  await expect.poll(() => read() && read() !== before, SOON).toBe(true);
  return read();
}

test("completion alone writes a state with a requisite on another file", async () => {
  await user.openFile("salt/completed.sls");
  await type("motd:\n");
  await user.complete("file.sym", "file.symlink", "Tab");
  await type("/etc/salt\t/run\n");
  await user.complete("requ", "require", "Tab");
  await user.complete("depl", "user: deploy", "ArrowDown", "Enter");
  expect(await saved("salt/completed.sls")).toBe(
    "include:\n  - users\n\nmotd:\n  file.symlink:\n    - name: /etc/salt\n    - target: /run\n    - require:\n      - user: deploy",
  );
});

test.each(SAMPLES)("$name comes out as it is typed", async ({ name, text }) => {
  // In a file that isn't Belay's, the editor offers the words of all open files by itself.
  await user.command("View: Close All Editor Groups");
  await user.openFile(name);
  const lines = dedent(text).trimEnd().split("\n");
  for (const line of lines) {
    // The line's own indentation takes the place of the editor's, in one stroke.
    await editor.page.keyboard.press("Shift+Home");
    const indent = /^ */.exec(line)[0];
    await (indent ? editor.page.keyboard.insertText(indent) : editor.page.keyboard.press("Delete"));
    await type(`${line.trimStart()}\n`);
  }
  // A brace that is opened on one line and closed on another leaves the editor's own closing brace at the end.
  expect((await saved(name)).replace(/\n[\s}]*$/, "")).toBe(lines.join("\n").replace(/\n}$/, ""));
});

test("a state's snippet is inserted by command, and its placeholders take what is typed", async () => {
  await user.openFile("salt/snippets.sls");
  await user.command("Belay: Insert Snippet");
  await user.type("Insert a snippet", "Upgrade a list of minions");
  await editor.page.locator(".snippet-placeholder").first().waitFor();
  await type("3006\tminion\tmail\t5\t");
  const text = await saved("salt/snippets.sls");
  for (const part of ["'version', '3006')", "['minion'])", "\n    - sls: mail\n", "\n    - batch: 5\n"])
    expect(text).toContain(part);
});

test("a task's snippet is offered among tasks, and its placeholders take what is typed", async () => {
  await user.openFile("ansible/snippets.yml");
  await editor.page.keyboard.press("Control+End");
  await user.complete("    belay-ss", "belay-ssh-port", "Tab");
  await type("22\tssh\t");
  const text = await saved("ansible/snippets.yml");
  expect(text).toContain(`${PLAY}    - name: Move sshd\n      ansible.builtin.lineinfile:\n`);
  for (const part of ["line: Port 22\n", "\n        name: ssh\n", "ansible_port: 22\n"]) expect(text).toContain(part);
});
