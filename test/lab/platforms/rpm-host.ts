import { copyFileSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { run } from "../../support/cache.ts";
import { type Host, majorOf } from "../host.ts";
import type { Release } from "../images/parts.ts";
import type { Lab } from "../lab.ts";
import { SANDBOX_ADDRESS } from "../sandbox/sandbox.ts";
import { until } from "../shell.ts";
import { releaseRpms, signingKeys } from "./rpms.ts";
import { REPO_FILE, saltRepo } from "./salt-repo.ts";

export type RpmFront = keyof typeof FRONTS;

const DNF_PACKAGES = ["dnf", "dnf-plugins-core", "rpm", "gnupg"];
const dnfInstall = (version: string) => `dnf -y install salt-minion-${version} && dnf clean all`;

const FRONTS = {
  dnf: { options: { packages: DNF_PACKAGES }, install: dnfInstall },
  dnf5: {
    // As on Fedora, where dnf is a link to it.
    options: { packages: ["dnf5", "rpm"], unstable: true, setup: "ln -sf dnf5 /usr/bin/dnf" },
    install: dnfInstall,
  },
  tdnf: {
    options: { packages: DNF_PACKAGES },
    // As on Photon OS, which has no dnf, and where yum is a link to tdnf.
    install: (version: string) => `${dnfInstall(version)} && rm /usr/bin/dnf && ln -sf tdnf /usr/bin/yum`,
    files: {
      "/usr/bin/tdnf": readFileSync(join(import.meta.dirname, "tdnf.py"), "utf8"),
      "/etc/tdnf/tdnf.conf": "[main]\ngpgcheck=1\nrepodir=/etc/yum.repos.d\ncachedir=/var/cache/tdnf\n",
    },
  },
  zypper: {
    options: { packages: ["zypper", "rpm", "gnupg"] },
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

/** A Debian host whose Salt came from signed .rpms, by the install guide's repo file. Its source also offers `others`. */
export async function addRpmHost(lab: Lab, name: string, front: RpmFront, version: Release, others: string[]) {
  const { options, install, files: own } = { files: {}, ...FRONTS[front] };
  const url = `http://${SANDBOX_ADDRESS}/rpm/${name}`;
  publish(lab, name, [...releaseRpms(version), ...others]);
  const files = {
    // Debian's rpm keeps its database in the caller's home.
    "/etc/rpm/macros.lab": "%_dbpath /var/lib/rpm\n",
    "/etc/dnf/plugins/local.conf": "[main]\nenabled = false\n",
    "/etc/dnf/libdnf5-plugins/local.conf": "[main]\nname = local\nenabled = false\n",
    "/etc/dnf/vars/releasever": "12\n",
    ...(front === "zypper"
      ? {
          "/etc/zypp/repos.d/lab.repo": `[lab]\nname=lab\nbaseurl=${url}\ngpgcheck=1\nrepo_gpgcheck=0\npkg_gpgcheck=1\n`,
        }
      : { [REPO_FILE]: saltRepo(url, majorOf(version)) }),
    ...own,
  };
  const host = await lab.addHost(name, { ...options, role: "bare", files });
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
