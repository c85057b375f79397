import { hasUnknown } from "../../base/text/unknown.ts";
import { basename } from "../../base/workspace/paths.ts";
import { textOf, valueAt, type YamlMap } from "../../syntax/yaml/node.ts";
import { dataOf, textFrom, textsOfData, valueFrom, variableOf } from "./templating.ts";
import type { Variables } from "./variables.ts";

export interface Play {
  readonly path: string;
  readonly node: YamlMap;
  /** Its name, or else its hosts, as written. */
  readonly title: string;
  /** The groups and hosts that it names, without those that it excludes. */
  readonly patterns: readonly string[];
  /** Its tasks run on the machine that runs Ansible. */
  readonly isLocal: boolean;
  readonly hasManyHosts: boolean;
}

/** One address, or one member of a group. */
const ONE_HOST = /^[\w-]+(\.[\w-]+)+$|\[-?\d+\]$/;

export function isLocalhost(name: string | undefined): boolean {
  return name === "localhost" || name === "127.0.0.1" || name === "::1";
}

export function readPlay(path: string, node: YamlMap, variables: Variables): Play {
  const hosts = valueAt(node, "hosts");
  const all = textsOfData(dataOf(valueFrom(hosts, variables))).flatMap((text) => text.split(/:(?![^[]*\])/));
  const patterns = all.filter((pattern) => /^[^!&]/.test(pattern));
  const isPull = /^local\.ya?ml$/.test(basename(path));
  const onlyLocalhost = patterns.length > 0 && patterns.every(isLocalhost);
  const connection = variableOf("ansible_connection", variables) ?? textFrom(valueAt(node, "connection"), variables);
  const [first = ""] = patterns;
  const isOne = patterns.length === 1 && ONE_HOST.test(first);
  return {
    path,
    node,
    title: textOf(valueAt(node, "name")) ?? textOf(hosts) ?? patterns.join(),
    patterns,
    isLocal: isPull || onlyLocalhost || connection === "local",
    hasManyHosts: patterns.length > 0 && !(isPull || onlyLocalhost || isOne || patterns.some(hasUnknown)),
  };
}

/** Whether two plays are sure to have hosts in common. */
export function shareHosts(a: Play | undefined, b: Play | undefined): boolean {
  if (a === b || !a || !b) return a === b;
  const covers = (one: Play, other: Play): boolean =>
    one.patterns.some(
      (name) =>
        ((name === "all" || name === "*") && !other.isLocal) || (!hasUnknown(name) && other.patterns.includes(name)),
    );
  return covers(a, b) || covers(b, a);
}
