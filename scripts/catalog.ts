import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { run } from "../test/support/cache.ts";
import { realSalt, SALT_RELEASES } from "../test/support/salt.ts";

type Signatures = Record<string, Record<string, string[]>>;

interface Listing {
  states: Signatures;
  modules: Signatures;
  passedOn: Record<string, string[]>;
  keywords: string[];
  filters: string[];
}

function sorted<T>(table: Record<string, T>): [string, T][] {
  return Object.entries(table).sort(([a], [b]) => (a < b ? -1 : 1));
}

/** One string for each module, so that loading the catalog parses none of them. */
function packed(signatures: Signatures): Record<string, string> {
  const lines = (functions: Signatures[string]): string[] =>
    sorted(functions).map(([name, parameters]) => [name, ...parameters].join("\t"));
  return Object.fromEntries(sorted(signatures).map(([module, functions]) => [module, lines(functions).join("\n")]));
}

/** The text of the catalog's files for a release, by file name. */
export function catalogFiles(release: string): Record<string, string> {
  const script = fileURLToPath(new URL("catalog.py", import.meta.url));
  // Salt takes some defaults from the environment, such as `shell` from $SHELL.
  const env = { PATH: "/usr/sbin:/usr/bin:/sbin:/bin" };
  const listing: Listing = JSON.parse(run(`${realSalt(release)}/bin/python`, ["-W", "ignore", script], { env }));
  const takesAnything = (module: string): boolean =>
    Object.values(listing.states[module] ?? {}).some((words) => words.some((word) => word.startsWith("**")));
  const passedOn = sorted(listing.passedOn).filter(([module, words]) => words.length > 0 && takesAnything(module));
  const json = (data: unknown): string => `${JSON.stringify(data, undefined, 1)}\n`;
  const [series] = release.split(".");
  return {
    [`states-${series}.json`]: json({
      release,
      keywords: listing.keywords.join(" "),
      filters: listing.filters.join(" "),
      modules: packed(listing.states),
      passedOn: Object.fromEntries(passedOn.map(([module, words]) => [module, words.join(" ")])),
    }),
    [`names-${series}.json`]: json(
      Object.fromEntries(sorted(listing.modules).map(([module, all]) => [module, Object.keys(all).sort().join(" ")])),
    ),
    [`modules-${series}.json`]: json({ release, modules: packed(listing.modules) }),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const release of SALT_RELEASES) {
    for (const [name, text] of Object.entries(catalogFiles(release))) {
      writeFileSync(new URL(`../server/salt/catalog/${name}`, import.meta.url), text);
      console.log(`Wrote ${name} from Salt ${release}.`);
    }
  }
}
