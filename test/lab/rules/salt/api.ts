import { readFileSync } from "node:fs";
import { request } from "node:https";
import { json } from "node:stream/consumers";
import type { Lab } from "../../lab.ts";
import { poll } from "../../shell.ts";

const tokens = new WeakMap<Lab, Promise<string>>();

// biome-ignore lint/suspicious/noExplicitAny: whatever Salt sent
function post(lab: Lab, path: string, body: object, headers = {}): Promise<any> {
  const options = {
    method: "POST",
    agent: false,
    ca: readFileSync(lab.api.caFile),
    headers: {
      "Content-Type": "application/json",
      "Content-Length": Buffer.byteLength(JSON.stringify(body)),
      ...headers,
    },
  };
  return new Promise((resolve, reject) => {
    request(lab.api.url + path, options, (response) => {
      if (response.statusCode !== 200) reject(new Error(`salt-api answered ${response.statusCode} at ${path}.`));
      json(response).then((answer) => resolve((answer as { return: unknown[] }).return[0]), reject);
    })
      .on("error", reject)
      .end(JSON.stringify(body));
  });
}

/** Starts a job, and gives its id. salt-api does so at a tenth of what the `salt` command costs. */
async function startJob(lab: Lab, call: object): Promise<string> {
  const user = { username: "admin", password: lab.api.password, eauth: "pam" };
  const token = tokens.get(lab) ?? post(lab, "/login", user).then((session) => session.token);
  tokens.set(lab, token);
  const { jid } = await post(lab, "/", call, { "X-Auth-Token": await token });
  if (!jid) throw new Error(`The master started no job for ${JSON.stringify(call)}.`);
  return jid;
}

export const publish = (lab: Lab, tgt: string, fun: string, ...arg: string[]) =>
  startJob(lab, { client: "local_async", tgt, fun, arg });

export const startRunner = (lab: Lab, fun: string, kwarg: object) =>
  startJob(lab, { client: "runner_async", fun, kwarg });

/** What the master has received from a minion for a job, if anything. */
export const returnOf = (lab: Lab, jid: string, id: string) =>
  lab.events().find(({ tag }) => tag === `salt/job/${jid}/ret/${id}`)?.data;

/** The version that a minion answers with, or undefined if it stays silent for so many seconds. */
export async function runningVersion(lab: Lab, id: string, timeout: number): Promise<string | undefined> {
  const jids: string[] = [];
  const answer = () => jids.map((jid) => returnOf(lab, jid, id)).find(Boolean)?.return;
  const ask = async () => {
    // A minion that is still signing in misses the question, so it is asked again.
    jids.push(await publish(lab, id, "test.version"));
    return poll(answer, { timeout: 10 });
  };
  return poll(ask, { timeout });
}
