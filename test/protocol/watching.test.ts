import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect } from "./client.ts";
import { HARMLESS, SELF_RESTART } from "./samples.ts";
import { writeTree } from "./tree.ts";

const capabilities = {
  workspace: { didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true } },
};

async function watching(files) {
  const client = await connect(files, { capabilities, folders: ["open"] });
  const watchers = () => client.registered.flatMap(({ registerOptions }) => registerOptions.watchers);
  const watched = () =>
    watchers().map(({ globPattern: { baseUri, pattern } }) => baseUri && join(client.nameOf(baseUri), pattern));
  const changed = (name: string) =>
    client.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: client.uri(name), type: 2 }] });
  return {
    client,
    isWatched: (pattern: string) => expect.poll(watched, { timeout: 60_000 }).toContain(pattern),
    write(name: string, text: string) {
      writeTree(client.root, { [name]: text });
      return changed(name);
    },
    link(name: string, target: string) {
      symlinkSync(join(client.root, target), join(client.root, name));
      return changed(name);
    },
  };
}

test("settings above the opened folder are watched, even before they exist, and so is what they name", async () => {
  const { client, isWatched, write } = await watching({ "open/a.sls": SELF_RESTART, "formula/b.sls": HARMLESS });
  await isWatched("belay.yaml");
  expect(await client.problems()).toHaveLength(1);
  await write("belay.yaml", "roots: [open, formula]\nrules:\n  salt/restart-in-run: off\n");
  expect(await client.problems()).toEqual([]);
  await isWatched("formula/**/*");
});

test.each([
  ["a file", "open/a.sls", "away/a.sls", "away/a.sls"],
  ["a folder", "open/web", "away", "away/**/*"],
])("a change to %s that a link leads to shows under the link's name", async (_, name, target, pattern) => {
  const { client, isWatched, write, link } = await watching({ "open/b.sls": HARMLESS, "away/a.sls": HARMLESS });
  await link(name, target);
  await isWatched(pattern);
  expect(await client.problems()).toEqual([]);
  await write("away/a.sls", SELF_RESTART);
  expect(await client.problems()).toEqual([expect.stringMatching(`^${name}.* salt/restart-in-run`)]);
});
