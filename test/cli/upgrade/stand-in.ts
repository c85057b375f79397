import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export const [OLD, NEW, PASSWORD] = ["3006.25", "3008.4", "sesame-0451"];

/** A host that is through with its order the moment that it gets it. */
export interface StandInHost {
  /** Its version at first: `OLD` unless given. */
  from?: string;
  /** Its phase once it has the order: that of a success unless given. */
  ends?: string;
  reason?: string;
  /** Further lines for preflight. */
  facts?: string[];
  isDown?: boolean;
  isOrdered?: boolean;
  starts?: number;
  /** The last order that it got. */
  order?: { run: string; action: string; to: string; script: string };
}

const DONE = { upgrade: "upgraded", restart: "restarted", reboot: "rebooted" };

function runScript(host: StandInHost, script: string) {
  const verb = /belay_(\w+) <\/dev\/null\n$/.exec(script)?.[1];
  const [run, action, to] = ["RUN", "ACTION", "TO"].map((name) => new RegExp(`\\b${name}=(.*)`).exec(script)?.[1]);
  if (verb === "start") {
    // What an earlier run has left is where this one starts from.
    if (host.order) host.from = versionOf(host);
    Object.assign(host, { isOrdered: true, starts: (host.starts ?? 0) + 1, order: { run, action, to, script } });
  }
  const phase = host.isOrdered && (host.order?.run ?? run) === run ? (host.ends ?? DONE[action]) : "";
  const version = versionOf(host);
  const life = 1 + (host.ends ? 0 : host.starts || Number(host.isOrdered ?? 0));
  const own =
    verb === "inspect" || verb === "about"
      ? ["type=deb", "trait=onedir", ...(host.facts ?? []), "inspected=yes"]
      : [`phase=${phase}`, `reason=${host.reason ?? ""}`];
  return { stdout: [...own, `daemon=${life},${version},${version}`, `package=${version}`, `boot=${life}`].join("\n") };
}

function versionOf({ isOrdered, ends = "upgraded", order, from = OLD }: StandInHost) {
  return isOrdered && ends === "upgraded" ? (order ? order.to || from : NEW) : from;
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
