import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { getOrAdd, shortestWay } from "../../../server/base/collections.ts";
import { RULES } from "../../../server/salt/rules/registry.ts";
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
const SALT = ["catalog", "render", "compile", "order", "tree", "effects", "fixes", "rules", "report", "editor"];
const SALT_RULE = /^server\/salt\/rules\/(?!support\/)[^/]+\//;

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
  [
    "each of Salt's folders imports only from those before it",
    /^server\/salt\/[^/]+\//,
    (path) => new RegExp(`^server/salt/(?!(${SALT.slice(0, SALT.indexOf(path.split("/")[2]) + 1).join("|")})/)`),
  ],
  ["no rule of Salt's imports another", SALT_RULE, SALT_RULE],
  ["the source needs no test code", /./, /^(test|bench|scripts)\//],
])("%s", (_, importers, forbidden) => {
  const own = imports.filter(({ path }) => importers.test(path));
  expect(own).not.toEqual([]);
  expect(
    own.filter(({ path, target }) => (forbidden instanceof RegExp ? forbidden : forbidden(path)).test(target)),
  ).toEqual([]);
});

/** A way round each cycle of imports among folders. `foldersOf` says which two an import counts for. */
function cyclesAmong(foldersOf) {
  const graph = new Map();
  for (const { path, target } of imports.filter(({ target }) => /^(cli|client|server|upgrade)\//.test(target))) {
    const [from, to] = foldersOf(posix.dirname(path).split("/"), posix.dirname(target).split("/"));
    if (from !== to) getOrAdd(graph, from, () => new Set()).add(to);
  }
  expect(graph.size).toBeGreaterThan(0);
  const next = (folder) => graph.get(folder) ?? [];
  return [...graph.keys()].flatMap((start) => {
    const way = shortestWay(next(start), next, (folder) => folder === start);
    return way ? [start, ...way].join(" → ") : [];
  });
}

test("no folder's imports lead back to it", () => {
  expect(cyclesAmong((from, to) => [from.join("/"), to.join("/")])).toEqual([]);
});

test("nor do they where a folder counts with all that lies under it", () => {
  const siblings = (from, to) => {
    const depth = from.findIndex((name, index) => name !== to[index]) + 1;
    return depth === 0 || depth > to.length ? [] : [from, to].map((names) => names.slice(0, depth).join("/"));
  };
  expect(cyclesAmong(siblings)).toEqual([]);
});

test("the folders of Salt's rules hold one file for each rule of the registry, and no other", () => {
  const files = new Set(imports.filter(({ path }) => SALT_RULE.test(path)).map(({ path }) => path));
  const ids = [...files].map((path) => `salt/${posix.basename(path, ".ts")}`);
  expect(ids.sort()).toEqual(RULES.map(({ id }) => id).sort());
});
