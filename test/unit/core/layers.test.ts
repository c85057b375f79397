import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { CHECKOUT } from "../../cli/belay.ts";

/** Every `importer -> imported` of the source, with relative names resolved. */
const imports = ["cli", "client", "server", "upgrade"].flatMap((top) =>
  readdirSync(`${CHECKOUT}/${top}`, { recursive: true })
    .map((name) => `${top}/${name}`.replaceAll("\\", "/"))
    .filter((path) => path.endsWith(".ts"))
    .flatMap((path) =>
      [
        ...readFileSync(`${CHECKOUT}/${path}`, "utf8").matchAll(
          /(?:^(?:import|export|\})[^"\n]*from |\bimport\()"([^"]+)"/gm,
        ),
      ].map(([, name]) => ({ path, target: name.startsWith(".") ? posix.join(posix.dirname(path), name) : name })),
    ),
);

const IO = /^node:(fs|child_process|net|https?|os|process)/;

// docs/dev/architecture.md gives the reasons.
test.each([
  ["only the client imports vscode", /^(?!client\/)/, /^vscode$/],
  ["only the lsp folder and the client speak LSP", /^(?!client\/|server\/lsp\/)/, /^vscode-(language|jsonrpc)/],
  ["the analysis does no I/O", /^server\/(?!disk\/|lsp\/)/, new RegExp(`${IO.source}|^server/(disk|lsp)/`)],
  ["the server knows no user of it", /^server\//, /^(cli|client|upgrade)\//],
  [
    "the upgrader knows no UI",
    /^upgrade\//,
    /^(cli|client|server\/lsp)\/|^(commander|picocolors|log-update|@inquirer)/,
  ],
  [
    "the rollout takes its clock, fleet and journal as parameters",
    /^upgrade\/rollout\//,
    new RegExp(`${IO.source}|\\.(sh|ps1)$`),
  ],
  [
    "the terminal and the editor don't use each other",
    /^cli(ent)?\//,
    (path) => (path.startsWith("cli/") ? /^client\// : /^cli\//),
  ],
  [
    "the adapters hold no judgement",
    /^(cli|client|server\/lsp)\//,
    /^server\/(salt|puppet|ansible)\/(rules|fixes|effects)\//,
  ],
  ["the shared parts know no front end", /^server\/(base|model|syntax|config)\//, /^server\/(salt|puppet|ansible)\//],
  [
    "no front end uses another",
    /^server\/(salt|puppet|ansible)\//,
    (path) => new RegExp(`^server/(?!${path.split("/")[1]})(salt|puppet|ansible)/`),
  ],
  ["the source needs no test code", /./, /^(test|bench|scripts)\//],
])("%s", (_, importers, forbidden) => {
  const own = imports.filter(({ path }) => importers.test(path));
  expect(own).not.toEqual([]);
  expect(
    own.filter(({ path, target }) => (forbidden instanceof RegExp ? forbidden : forbidden(path)).test(target)),
  ).toEqual([]);
});
