import type { Host, HostOptions } from "../../host.ts";
import type { Lab, LabOptions } from "../../lab.ts";

/** Texts by relative path. */
export type Files = Readonly<Record<string, string>>;

export type Half = "bad" | "fixed";

/** One half of a scenario, under way. */
export interface Trial {
  readonly half: Half;
  /** Unique in its lab, and fit to be a host name. */
  readonly name: string;
  /** The tree to run: as written, or fixed. */
  readonly files: Files;
  readonly lab: Lab;
  /** Boots a host that goes when the trial ends. It has the trial's name, unless given another. */
  addHost(options?: HostOptions, name?: string): Promise<Host>;
}

/** The proof of a rule on one version: its harm shows on real hosts, and its fix cures it. */
export interface Scenario {
  readonly rule: string;
  /** What is tried, as the rule's page shows it. */
  readonly name: string;
  readonly version: string;
  /** Whether CI runs it. */
  readonly quick?: boolean;
  /** A lab of its own for each half. Without this, scenarios share one with a Salt master. */
  readonly lab?: LabOptions;
  /** A tree on which `belay check` reports the rule. Common indentation is dropped. */
  readonly files: Files;
  /** For a rule with no fix: the files that its documented remedy changes. Otherwise `belay fix` changes them. */
  readonly remedy?: Files;
  /** Runs the tree as written, throws unless the harm shows, and says in one sentence what was seen. */
  bad(trial: Trial): Promise<string>;
  /** Runs the fixed tree, throws unless all is well, and says in one sentence what was seen. */
  fixed(trial: Trial): Promise<string>;
}

export const titleOf = ({ rule, name, version }: Scenario) => `${rule}: ${name} (${version})`;
