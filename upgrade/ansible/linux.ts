import probe from "../host/posix/probe.sh";
import rescue from "../host/posix/rescue.sh";
import { linux, type PosixAgent, program } from "../host/posix.ts";
import type { Order, Platform } from "../host/protocol.ts";
import { shellWord } from "../host/quote.ts";
import type { HostScript } from "../model/fleet.ts";

/** A host script that no daemon runs, so that it can also be sent where the daemon is dead. */
export interface AgentlessPlatform extends Platform {
  rescue?(order: Order): HostScript;
}

export function shellScript(text: string): HostScript {
  return { command: () => "/bin/sh -s", text };
}

/** `agent.script` also defines what probe.sh asks of an agent. */
export function agentlessLinux(agent: PosixAgent): AgentlessPlatform {
  const calling = (text: string, call: string): HostScript =>
    shellScript(`LIVE=\nPROGRAM=${shellWord(text)}\neval "$PROGRAM"\n${call} </dev/null\n`);
  return {
    ...linux(agent),
    script: (verb, order) => calling(program(agent, verb, order, [probe]), `answer ${verb}`),
    rescue: (order) => calling(program(agent, "start", order, [probe, rescue]), "belay_rescue"),
  };
}
