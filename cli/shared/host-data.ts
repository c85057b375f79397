// Reads `--grains` and `--pillar`: one host's data, alone or as Salt prints it, under the minion's id.
import { counted, someOf } from "../../server/base/text/words.ts";
import { Failure } from "./failure.ts";
import { mappingIn, readText } from "./input.ts";

type Mapping = Record<string, unknown>;

/** What `salt-call` prints in the place of the minion's id. */
const LOCAL = "local";
const CORE_GRAINS = ["id", "os", "os_family", "osrelease", "kernel", "saltversion", "fqdn", "host", "cpuarch"];
const NO_ANSWER =
  /(?:^\s*|:\s*["']*)(Minion did not return|No minions matched the target|'?(?:grains|pillar)\.\w+'+ is not available)/m;

export function readGrains(name: string): Mapping {
  const data = readOutput(name, "grains");
  const hasCoreGrain = (value: unknown): boolean =>
    isMapping(value) && CORE_GRAINS.some((grain) => typeof value[grain] === "string");
  const isByMinion =
    !hasCoreGrain(data) && (LOCAL in data || Object.values(data).some(hasCoreGrain)) && canBeByMinion(data);
  if (!isByMinion && canBeByMinion(data)) throw inDoubt(name, data, "grains");
  const grains = isByMinion ? onlyMinion(name, data) : data;
  if (Object.values(grains).every((value) => value === false))
    throw new Failure(`${name} holds no grains. Write it with "salt-call grains.items --out=json".`);
  return grains;
}

/**
 * Pillar has no keys that every host has, so `{nginx: {…}}` may be pillar, or that of a minion called "nginx".
 * The host's `id` tells, or else which of the two levels the states read.
 */
export function readPillar(name: string, id: unknown, isRead: (...keys: string[]) => boolean): Mapping {
  const data = readOutput(name, "pillar");
  const pillar = canBeByMinion(data) && isByMinion() ? onlyMinion(name, data) : data;
  if (Array.isArray(pillar._errors))
    throw new Failure(`${name} holds no pillar, but Salt's error: ${pillar._errors[0]}`);
  return pillar;

  function isByMinion(): boolean {
    const outer = Object.keys(data);
    if (outer.some((key) => key === id) || outer.join() === LOCAL) return true;
    const pairs = outer.flatMap((key) => Object.keys(data[key] || {}).map((inner) => [key, inner] as const));
    if (!pairs.some(([, inner]) => isRead(inner))) return false;
    if (!outer.some((key) => isRead(key))) return true;
    if (id !== undefined || pairs.some((pair) => isRead(...pair))) return false;
    throw inDoubt(name, data, "pillar");
  }
}

function readOutput(name: string, kind: string): Mapping {
  const file = readText(name);
  const complaint = NO_ANSWER.exec(file.text)?.[1];
  if (complaint)
    throw new Failure(`${name} holds no ${kind}, but Salt's answer "${complaint}". Ask a minion that is up.`);
  if (/^\S+:\S*\n {4}\S*-{10}\S*$/m.test(file.text))
    throw new Failure(`${name} is Salt's output for the eye, which is not YAML. Write it again with --out=json.`);
  // Without --static, Salt prints one JSON document for each minion.
  if (/^\{.*\}\s*\n\{/s.test(file.text))
    throw new Failure(`${name} holds several minions. Give it one minion's ${kind}.`);
  const data = mappingIn(name, file);
  // As salt-api answers.
  const [answer] = Object.keys(data).join() === "return" && Array.isArray(data.return) ? data.return : [];
  return isMapping(answer) ? answer : data;
}

/** Salt gives `false` for a minion that is down. */
function canBeByMinion(data: Mapping): boolean {
  const values = Object.values(data);
  return values.some(isMapping) && values.every((value) => isMapping(value) || value === false);
}

function onlyMinion(name: string, data: Mapping): Mapping {
  const ids = Object.keys(data);
  if (ids.length > 1)
    throw new Failure(`${name} holds ${counted(ids.length, "minion")}: ${someOf(ids)}. Give it only one.`);
  return Object.values(data)[0] as Mapping;
}

function inDoubt(name: string, data: Mapping, kind: string): Failure {
  const [key] = Object.keys(data);
  return new Failure(
    `Can't tell whether "${key}" in ${name} is a minion's id or a key of its ${kind}. Put the ${kind} itself under the one key "${LOCAL}", as salt-call does.`,
  );
}

function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
