// Installs the dependencies unless they are in place. Plain JavaScript, since it runs before any of them exists.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const read = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {});
const wanted = Object.entries(read("package.json").devDependencies);

if (wanted.some(([name, version]) => read(`node_modules/${name}/package.json`).version !== version)) {
  // `npm install -g` and `npm pack --dry-run` hand their own flags down to us through the environment.
  const inherited = /^npm_config_(global|location|prefix|dry_run)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));
  const command = "npm ci --include=dev --ignore-scripts --no-audit --no-fund";
  process.exitCode = spawnSync(command, { shell: true, env, stdio: ["ignore", 2, 2] }).status ?? 1;
}
