import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { cached, run } from "../../support/cache.ts";
import { debianPackages, pythonPackage } from "../../support/packages.ts";
import { digest, type Release, releaseDebs } from "../images/parts.ts";

const RECIPE = join(import.meta.dirname, "rpms.sh");

function sourceOf(version: Release) {
  return cached(`lab-source-${version}`, (folder) => {
    const pip = `${pythonPackage("uv", "0.13.15")}/bin/pip`;
    run(pip, ["download", "--quiet", "--no-deps", "--no-binary", "salt", "--dest", folder, `salt==${version}`]);
    const archive = `salt-${version}.tar.gz`;
    run("tar", ["-xf", archive, "--strip-components=1", `salt-${version}/pkg`, `salt-${version}/conf`], {
      cwd: folder,
    });
    rmSync(join(folder, archive));
  });
}

/** A GnuPG home with the key that signs the lab's .rpms. `key.asc` is its public half. */
export function signingKeys() {
  debianPackages("gnupg");
  return cached("lab-rpm-keys", (folder) => {
    mkdirSync(folder, { mode: 0o700 });
    const make =
      "gpg --batch --passphrase '' --quick-generate-key lab rsa2048 sign never; gpg --armor --export >key.asc";
    run("sh", ["-ec", `${make}; gpgconf --kill gpg-agent`], {
      cwd: folder,
      env: { ...process.env, GNUPGHOME: folder },
    });
  });
}

/** The .rpms of a release. `edit` is a shell script that runs in its /opt/saltstack/salt before it is packed. */
export function releaseRpms(version: Release, edit = "") {
  debianPackages("rpm", "createrepo-c");
  const inputs = [sourceOf(version), releaseDebs(version)["salt-common"] as string, signingKeys()];
  const folder = cached(`lab-rpms-${version}-${digest([readFileSync(RECIPE, "utf8"), inputs, edit])}`, (out) =>
    run("bash", [RECIPE, ...inputs, out, edit]),
  );
  return readdirSync(folder).map((name) => join(folder, name));
}
