import { X509Certificate } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import schema from "../../schemas/connections.schema.json" with { type: "json" };
import { SETTINGS_FILE } from "../../server/config/settings/settings.ts";
import { causeOf, toPath } from "../../server/disk/files.ts";
import { listConnections } from "../../upgrade/index.ts";
import { localPath } from "../../upgrade/local/project.ts";
import type { NamedConnection, SaltConnection } from "../../upgrade/model/connection.ts";
import { Denied, type UpgradeError } from "../../upgrade/model/error.ts";
import { plain, required } from "../views/messages.ts";
import { saveConnection, settingsFileOf } from "./connection-file.ts";
import type { Question } from "./interview.ts";
import { type Check, input, pick } from "./prompts.ts";
import { addressOf } from "./run-state.ts";

const TITLE = "Add a connection";

const KINDS = [
  { label: "salt-api", detail: "The master's REST API, with a user and a password.", via: "api" },
  { label: "ssh", detail: "Salt's commands on the master, through your own ssh config and agent.", via: "ssh" },
  { label: "This machine", detail: "Salt's commands here: the editor runs on the master.", via: "local" },
] as const;

const SUDO = [
  { label: "With sudo", description: "it must not ask for a password", sudo: true },
  { label: "Without sudo", sudo: false },
];

/** Which master: one from `belay.yaml`, or a new one, which can be corrected for as long as the interview lasts. */
export class ConnectionQuestions {
  private isNew: boolean;
  private hasAny: boolean;
  private via: SaltConnection["via"] | undefined;
  private sudo = true;
  private readonly texts = { url: "https://", user: "", eauth: "pam", caFile: "", host: "", name: "" };
  private saved: { readonly name: string; readonly connection: string } | undefined;

  /** `chosen` is offered first. */
  constructor(
    private readonly folder: string,
    private chosen: string | undefined,
  ) {
    this.hasAny = this.existing().length > 0;
    this.isNew = !this.hasAny;
    if (this.isNew) this.texts.name = "prod";
  }

  get name(): string {
    return this.isNew ? this.texts.name : (this.chosen ?? "");
  }

  private readonly which: Question = {
    // Between Escape and the next try, the user may have written one.
    applies: () => (this.hasAny ||= this.existing().length > 0),
    summary: () => (this.isNew ? undefined : this.name),
    ask: async (frame) => {
      const items = [
        ...this.existing().map((each) => ({
          label: plain(each.name),
          description: plain(addressOf(each)),
          name: each.name,
        })),
        { label: `$(add) ${TITLE}…`, name: undefined },
      ];
      const active = this.isNew ? items.at(-1) : items.find(({ name }) => name !== undefined && name === this.chosen);
      this.chosen = (await pick(frame, { title: "Which master?", items, active })).name;
      this.isNew = this.chosen === undefined;
    },
  };

  private readonly kind: Question = {
    applies: () => this.isNew,
    ask: async (frame) => {
      const placeholder = "How does Belay reach your Salt master?";
      const active = KINDS.find(({ via }) => via === this.via);
      this.via = (await pick(frame, { title: TITLE, placeholder, items: KINDS, active })).via;
    },
  };

  private readonly url = this.text("url", "The URL of salt-api.", () => this.via === "api", checkUrl);
  private readonly user = this.text("user", "The user to log in as.", () => this.via === "api", required);
  private readonly eauth = this.text(
    "eauth",
    "Salt's external authentication module: pam, ldap, file, …",
    () => this.via === "api",
    required,
  );
  private readonly caFile = this.text(
    "caFile",
    "The file of the authority that signed its certificate. Leave it empty for a public one.",
    () => this.via === "api" && this.texts.url.startsWith("https:"),
    (path) => (path ? checkAuthority(toPath(dirname(settingsFileOf(this.folder).uri.fsPath)), path) : undefined),
  );
  private readonly host = this.text(
    "host",
    "The master, as you would give it to ssh.",
    () => this.via === "ssh",
    checkHost,
  );

