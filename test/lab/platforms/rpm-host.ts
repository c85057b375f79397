import { copyFileSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { run } from "../../support/cache.ts";
import type { Host } from "../host.ts";
import type { Release } from "../images/parts.ts";
import type { Lab } from "../lab.ts";
import { SANDBOX_ADDRESS } from "../sandbox/sandbox.ts";
import { until } from "../shell.ts";
import { releaseRpms, signingKeys } from "./rpms.ts";

export type RpmFront = "dnf" | "zypper";

const FRONTS = {
  dnf: {
    packages: ["dnf", "dnf-plugins-core", "rpm", "gnupg"],
    sources: "/etc/yum.repos.d",
    install: (version: string) => `dnf -y install salt-minion-${version} && dnf clean all`,
  },
  zypper: {
    packages: ["zypper", "rpm", "gnupg"],
    sources: "/etc/zypp/repos.d",
    install: (version: string) => `zypper --non-interactive install salt=${version} salt-minion=${version}`,
  },
};

/** Makes these the only packages of a host's source. Of two with one name, the first counts. */
function publish(lab: Lab, name: string, rpms: string[]) {
  const folder = join(lab.folder, "www/rpm", name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [file, rpm] of new Map(rpms.toReversed().map((each) => [basename(each), each])))
    symlinkSync(rpm, join(folder, file));
  copyFileSync(join(signingKeys(), "key.asc"), join(folder, "key.asc"));
  run("createrepo_c", ["--quiet", folder]);
}

/** A Debian host whose Salt came from signed .rpms. Its source also offers `others`. */
export async function addRpmHost(lab: Lab, name: string, front: RpmFront, version: Release, others: string[]) {
  const { packages, sources, install } = FRONTS[front];
  const url = `http://${SANDBOX_ADDRESS}/rpm/${name}`;
  publish(lab, name, [...releaseRpms(version), ...others]);
  const files = {
    // Debian's rpm keeps its database in the caller's home.
    "/etc/rpm/macros.lab": "%_dbpath /var/lib/rpm\n",
    "/etc/dnf/plugins/local.conf": "[main]\nenabled = false\n",
    "/etc/dnf/vars/releasever": "12\n",
    [`${sources}/lab.repo`]: `[lab]\nname=lab\nbaseurl=${url}\ngpgcheck=1\nrepo_gpgcheck=0\npkg_gpgcheck=1\n`,
  };
  const host = await lab.addHost(name, { role: "bare", packages, files });
  await host.configureMinion();
  await host.run(`rpm --import ${url}/key.asc && ${install(version)} && systemctl enable --now salt-minion`);
  await until(`the master hears from ${name}`, () => lab.starts(name) > 0);
  return host;
}

/** The versions of Salt's packages in rpm's database, and the files that are not as it says. */
export async function rpmState(host: Host) {
  const versions = await host.run("rpm -q --qf '%{VERSION}\\n' salt-minion salt");
  const { stdout } = await host.attempt(
    "rpm -V --noconfig --nomtime --nolinkto --nouser --nogroup --nomode salt-minion salt",
  );
  // Python writes its byte code again where it finds it stale.
  return { versions: versions.split("\n"), damage: stdout.replace(/.*\.pyc$/gm, "").trim() };
}
