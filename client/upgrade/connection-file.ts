import { Range, Uri, WorkspaceEdit, workspace } from "vscode";
import { isMap, parseDocument } from "yaml";
import { Workspace } from "../../server/base/workspace/workspace.ts";
import { SETTINGS_FILE, settingsFor } from "../../server/config/settings/settings.ts";
import { diskFiles, toPath } from "../../server/disk/files.ts";
import type { Connection } from "../../upgrade/model/connection.ts";

/** The `belay.yaml` that holds for a folder, or the place for a new one. */
export function settingsFileOf(folder: string): { readonly uri: Uri; readonly exists: boolean } {
  const found = settingsFor(new Workspace(diskFiles, { folders: [] }), toPath(folder)).path;
  const top = workspace.getWorkspaceFolder(Uri.file(folder))?.uri ?? Uri.file(folder);
  return { uri: found ? Uri.file(found) : Uri.joinPath(top, SETTINGS_FILE), exists: Boolean(found) };
}

/**
 * Goes through the editor's own copy of the file, so that unsaved changes and the undo history are kept.
 * `formerName` is the one that it was saved under a moment ago.
 */
export async function saveConnection(
  folder: string,
  name: string,
  connection: Connection,
  formerName = name,
): Promise<void> {
  const { uri, exists } = settingsFileOf(folder);
  if (!exists) await workspace.fs.writeFile(uri, new Uint8Array());

  const document = await workspace.openTextDocument(uri);
  const settings = parseDocument(document.getText());
  if (settings.errors.length > 0) throw new Error(`${uri.fsPath} has unsaved changes that are not valid YAML.`);
  if (!isMap(settings.get("connections"))) settings.set("connections", settings.createNode({}));
  if (formerName !== name) settings.deleteIn(["connections", formerName]);
  settings.setIn(["connections", name], connection);

  const edit = new WorkspaceEdit();
  const text = settings.toString({ lineWidth: 0, flowCollectionPadding: false });
  edit.replace(uri, new Range(0, 0, document.lineCount, 0), text);
  if (!(await workspace.applyEdit(edit)) || !(await document.save())) throw new Error(`${uri.fsPath} can't be saved.`);
}
