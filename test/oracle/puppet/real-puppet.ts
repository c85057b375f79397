import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cached, exclusively, run } from "../../support/cache.ts";
import { debianPackages } from "../../support/packages.ts";

const MODULES = ["apache", "apt", "stdlib", "postgresql"].map((name) => `puppet-module-puppetlabs-${name}`);

/** The .debs, and their files unpacked. They aren't installed, so that no agent is ever set up on this machine. */
function puppetRoot() {
  return cached("puppet-and-modules", (folder) => {
    mkdirSync(folder);
    exclusively("apt", () => spawnSync("apt-get", ["update", "-qq"]));
    run("apt-get", ["download", "-qq", "puppet-agent", ...MODULES], { cwd: folder });
    for (const file of readdirSync(folder)) run("dpkg-deb", ["-x", file, "."], { cwd: folder });
  });
}

export function agentDeb() {
  return join(puppetRoot(), readdirSync(puppetRoot()).find((name) => name.startsWith("puppet-agent_")) as string);
}

/** The options that put Debian's Puppet on Ruby's load path. */
function rubyOptions() {
  debianPackages("ruby", "facter", "ruby-concurrent", "ruby-deep-merge", "ruby-semantic-puppet", "ruby-sorted-set");
  return ["-W0", "-E", "UTF-8", "-I", join(puppetRoot(), "usr/lib/ruby/vendor_ruby")];
}

/** Runs a Ruby script of this folder. JSON goes in and comes out. */
export function askPuppet(script: string, input: unknown) {
  const args = [...rubyOptions(), join(import.meta.dirname, script)];
  return JSON.parse(run("ruby", args, { input: JSON.stringify(input) }));
}

/** The paths that `puppet parser validate` itself refuses. Plans need its `--tasks`. */
export function refusedByPuppet(manifests: { path: string; text: string }[]) {
  const home = mkdtempSync(join(tmpdir(), "belay-puppet-"));
  const folders = ["confdir", "codedir", "vardir", "logdir", "rundir", "ssldir", "publicdir"].map(
    (it) => `--${it}=${home}`,
  );
  const validate = [...rubyOptions(), join(puppetRoot(), "usr/bin/puppet"), "parser", "validate", "--render-as=json"];
  try {
    return ["--tasks", "--no-tasks"].flatMap((mode) => {
      const paths = manifests
        .filter(({ text }) => /^plan /m.test(text) === (mode === "--tasks"))
        .map(({ path }) => path);
      if (paths.length === 0) return [];
      const { status, stdout, stderr } = spawnSync("ruby", [...validate, ...folders, mode, ...paths], {
        encoding: "utf8",
      });
      if (status !== 0 && !stdout.startsWith("{")) throw new Error(`Puppet failed: ${stdout}${stderr}`);
      return status === 0 ? [] : Object.keys(JSON.parse(stdout));
    });
  } finally {
    rmSync(home, { recursive: true });
  }
}

/** For each text, what Puppet's parser says against it, or `null`. */
export function complaintsOfPuppet(texts: string[]): (string | null)[] {
  return askPuppet("validate.rb", texts);
}

export function debianModules() {
  return join(puppetRoot(), "usr/share");
}

export function manifestsUnder(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".pp"))
    .sort()
    .map((path) => ({ path: join(folder, path), text: readFileSync(join(folder, path), "utf8") }));
}
