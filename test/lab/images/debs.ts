import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { cached, run } from "../../support/cache.ts";
import { digest, type Release, releaseDebs } from "./parts.ts";

/** Salt's own modules, from the root of salt-common. */
export const SALT_MODULES = "opt/saltstack/salt/lib/python3.11/site-packages/salt";

/** Packs the tree that `fill` makes, once for each `inputs`. */
function packed(label: string, inputs: unknown, fill: (tree: string) => void) {
  const folder = cached(`lab-deb-${label}-${digest(inputs)}`, (out) => {
    const tree = join(out, "tree");
    mkdirSync(tree, { recursive: true });
    fill(tree);
    run("dpkg-deb", ["--build", "-Zzstd", "-z1", tree, out]);
    rmSync(tree, { recursive: true });
  });
  return join(folder, readdirSync(folder)[0] as string);
}

/** A changed copy of a .deb. `edit` is a shell script that runs in its unpacked tree, where `DEBIAN` is, too. */
export function repack(deb: string, edit: string) {
  return packed(basename(deb).split("_")[0] as string, [deb, edit], (tree) => {
    run("dpkg-deb", ["--raw-extract", deb, tree]);
    run("sh", ["-ec", edit], { cwd: tree });
    // dpkg works them out itself, and these no longer hold.
    rmSync(join(tree, "DEBIAN/md5sums"), { force: true });
  });
}

/** The .debs of a release gone wrong, under its own version: `edits` has a script for `repack` by package name. */
export function badRelease(version: Release, edits: Record<string, string>) {
  return Object.entries(releaseDebs(version)).map(([name, deb]) => (edits[name] ? repack(deb, edits[name]) : deb));
}

/** A small package that holds these files, by path from the root. Maintainer scripts go under `DEBIAN/`. */
export function simpleDeb(name: string, version: string, files: Record<string, string> = {}) {
  const fields = [`Package: ${name}`, `Version: ${version}`, "Architecture: all", "Maintainer: Belay's lab"];
  const control = `${fields.join("\n")}\nDescription: a package for tests\n`;
  return packed(name, [control, files], (tree) => {
    for (const [path, text] of Object.entries({ "DEBIAN/control": control, ...files })) {
      mkdirSync(dirname(join(tree, path)), { recursive: true });
      writeFileSync(join(tree, path), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    }
  });
}
