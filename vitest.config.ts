import { defineConfig } from "vitest/config";

const MINUTE = 60_000;

/** Imports host scripts and ejected states as text, as the build does. */
const hostScripts = {
  name: "host-scripts",
  transform: (text: string, id: string) =>
    /\.(sh|ps1|py|sls|jinja|md)$/.test(id) ? { code: `export default ${JSON.stringify(text)};`, map: null } : undefined,
};

const project = (name: string, folders: string[], minutes: number, options = {}) => ({
  plugins: [hostScripts],
  test: {
    name,
    include: folders.map((folder) => `test/${folder}/**/*.test.ts`),
    testTimeout: minutes * MINUTE,
    hookTimeout: minutes * MINUTE,
    ...options,
  },
});

export default defineConfig({
  test: {
    projects: [
      project("node", ["unit", "protocol", "cli"], 2, { isolate: false }),
      project("oracle", ["oracle"], 20, { maxWorkers: 2 }),
      // The upgrade mostly waits for its hosts, and the other files run meanwhile.
      project("editor", ["editor"], 20, {
        globalSetup: "test/editor/package.ts",
        maxWorkers: 2,
        sequence: { groupOrder: 1 },
      }),
      project("lab", ["lab"], 20, { fileParallelism: false }),
    ],
  },
});
