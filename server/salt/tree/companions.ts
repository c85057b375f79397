// The files that go with a tree's SLS files: custom modules, and the settings of masters and minions.

const CUSTOM_MODULE =
  /\/_(states|modules|runners|pillar|returners|renderers|beacons|engines|sdb|fileserver|tops|auth|cache|grains|utils|proxy|output|wheel|executors|matchers|queues|roster|serializers|thorium|tokens|log_handlers|clouds|wrapper)\/.*\.py$/;
const SETTINGS = /[/\\](master|minion)(?:\.d(?:[/\\][^/\\]+\.conf)?)?$/;

/** A master's schedule calls runners, and a minion's calls execution functions. */
export type Side = "master" | "minion";

export function isCustomModule(path: string): boolean {
  return path.endsWith(".py") && CUSTOM_MODULE.test(path);
}

/** Whose settings a file holds, or a folder such as `minion.d`, to judge by its name. */
export function settingsSideOf(path: string): Side | undefined {
  return SETTINGS.exec(path)?.[1] as Side | undefined;
}
