import { isDeepStrictEqual } from "node:util";
import type { Rendered } from "../../syntax/jinja/render.ts";
import type { Host, Rendering } from "./rendering.ts";

type Merged = Rendering & { readonly hosts: Host[]; readonly answers: Map<Host, Rendered["answers"]> };

/** Lists each result once, with its hosts. Every host's first result stays ahead of its others. */
export function mergeRenderings(byHost: readonly [Host, readonly Rendered[]][]): Rendering[] {
  const firsts: Merged[] = [];
  const others: Merged[] = [];
  // Hosts that were not rendered again have the very list of another.
  const mergedFrom = new Map<readonly Rendered[], [Merged, Rendered][]>();
  for (const [host, results] of byHost) {
    const earlier = mergedFrom.get(results);
    if (earlier) {
      for (const [merged, result] of earlier) addHost(merged, host, result);
      continue;
    }
    const own: [Merged, Rendered][] = [];
    mergedFrom.set(results, own);
    for (const [index, result] of results.entries()) {
      if (own.some(([, other]) => areAlike(other, result))) continue;
      const list = index === 0 ? firsts : others;
      const twin = list.find(
        (other) =>
          other.guessed === result.guessed && other.passedLimit === result.passedLimit && areAlike(other, result),
      );
      const { text, map, guessed, errors, passedLimit } = result;
      const merged: Merged = twin ?? { text, map, guessed, errors, passedLimit, hosts: [], answers: new Map() };
      if (!twin) list.push(merged);
      addHost(merged, host, result);
      own.push([merged, result]);
    }
  }
  return [...firsts, ...others];
}

function addHost({ hosts, answers }: Merged, host: Host, result: Rendered): void {
  hosts.push(host);
  answers.set(host, result.answers);
}

/** The same text from other lines is not alike: a fix would have to edit those too. */
function areAlike(a: Omit<Rendered, "answers">, b: Rendered): boolean {
  if (a.map === b.map) return true;
  if (a.text !== b.text || a.map.segments.length !== b.map.segments.length) return false;
  const sameSources = a.map.segments.every(({ source }, index) => {
    const other = b.map.segments[index]?.source;
    return source.start === other?.start && source.path === other.path;
  });
  return sameSources && (a.errors.length + b.errors.length === 0 || isDeepStrictEqual(a.errors, b.errors));
}
