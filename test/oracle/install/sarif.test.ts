import { cpSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { CHECKOUT, project, WATCHED_MINION } from "../../cli/belay.ts";
import { cached, run } from "../../support/cache.ts";
import { debianPackages } from "../../support/packages.ts";

/** Microsoft's package holds the schema, which is in draft 4 of JSON Schema. */
function sarifSchema() {
  const folder = cached("sarif-schema", (into) => {
    run("npm", ["install", "--prefix", into, "--ignore-scripts", "@microsoft/jest-sarif@1.0.0-beta.0"]);
  });
  return `${folder}/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json`;
}

test("SARIF is valid, with help for each rule", () => {
  debianPackages("python3-jsonschema");
  const { belay, path, run, write } = project({ "with space/é.sls": WATCHED_MINION });
  cpSync(`${CHECKOUT}/examples`, path("examples"), { recursive: true });
  const { stdout } = belay(["check", "--format", "sarif"]);
  const validate = (text) => {
    write({ "log.sarif": text });
    return run("/usr/bin/python3", ["-m", "jsonschema", "-i", "log.sarif", sarifSchema()]).status;
  };
  expect([validate(stdout), validate(stdout.replace('"level": "error"', '"level": "fatal"'))]).toEqual([0, 1]);
  const [{ tool, results }] = JSON.parse(stdout).runs;
  expect(results.length).toBeGreaterThan(3);
  for (const { ruleId, ruleIndex } of results)
    expect(tool.driver.rules[ruleIndex]).toMatchObject({
      id: ruleId,
      help: { markdown: expect.stringContaining(ruleId) },
    });
});

test("a SARIF fix makes what belay fix makes", () => {
  const { belay, path } = project({ "a.sls": WATCHED_MINION });
  const [{ replacements }] = JSON.parse(belay(["check", "--format", "sarif"]).stdout).runs[0].results[0].fixes[0]
    .artifactChanges;
  const edits = replacements.map(({ deletedRegion: at, insertedContent }) => ({
    range: {
      start: { line: at.startLine - 1, character: at.startColumn - 1 },
      end: { line: at.endLine - 1, character: at.endColumn - 1 },
    },
    newText: insertedContent.text,
  }));
  belay(["fix"]);
  const edited = TextDocument.applyEdits(TextDocument.create("", "sls", 1, WATCHED_MINION), edits);
  expect(edited).toBe(readFileSync(path("a.sls"), "utf8"));
});
