// Runs inside the editor's extension host. `run` is the entry point that @vscode/test-electron calls.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { commands, languages, Position, Selection, Uri, window, workspace } from "vscode";
import { mapNaming, SELF_RESTART } from "../protocol/samples.ts";

const uriOf = (name: string) => Uri.joinPath(workspace.workspaceFolders[0].uri, name);
const show = (name: string) => window.showTextDocument(uriOf(name));
const findings = (uri: Uri) => languages.getDiagnostics(uri).filter(({ source }) => source === "Belay");
const tabs = () => window.tabGroups.all.flatMap((group) => group.tabs.map(({ label }) => label));

async function until(what: string, look) {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(50)) {
    const seen = await look();
    if (seen) return seen;
  }
  assert.fail(`Timed out waiting for ${what}.`);
}

async function newDocument(content: string) {
  const editor = await window.showTextDocument(await workspace.openTextDocument({ language: "sls", content }));
  const end = editor.document.positionAt(content.length);
  editor.selection = new Selection(end, end);
  return editor;
}

async function typed(before: string, keys: string) {
  const { document } = await newDocument(before);
  for (const text of keys) await commands.executeCommand("type", { text });
  return document.getText();
}

const tests = {
  async "a file that isn't open has its problems"() {
    const [finding] = await until(
      "a finding",
      () => findings(uriOf("salt/minion.sls")).length && findings(uriOf("salt/minion.sls")),
    );
    assert.equal(finding.code.value, "salt/restart-in-run");
    assert.ok(finding.relatedInformation.length > 0);
  },

  async "a quick fix cures its finding"() {
    const { document } = await show("salt/minion.sls");
    assert.equal(document.languageId, "sls");
    const [{ range }] = findings(document.uri);
    const actions = await commands.executeCommand("vscode.executeCodeActionProvider", document.uri, range);
    await workspace.applyEdit(actions.find(({ isPreferred }) => isPreferred).edit);
    await until("the finding to go", () => findings(document.uri).length === 0);
    await commands.executeCommand("workbench.action.files.revert");
    await until("the finding to come back", () => findings(document.uri).length === 1);
  },

  async "a file is still checked when another extension gives it its language"() {
    const editor = await show("salt/web.sls");
    await languages.setTextDocumentLanguage(editor.document, "yaml");
    await editor.edit((edit) => edit.insert(new Position(0, 0), "a: {cmd.run: [name: service salt-minion restart]}\n"));
    await until("a finding", () => findings(editor.document.uri).length > 0);
    await commands.executeCommand("workbench.action.files.revert");
  },

  async "a change on disk reaches the files that import it"() {
    await until("a finding", async () => {
      // The editor's watcher starts some time after it is asked for.
      await workspace.fs.writeFile(uriOf("salt/map.jinja"), Buffer.from(mapNaming("salt-minion")));
      await sleep(500);
      return findings(uriOf("salt/restart.sls")).length > 0;
    });
  },

  async "Puppet and Ansible files get findings, and keep their languages"() {
    for (const [name, language] of [
      ["manifests/site.pp", "plaintext"],
      ["ansible/site.yml", "yaml"],
    ]) {
      assert.equal((await show(name)).document.languageId, language);
      await until(`a finding in ${name}`, () => findings(uriOf(name)).length > 0);
    }
  },

  async "a template is Salt's only inside a Salt tree"() {
    const outside = await workspace.openTextDocument(uriOf("site/page.jinja"));
    await workspace.openTextDocument(uriOf("salt/motd.jinja"));
    await until(
      "its language",
      async () => (await workspace.openTextDocument(uriOf("salt/motd.jinja"))).languageId === "salt-jinja",
    );
    assert.notEqual(outside.languageId, "salt-jinja");
  },

  async "a delivered template of any name has hovers, and findings as it is typed"() {
    const editor = await show("salt/site.conf");
    const { uri } = editor.document;
    const hovers = () => commands.executeCommand("vscode.executeHoverProvider", uri, new Position(0, 13));
    const hover = await until("a hover", async () => (await hovers())[0]);
    assert.match(hover.contents[0].value, /`4`/);
    await editor.edit((edit) => edit.insert(new Position(1, 0), "{{ workers | defualt(1) }}"));
    assert.equal((await until("a finding", () => findings(uri)[0])).code.value, "salt/unknown-name");
    await commands.executeCommand("workbench.action.files.revert");
  },

  async "Enter indents below a key, and a tag typed in full has one end"() {
    assert.equal(await typed("nginx:", "\n"), "nginx:\n  ");
    assert.equal(await typed("a:\n  cmd.run:\n    - name: |", "\n"), "a:\n  cmd.run:\n    - name: |\n        ");
    assert.equal(await typed("a: ", "{{ b "), "a: {{ b }}");
    assert.equal(await typed("a: ", "{{ b }}"), "a: {{ b }}");
    assert.equal(await typed("", "{% if a %}"), "{% if a %}");
  },

  async "a line comment is YAML's, and a block comment is Jinja's"() {
    for (const [action, expected] of [
      ["commentLine", "# a: b"],
      ["blockComment", "{# a: b #}"],
    ]) {
      const editor = await newDocument("a: b");
      editor.selection = new Selection(0, 0, 0, 4);
      await commands.executeCommand(`editor.action.${action}`);
      assert.equal(editor.document.getText(), expected);
    }
  },

  async "an orchestration has a lens that runs it"() {
    const { document } = await show("salt/orch/ping.sls");
    const [{ command }] = await commands.executeCommand("vscode.executeCodeLensProvider", document.uri);
    assert.equal(command.command, "belay.runOrchestration");
  },

  async "the rendered file follows the typing"() {
    const editor = await show("salt/restart.sls");
    await commands.executeCommand("belay.showRendered");
    const rendered = workspace.textDocuments.find(({ uri }) => uri.scheme === "belay-rendered");
    assert.match(rendered.getText(), /systemctl restart salt-minion/);
    await editor.edit((edit) => edit.insert(new Position(4, 0), "    - timeout: {{ 6 * 7 }}\n"));
    await until("the new line", () => rendered.getText().includes("timeout: 42"));
  },

  async "Fix All mends a new document"() {
    const { document } = await newDocument(SELF_RESTART);
    await until("a finding", () => findings(document.uri).length === 1);
    await commands.executeCommand("belay.fixFile");
    await until("the finding to go", () => findings(document.uri).length === 0);
  },

  // Last, because loading the preview slows all that follows.
  async "the rule's link opens its page"() {
    const { path, query } = findings(uriOf("salt/minion.sls"))[0].code.target;
    await commands.executeCommand(path, ...JSON.parse(query));
    await until("the page", () => tabs().includes("Preview restart-in-run.md"));
  },
};

export async function run() {
  const failures = [];
  for (const [name, test] of Object.entries(tests)) {
    await test().catch((error) => failures.push(`${name}: ${error.stack}`));
  }
  assert.ok(failures.length === 0, failures.join("\n\n"));
}
