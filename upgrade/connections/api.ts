import { readFileSync } from "node:fs";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { causeOf } from "../../server/disk/files.ts";
import { SECOND } from "../base/clock.ts";
import { fieldsOf, parseJson, textsOf } from "../base/json.ts";
import type { ApiConnection } from "../model/connection.ts";
import { Denied, Unanswered, UpgradeError } from "../model/error.ts";
import type { Target } from "../model/request.ts";
import type { Surroundings } from "../model/run.ts";
import type { Call, Published, SaltMaster } from "./master.ts";

/** With its master stopped, salt-api can stay silent for minutes. */
const CALL_SECONDS = 60;
/** A status 500 that comes sooner is about the call, and not about a master that timed out. */
const PROMPT = 5 * SECOND;
const UNAUTHORIZED = 401;
const INTERNAL_ERROR = 500;

interface Answer {
  readonly status: number;
  readonly body: string;
  readonly isPrompt: boolean;
}

/** salt-api's rest_cherrypy. It follows no redirect, so a password goes to the named URL and nowhere else. */
export class SaltApi implements SaltMaster {
  private password: string | undefined;
  private token: Promise<string> | undefined;
  private readonly authority: Buffer | undefined;

  constructor(
    private readonly connection: ApiConnection,
    private readonly secrets: Pick<Surroundings, "password" | "passwordRefused">,
  ) {
    if (!URL.canParse(connection.url)) throw new UpgradeError(`"${connection.url}" is not a URL.`);
    try {
      this.authority = connection.caFile === undefined ? undefined : readFileSync(connection.caFile);
    } catch (error) {
      throw new UpgradeError(`Can't read the caFile ${connection.caFile}: ${causeOf(error)}.`);
    }
  }

  async publish({ target, targetType = "glob" }: Target, call: Call): Promise<Published | undefined> {
    const type = typeof target === "string" ? targetType : "list";
    const { jid, minions } = fieldsOf(await this.call("local_async", call, { tgt: target, tgt_type: type }));
    return typeof jid === "string" && jid !== "" ? { jid, expected: async () => textsOf(minions) } : undefined;
  }

  runner(call: Call): Promise<unknown> {
    return this.call("runner", call);
  }

  async startRunner(call: Call): Promise<string> {
    return String(fieldsOf(await this.call("runner_async", call)).jid);
  }

  async acceptedKeys(): Promise<string[]> {
    const { data } = fieldsOf(await this.call("wheel", { function: "key.list_all" }));
    return textsOf(fieldsOf(fieldsOf(data).return).minions);
  }

  async listen(onEvent: (tag: string, data: unknown) => void, signal: AbortSignal): Promise<void> {
    const response = await this.request("events", await this.session(), undefined, signal);
    for await (const line of createInterface({ input: response })) {
      if (!line.startsWith("data: ") || !line.includes("salt/run/")) continue;
      const { tag, data } = fieldsOf(parseJson(line.slice("data: ".length)));
      onEvent(String(tag), data);
    }
  }

  private async call(client: string, call: Call, more: object = {}): Promise<unknown> {
    const body = [{ client, fun: call.function, arg: call.words, kwarg: call.keywords, ...more }];
    const used = this.session();
    let answer = await this.post("", await used, body);
    if (answer.status === UNAUTHORIZED) {
      // An expired token and a denied function look the same. A new token tells them apart.
      if (this.token === used) this.token = undefined;
      answer = await this.post("", await this.session(), body);
    }
    const { user } = this.connection;
    if (answer.status === UNAUTHORIZED) {
      const kind = client.startsWith("local") ? "function" : `${client.replace("_async", "")} function`;
      throw new Denied(`salt-api does not let ${user} call the ${kind} ${call.function}: allow it in external_auth.`);
    }
    if (answer.body.includes("Client disabled") && answer.status === 400)
      throw new Denied(`salt-api has the client "${client}" turned off: add it to netapi_enable_clients.`);
    return this.resultOf(answer);
  }

  private session(): Promise<string> {
    this.token ??= this.logIn().catch((error: unknown) => {
      // A refused password is not tried again, which could lock the account.
      if (!(error instanceof Denied && this.password === undefined)) this.token = undefined;
      throw error;
    });
    return this.token;
  }

  private async logIn(): Promise<string> {
    const { url, user, eauth = "pam" } = this.connection;
    const password = this.password ?? (process.env.BELAY_PASSWORD || (await this.secrets.password({ url, user })));
    if (!password) throw new Denied(`There is no password for ${user} at ${url}: set BELAY_PASSWORD.`);
    const answer = await this.post("login", undefined, { username: user, password, eauth });
    if (answer.status === UNAUTHORIZED) {
      // A password that has worked is also refused while the master restarts.
      if (this.password === undefined) this.secrets.passwordRefused?.({ url, user });
      throw new Denied(`salt-api at ${url} refused the password of ${user} (eauth ${eauth}).`);
    }
    const { token } = fieldsOf(this.resultOf(answer));
    if (typeof token !== "string") throw new UpgradeError(`${url} does not answer like salt-api.`);
    this.password = password;
    return token;
  }

  private resultOf({ status, body, isPrompt }: Answer): unknown {
    const { url } = this.connection;
    const results = fieldsOf(parseJson(body)).return;
    if (status === 200 && Array.isArray(results)) return results[0];
    if (status === INTERNAL_ERROR && isPrompt)
      throw new UpgradeError(`salt-api at ${url} failed on a call (HTTP ${status}): its log says why.`);
    if (status >= INTERNAL_ERROR)
      throw new Unanswered(
        `salt-api at ${url} got no answer from its master (HTTP ${status}): check that salt-master is running.`,
      );
    throw new UpgradeError(`${url} does not answer like salt-api (HTTP ${status}).`);
  }

  private async post(path: string, token: string | undefined, body: object): Promise<Answer> {
    const signal = AbortSignal.timeout(CALL_SECONDS * SECOND);
    const began = Date.now();
    try {
      const response = await this.request(path, token, JSON.stringify(body), signal);
      return { status: response.statusCode ?? 0, body: await text(response), isPrompt: Date.now() - began < PROMPT };
    } catch (error) {
      const { url } = this.connection;
      if (signal.aborted)
        throw new Unanswered(`salt-api at ${url} gives no answer: check that salt-master is running.`);
      const { code = "", message } = error as NodeJS.ErrnoException;
      if (/CERT|SIGNATURE|SELF_SIGNED/.test(code))
        throw new UpgradeError(
          `The certificate of ${url} can't be trusted (${message}): set caFile on the connection.`,
        );
      throw new UpgradeError(`Can't reach salt-api at ${url}: ${causeOf(error) || code}.`);
    }
  }

  private request(
    path: string,
    token: string | undefined,
    body: string | undefined,
    signal: AbortSignal,
  ): Promise<IncomingMessage> {
    const url = new URL(`${this.connection.url.replace(/\/+$/, "")}/${path}`);
    const headers = {
      Accept: body === undefined ? "text/event-stream" : "application/json",
      ...(body === undefined ? {} : { "Content-Type": "application/json" }),
      ...(token === undefined ? {} : { "X-Auth-Token": token }),
    };
    const method = body === undefined ? "GET" : "POST";
    // A connection of its own for each call: one kept open dies with a restart of salt-api.
    const options = { method, headers, signal, agent: false, ca: this.authority, rejectUnauthorized: true };
    return new Promise((resolve, reject) => {
      (url.protocol === "https:" ? https : http).request(url, options, resolve).on("error", reject).end(body);
    });
  }
}
