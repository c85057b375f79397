import assert from "node:assert/strict";
import type { Host } from "../host.ts";

const PIN_FILES = `/etc/apt/preferences /etc/apt/preferences.d /etc/yum.repos.d /etc/dnf/repos.override.d \
  /etc/dnf/versionlock.toml /etc/dnf/plugins/versionlock.list /etc/tdnf /etc/zypp/locks`;

/** Each file that can tie a host to a version: its name, mode and text. */
export async function pinsOf(host: Host) {
  return (await host.attempt(`find ${PIN_FILES} -type f | sort | xargs -r -I @ sh -c 'stat -c "%n %a" @; cat @'`))
    .stdout;
}

/** A routine upgrade by the host's own apt would end on this version: no pin holds it elsewhere. */
export async function assertAptWants(host: Host, version: string) {
  const policy = await host.run("apt-cache policy salt-minion salt-common");
  assert.deepEqual(policy.match(/(?<=Candidate: ).*/g), [version, version], policy);
}
