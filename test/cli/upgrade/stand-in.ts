import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export const [OLD, NEW, PASSWORD] = ["3006.25", "3008.4", "sesame-0451"];

/** A host that is through with its order the moment that it gets it. */
export interface StandInHost {
  /** Its version at first: `OLD` unless given. */
  from?: string;
  /** Its phase once it has the order: `upgraded` unless given. */
  ends?: string;
  reason?: string;
  /** Further lines for preflight. */
  facts?: string[];
  isDown?: boolean;
  isOrdered?: boolean;
  starts?: number;
}

function runScript(host: StandInHost, script: string) {
  const verb = /belay_(\w+) <\/dev\/null\n$/.exec(script)?.[1];
  if (verb === "start") Object.assign(host, { isOrdered: true, starts: (host.starts ?? 0) + 1 });
  const phase = host.isOrdered ? (host.ends ?? "upgraded") : "";
  const [pid, version] = phase === "upgraded" ? [2, NEW] : [1, host.from ?? OLD];
  const own =
    verb === "inspect"
      ? ["type=deb", "trait=onedir", ...(host.facts ?? []), "inspected=yes"]
      : [`phase=${phase}`, `reason=${host.reason ?? ""}`];
  return { stdout: [`daemon=${pid},${version},${version}`, `package=${version}`, ...own].join("\n") };
}

/** A stand-in for salt-api and its minions, on this machine's loopback, for what no real host would say. */
export async function standInApi(hosts: Map<string, StandInHost>, redirectTo?: string) {
  const jobs: Map<string, unknown>[] = [];
  const requests: string[] = [];
  const answer = ({ password, fun, kwarg }, ids: string[]) => {
    if (password) return { token: "token" };
    if (fun === "key.list_all") return { data: { return: { minions: [...hosts.keys()] } } };
    if (fun === "salt.cmd") return NEW;
    if (fun === "key.list_all") return { data: { return: { minions: [...hosts.keys()] } } };
    if (fun === "state.orchestrate_show_sls") return { master: { step: { test: ["nop"] } } };
    if (fun === "jobs.list_job") {
      const returns = [...jobs[kwarg.jid - 1]];
      const Result = Object.fromEntries(returns.map(([id, value]) => [id, { return: value }]));
      // Like an external job cache, it does not say whom the job was for.
      return { Result };
    }
    if (ids.length === 0) return {};
    const returnOf = (id: string) =>
      fun === "grains.item"
        ? { kernel: "Linux", os: "Debian", saltversion: OLD, zmqversion: "4.3.4" }
        : runScript(hosts.get(id), kwarg.stdin);
    const up = ids.filter((id) => !hosts.get(id).isDown);
    return { minions: ids, jid: String(jobs.push(new Map(up.map((id) => [id, returnOf(id)])))) };
  };
  const server = createServer(async (request, response) => {
    const [body] = [await json(request)].flat();
    requests.push(JSON.stringify(body));
    if (redirectTo) return response.writeHead(307, { Location: `${redirectTo}${request.url}` }).end();
    if (body.password && body.password !== PASSWORD) return response.writeHead(401).end();
    response.end(
      JSON.stringify({
        return: [answer(body, Array.isArray(body.tgt) ? body.tgt.filter((id) => hosts.has(id)) : [...hosts.keys()])],
      }),
    );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, close: () => server.close() };
}
