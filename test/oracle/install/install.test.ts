import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { CHECKOUT, project, WATCHED_MINION } from "../../cli/belay.ts";
import { run } from "../../support/cache.ts";
import { pythonPackage } from "../../support/packages.ts";

const scratch = mkdtempSync(`${tmpdir()}/belay-install-`);
const repository = `${scratch}/repository`;
const FINDING = "a.sls:6:3: error salt/restart-in-run";
const COMMIT = "git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm Test";
// What `npm run` tells its children would steer the installs back to the checkout.
const env = Object.fromEntries(
  Object.keys(process.env).flatMap((name) =>
    /^npm_(?!config_(registry|cache))/.test(name) ? [[name, undefined]] : [],
  ),
);

/** The working tree as a repository of its own, with nothing installed or built. */
beforeAll(() => {
  for (const name of run("git", ["ls-files", "-zco", "--exclude-standard"], { cwd: CHECKOUT }).split("\0"))
    if (name && existsSync(`${CHECKOUT}/${name}`)) cpSync(`${CHECKOUT}/${name}`, `${repository}/${name}`);
  run("sh", ["-c", COMMIT], { cwd: repository });
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

function expectInstalls(source) {
  const { path, run } = project({ "a.sls": WATCHED_MINION });
  const installed = run("npm", ["install", "-g", "--install-links", "--prefix", path("prefix"), source], { env });
  expect(installed.status, installed.stderr).toBe(0);
  expect(existsSync(path("prefix/lib/node_modules/belay/node_modules/yaml"))).toBe(false);
  expect(run(path("prefix/bin/belay"), ["check", "a.sls"]).stdout).toContain(FINDING);
}

test("npm start works in a fresh clone, and its tarball installs", () => {
  const options = { cwd: repository, env: { ...process.env, ...env } };
  expect(run("npm", ["start"], options)).toContain("error salt/restart-in-run");
  const tarball = run("npm", ["pack", "--silent", "--pack-destination", scratch], options).trim();
  expectInstalls(`${scratch}/${tarball}`);
});

test("a git URL installs", () => expectInstalls(`git+file://${repository}`));

test("the hook works in real pre-commit", () => {
  const rev = run("git", ["rev-parse", "HEAD"], { cwd: repository }).trim();
  const config = { repos: [{ repo: repository, rev, hooks: [{ id: "belay", language_version: "system" }] }] };
  const user = project({
    "a.sls": WATCHED_MINION,
    "b.sls": "b: test.nop",
    ".pre-commit-config.yaml": JSON.stringify(config),
  });
  user.run("sh", ["-c", COMMIT]);
  const preCommit = (file) =>
    user.run(`${pythonPackage("pre-commit", "4.3.0")}/bin/pre-commit`, ["run", "--files", file], {
      env: { ...env, PRE_COMMIT_HOME: `${scratch}/pre-commit` },
    });
  expect(preCommit("a.sls")).toMatchObject({ status: 1, stdout: expect.stringContaining(FINDING) });
  expect(preCommit("b.sls")).toMatchObject({ status: 0, stdout: expect.stringContaining("Passed") });
});

test("the steps of the GitHub Action annotate, write SARIF and fail, and inputs stay text", () => {
  const action = parse(readFileSync(`${repository}/action.yml`, "utf8"));
  const user = project({ "$(touch hit) a.sls": WATCHED_MINION, "b.sls": "" });
  const given = { paths: "$(touch hit) a.sls\nb.sls\n", "sarif-file": "out put.sarif" };
  const fill = (text) =>
    text.replace(/\$\{\{ inputs\.(\S+) \}\}/, (_, name) => given[name] ?? action.inputs[name].default);
  const results = action.runs.steps.map((step) => {
    const own = Object.fromEntries(Object.entries(step.env ?? {}).map(([name, text]) => [name, fill(text)]));
    return user.run("bash", ["-eo", "pipefail", "-c", step.run], {
      env: { ...env, ...own, GITHUB_ACTION_PATH: repository },
    });
  });
  expect(results.map(({ status }) => status)).toEqual([0, 1]);
  expect(results[1].stdout).toContain("::error file=$(touch hit) a.sls,line=6");
  expect(JSON.parse(user.read("out put.sarif")).runs[0].results).toHaveLength(1);
  expect(existsSync(user.path("hit"))).toBe(false);
});
