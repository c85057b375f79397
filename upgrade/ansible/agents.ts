import puppet from "../host/posix/puppet.sh";
import puppetLocks from "../host/posix/puppet-locks.sh";
import saltProbe from "../host/posix/salt-probe.sh";
import windowsPuppet from "../host/windows/puppet.ps1";
import { windows } from "../host/windows.ts";
import type { Agent } from "../model/request.ts";
import type { AgentFindings } from "../preflight/assess.ts";
import type { Inspection } from "../preflight/inspect.ts";
import { checkHighstates } from "../salt/highstate/survey.ts";
import { SALT_ON_LINUX } from "../salt/platforms.ts";
import { findingsOn } from "../salt/preflight.ts";
import { type AgentlessPlatform, agentlessLinux } from "./linux.ts";

/** An agent, as Ansible reaches it. */
export interface AgentKind {
  readonly platforms: readonly AgentlessPlatform[];
  findings(inspection: Inspection): AgentFindings;
  readonly checkConfigurations?: typeof checkHighstates;
  /** What the plan has to say of its server, which Belay can't ask. */
  readonly caveat: string;
}

export const AGENT_KINDS: Readonly<Record<Agent, AgentKind>> = {
  salt: {
    platforms: [agentlessLinux({ ...SALT_ON_LINUX, script: `${SALT_ON_LINUX.script}\n${saltProbe}` })],
    findings: (inspection) => findingsOn(inspection, false, []),
    checkConfigurations: checkHighstates,
    caveat: "The master's version can't be checked over Ansible. It must be at or above the target.",
  },
  puppet: {
    platforms: [
      agentlessLinux({
        script: `${puppetLocks}\n${puppet}`,
        package: "puppet-agent",
        service: "puppet",
        packages: ["openvox-agent", "puppet-agent", "puppet"],
        services: ["puppetserver", "puppet"],
        config: "/etc/puppetlabs/puppet",
        home: "/opt/puppetlabs",
      }),
      windows({
        name: "puppet",
        script: windowsPuppet,
        product: "^(Puppet|OpenVox) Agent\\b",
        service: "puppet",
        megabytes: 600,
      }),
    ],
    findings: ({ facts }) => ({
      product: "puppet",
      serverPackages: facts.all("server"),
      traits: [],
      problems: [],
      notes: [],
    }),
    caveat:
      "The Puppet server's version can't be checked over Ansible. Its major version must be at or above the target's.",
  },
};
