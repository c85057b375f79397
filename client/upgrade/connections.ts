import { Range, Uri, WorkspaceEdit, window, workspace } from "vscode";
import { isMap, parseDocument } from "yaml";
import schema from "../../schemas/connections.schema.json" with { type: "json" };
import { Workspace } from "../../server/base/workspace/workspace.ts";
import { SETTINGS_FILE, settingsFor } from "../../server/config/settings/settings.ts";
import { diskFiles, toPath } from "../../server/disk/files.ts";
import { listConnections } from "../../upgrade/index.ts";
import type { Connection } from "../../upgrade/model/connection.ts";
import { answer, plain, required } from "../messages.ts";
import { addressOf } from "./run-state.ts";
import { forgetPassword, type Place } from "./surroundings.ts";

const TITLE = "Add a connection";

const KINDS = [
  { label: "salt-api", detail: "The master's REST API, with a user and a password.", ask: askApi },
  { label: "ssh", detail: "Salt's commands on the master, through your own ssh config and agent.", ask: askSsh },
  { label: "This machine", detail: "Salt's commands here: the editor runs on the master.", ask: askLocal },
];

/** The name of a connection in `belay.yaml`. With none there, it walks the user through adding one. */
export async function chooseConnection({ folder }: Place): Promise<string> {
  const connections = listConnections({ folder });
  const items = connections.map((each) => ({ label: plain(each.name), description: plain(addressOf(each)), each }));
  const add = { label: `$(add) ${TITLE}…`, each: undefined };
  const options = { title: "Which master?", ignoreFocusOut: true };
  const { each } = items.length > 0 ? await answer(window.showQuickPick([...items, add], options)) : add;
  return each?.name ?? addConnection(folder, new Set(connections.map(({ name }) => name)));
}

export async function forgetChosenPassword({ context, folder }: Place): Promise<void> {
  const items = listConnections({ folder })
    .filter((connection) => connection.via === "api")
    .map((login) => ({ label: plain(login.name), description: plain(addressOf(login)), login }));
  if (items.length === 0) throw new Error("No connection here uses a password.");
  const { login } = await answer(window.showQuickPick(items, { title: "Forget the password of" }));
  await forgetPassword(context.secrets, login);
}

async function addConnection(folder: string, taken: ReadonlySet<string>): Promise<string> {
  const options = { title: TITLE, placeHolder: "How does Belay reach your Salt master?", ignoreFocusOut: true };
  const connection = await (await answer(window.showQuickPick(KINDS, options))).ask();
  const name = await ask(
    `A name for it. It is saved in ${SETTINGS_FILE}, without any password.`,
    taken.size ? "" : "prod",
    (text) => {
      if (taken.has(text)) return "There is a connection of that name already.";
      return /^[\w.-]+$/.test(text) ? undefined : "Use letters, digits, dots and dashes.";
    },
  );
  await save(folder, name, connection);
  return name;
}

async function askApi(): Promise<Connection> {
  const { pattern } = schema.definitions.api.properties.url;
  const url = await ask("The URL of salt-api.", "https://", matching(pattern, "https://salt.example.com:8000"));
  const user = await ask("The user to log in as.", "", required);
  const eauth = await ask("Salt's external authentication module: pam, ldap, file, …", "pam", required);
  const caPrompt = "The file of the authority that signed its certificate. Leave it empty for a public one.";
  const caFile = url.startsWith("https:") ? await ask(caPrompt, "", () => undefined) : "";
  return { via: "api", url, user, eauth, ...(caFile && { caFile }) };
}

async function askSsh(): Promise<Connection> {
  const { pattern } = schema.definitions.ssh.properties.host;
  const host = await ask("The master, as you would give it to ssh.", "", matching(pattern, "deploy@salt.example.com"));
  return { via: "ssh", host, sudo: await askSudo() };
}

async function askLocal(): Promise<Connection> {
  return { via: "local", sudo: await askSudo() };
}

async function askSudo(): Promise<boolean> {
  const items = [
    { label: "With sudo", description: "it must not ask for a password", sudo: true },
    { label: "Without sudo", sudo: false },
  ];
  const options = { title: TITLE, placeHolder: "How are Salt's commands run?", ignoreFocusOut: true };
  return (await answer(window.showQuickPick(items, options))).sudo;
}

type Check = (text: string) => string | undefined;

function matching(pattern: string, example: string): Check {
  return (text) => (new RegExp(pattern).test(text) ? undefined : `Write it like ${example}`);
}

async function ask(prompt: string, value: string, check: Check): Promise<string> {
  const validateInput: Check = (text) => check(text.trim());
  return (
    await answer(window.showInputBox({ title: TITLE, prompt, value, validateInput, ignoreFocusOut: true }))
  ).trim();
}

/** Goes through the editor's own copy of the file, so that unsaved changes and the undo history are kept. */
async function save(folder: string, name: string, connection: Connection): Promise<void> {
  const found = settingsFor(new Workspace(diskFiles, { folders: [] }), toPath(folder)).path;
  const top = workspace.getWorkspaceFolder(Uri.file(folder))?.uri ?? Uri.file(folder);
  const uri = found ? Uri.file(found) : Uri.joinPath(top, SETTINGS_FILE);
  if (!found) await workspace.fs.writeFile(uri, new Uint8Array());

  const document = await workspace.openTextDocument(uri);
  const settings = parseDocument(document.getText());
  if (settings.errors.length > 0) throw new Error(`${uri.fsPath} has unsaved changes that are not valid YAML.`);
  if (!isMap(settings.get("connections"))) settings.set("connections", settings.createNode({}));
  settings.setIn(["connections", name], connection);

  const edit = new WorkspaceEdit();
  const text = settings.toString({ lineWidth: 0, flowCollectionPadding: false });
  edit.replace(uri, new Range(0, 0, document.lineCount, 0), text);
  if (!(await workspace.applyEdit(edit)) || !(await document.save())) throw new Error(`${uri.fsPath} can't be saved.`);
}
