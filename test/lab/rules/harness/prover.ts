import type { Host } from "../../host.ts";
import { type Lab, startLab } from "../../lab.ts";
import type { Files, Half, Scenario } from "./scenario.ts";
import { dedented, fixedTree, listing } from "./trees.ts";

/** Each trial serves its tree as a Salt environment of its own name. */
export const SHARED_ROOTS = "/srv/trials";

/** Runs scenarios, so many trials at a time. */
export class Prover {
  private shared?: Promise<Lab>;
  private readonly waiting: (() => void)[] = [];
  private trials = 0;

  constructor(private freeSlots: number) {}

  /** Runs both halves, and gives what each saw. */
  async prove(scenario: Scenario) {
    const halves = await Promise.allSettled([this.try(scenario, "bad"), this.try(scenario, "fixed")]);
    const failures = halves.flatMap((half) => (half.status === "rejected" ? [half.reason.message] : []));
    if (failures.length > 0) throw new Error(failures.join("\n\n"));
    const [bad = "", fixed = ""] = halves.flatMap((half) => (half.status === "fulfilled" ? [half.value] : []));
    return { bad, fixed };
  }

  /** Runs one half, and gives what it saw. */
  async try(scenario: Scenario, half: Half) {
    if (this.freeSlots > 0) this.freeSlots--;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      const files = half === "bad" ? dedented(scenario.files) : await fixedTree(scenario);
      return await this.onHosts(scenario, half, files).catch((cause) => {
        throw new Error(`The ${half} half failed: ${cause.message}\n${listing(files)}`, { cause });
      });
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.freeSlots++;
    }
  }

  private async onHosts(scenario: Scenario, half: Half, files: Files) {
    const name = `${half}${++this.trials}`;
    const lab = await (scenario.lab ? startLab(scenario.lab) : this.sharedLab());
    const hosts: Host[] = [];
    const addHost = async (options = {}, hostName = name) => {
      const host = await lab.addHost(hostName, options);
      hosts.push(host);
      return host;
    };
    try {
      return await scenario[half]({ half, name, files, lab, addHost });
    } finally {
      if (scenario.lab) await lab.stop();
      else for (const host of hosts) await lab.removeHost(host);
    }
  }

  private sharedLab() {
    const masterConfig = { file_roots: { __env__: [`${SHARED_ROOTS}/__env__`] } };
    this.shared ??= startLab({ master: { ssh: false, masterConfig } });
    return this.shared;
  }

  async close() {
    await (await this.shared?.catch(() => undefined))?.stop();
  }
}