  private readonly withSudo: Question = {
    applies: () => this.isNew && this.via !== "api",
    ask: async (frame) => {
      const active = SUDO.find(({ sudo }) => sudo === this.sudo);
      const placeholder = "How are Salt's commands run?";
      this.sudo = (await pick(frame, { title: TITLE, placeholder, items: SUDO, active })).sudo;
    },
  };

  private readonly naming: Question = {
    applies: () => this.isNew,
    summary: () => this.name,
    ask: async (frame) => {
      const taken = this.existing().map(({ name }) => name);
      const check: Check = (name) => {
        if (taken.includes(name)) return "There is a connection of that name already.";
        return /^[\w.-]+$/.test(name) ? undefined : "Use letters, digits, dots and dashes.";
      };
      const prompt = `A name for it. It is saved in ${SETTINGS_FILE}, without any password.`;
      this.texts.name = await input(frame, { title: TITLE, prompt, value: this.texts.name, check });
      await this.save();
    },
  };

  readonly questions = [
    this.which,
    this.kind,
    this.url,
    this.user,
    this.eauth,
    this.caFile,
    this.host,
    this.withSudo,
    this.naming,
  ];

  /** Brings `belay.yaml` up to date with the answers. */
  async save(): Promise<void> {
    const { name, saved } = this;
    const connection = this.newConnection();
    if (!this.isNew || (saved?.name === name && saved.connection === JSON.stringify(connection))) return;
    await saveConnection(this.folder, name, connection, saved?.name);
    this.saved = { name, connection: JSON.stringify(connection) };
  }

  /** The question to ask again when the master can't be used. */
  blame(error: UpgradeError): Question {
    if (!this.isNew) return this.which;
    if (this.via === "api") {
      if (error instanceof Denied) return this.user;
      return error.message.includes("caFile") ? this.caFile : this.url;
    }
    if (error instanceof Denied) return this.withSudo;
    return this.via === "ssh" ? this.host : this.kind;
  }

  login(): Question {
    return this.isNew ? this.user : this.which;
  }

  /** Those in `belay.yaml`, but for the one that is being added. */
  private existing(): NamedConnection[] {
    return listConnections({ folder: this.folder }).filter(({ name }) => name !== this.saved?.name);
  }

  private newConnection(): SaltConnection {
    const { via, sudo } = this;
    const { url, user, eauth, caFile, host } = this.texts;
    if (via === "api") return { via, url, user, eauth, ...(caFile && url.startsWith("https:") && { caFile }) };
    return via === "ssh" ? { via, host, sudo } : { via: "local", sudo };
  }

  private text(key: keyof typeof this.texts, prompt: string, applies: () => boolean, check: Check): Question {
    return {
      applies: () => this.isNew && applies(),
      ask: async (frame) => {
        this.texts[key] = await input(frame, { title: TITLE, prompt, value: this.texts[key], check });
      },
    };
  }
}

function checkUrl(url: string): string | undefined {
  const isUrl = new RegExp(schema.definitions.api.properties.url.pattern).test(url) && URL.canParse(url);
  return isUrl ? undefined : "Write it like https://salt.example.com:8000";
}

function checkHost(host: string): string | undefined {
  const isHost = new RegExp(schema.definitions.ssh.properties.host.pattern).test(host);
  return isHost ? undefined : "Write it like deploy@salt.example.com";
}

/** `folder` is that of `belay.yaml`. */
export function checkAuthority(folder: string, typed: string): string | undefined {
  const path = localPath(folder, typed);
  let text: string;
  try {
    // On its way to a whole path, typing passes folders, and may pass a pipe or a device.
    if (!statSync(path).isFile()) return `${path} is not a file.`;
    text = readFileSync(path, "latin1");
  } catch (error) {
    return `Can't read ${path}: ${causeOf(error)}.`;
  }
  try {
    return void new X509Certificate(text);
  } catch {
    return `${path} holds no certificate in PEM form, which starts with -----BEGIN CERTIFICATE-----.`;
  }
}
