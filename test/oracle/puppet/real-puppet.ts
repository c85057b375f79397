import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cached, run } from "../../support/cache.ts";
import { debianPackages } from "../../support/packages.ts";

const MODULES = ["apache", "apt", "stdlib", "postgresql"].map((name) => `puppet-module-puppetlabs-${name}`);

/** Unpacks Debian packages without installing them, so that no agent is ever set up on this machine. */
function unpacked(name: string, packages: string[]) {
  return cached(name, (folder) => {
    run("mkdir", ["-p", folder]);
    run("apt-get", ["download", "-qq", ...packages], { cwd: folder });
    for (const file of readdirSync(folder)) run("dpkg-deb", ["-x", file, "."], { cwd: folder });
  });
}

function puppetRoot() {
  debianPackages("ruby", "facter", "ruby-concurrent", "ruby-deep-merge", "ruby-semantic-puppet", "ruby-sorted-set");
  return unpacked("puppet-and-modules", ["puppet-agent", ...MODULES]);
}

/** Runs a Ruby script of this folder with Debian's Puppet on its load path. JSON goes in and comes out. */
export function askPuppet(script: string, input: unknown) {
  const library = join(puppetRoot(), "usr/lib/ruby/vendor_ruby");
  const args = ["-W0", "-I", library, join(import.meta.dirname, script)];
  return JSON.parse(run("ruby", args, { input: JSON.stringify(input) }));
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
