import { setImmediate as nextTurn } from "node:timers/promises";
import { type Connection, DidChangeWatchedFilesNotification, type FileSystemWatcher } from "vscode-languageserver";
import { URI } from "vscode-uri";
import { ancestorsOf, basename, join, parentOf, pathBelow } from "../../base/workspace/paths.ts";
import { SETTINGS_FILE, settingsFor } from "../../config/settings/settings.ts";
import { diskFiles } from "../../disk/files.ts";
import { rootsOf } from "../../salt/tree/layout.ts";
import type { Session } from "../session/session.ts";

/** All in `.git` but the two files that say what is checked. */
const GITS_OWN = /\/\.git\/(?!(index|info\/exclude)$)/;
const NOT_SEARCHED = /^(\.|node_modules$)/;

/** Has the editor watch all that findings rest on. By itself it would watch only its folders, and follow no link. */
export class Watcher {
  /** Each link that has been seen, with the path that it leads to. One that now leads nowhere may soon do so again. */
  private readonly links = new Map<string, string>();
  private readonly searched = new Set<string>();
  private readonly watched = new Set<string>();
  private isStarted = false;

  constructor(
    private readonly connection: Connection,
    private readonly session: Session,
  ) {}

  start(): void {
    this.isStarted = true;
    // A state can import or deliver a file of any name, and a removed folder is reported without its files.
    this.register({ globPattern: "**/*" });
    this.session.onChange((typedIn) => typedIn === undefined && this.extend());
  }

  /** Takes the paths that the editor saw change. */
  report(changed: readonly string[]): void {
    const paths = changed.filter((path) => !GITS_OWN.test(path));
    const throughLinks = paths.flatMap((path) =>
      [...this.links].flatMap(([link, target]) => {
        const below = pathBelow(target, path);
        return below ? join(link, below) : pathBelow(path, target) === undefined ? [] : link;
      }),
    );
    this.session.moved([...paths, ...throughLinks]);
    if (this.isStarted) void this.searchAgain(paths);
  }

  /** Takes in the settings above the folders and open files, what those name, and the rest of a tree that is opened in part. */
  private extend(): void {
    const { workspace, documents } = this.session;
    const { folders } = workspace.options;
    const open = documents.paths.filter((path) => documents.get(path)?.uri.startsWith("file:"));
    for (const path of [...folders, ...open]) {
      for (const above of ancestorsOf(path)) this.watch(join(above, SETTINGS_FILE), false);
      const { path: file, gates, roots, pillarRoots } = settingsFor(workspace, path);
      const link = file && workspace.list(parentOf(file) ?? file).get(SETTINGS_FILE)?.linksTo;
      if (link) this.noteLink(file, link, false);
      for (const each of gates) this.watch(each, false);
      const found = path.endsWith(".sls") && this.isInFolders(path) ? rootsOf(workspace, path) : [];
      for (const root of [...roots, ...pillarRoots, ...found]) this.watch(root, true);
    }
    for (const folder of folders) void this.search(folder);
  }

  /** Looks for links below a folder, one listing a turn, so that no request waits for it. */
  private async search(folder: string): Promise<void> {
    if (this.searched.has(folder)) return;
    this.searched.add(folder);
    await nextTurn();
    for (const { name, isFolder, linksTo } of diskFiles.list(folder)) {
      if (linksTo) this.noteLink(join(folder, name), linksTo, isFolder);
      else if (isFolder && !NOT_SEARCHED.test(name)) await this.search(join(folder, name));
    }
  }

  private async searchAgain(paths: readonly string[]): Promise<void> {
    for (const folder of new Set(paths.flatMap((path) => parentOf(path) ?? [])))
      if (this.searched.delete(folder)) await this.search(folder);
  }

  private noteLink(link: string, target: string, isFolder: boolean): void {
    // The analysis follows no link back up either.
    if (pathBelow(target, link) !== undefined) return;
    this.links.set(link, target);
    this.watch(target, isFolder);
  }

  private watch(path: string, isFolder: boolean): void {
    if (this.watched.has(path) || this.isInFolders(path)) return;
    this.watched.add(path);
    const [base, pattern] = isFolder
      ? [path, "**/*"]
      : [parentOf(path) ?? path, basename(path).replace(/[*[\]{}]/g, "?")];
    const isRelative = this.session.client.workspace?.didChangeWatchedFiles?.relativePatternSupport;
    this.register({ globPattern: isRelative ? { baseUri: URI.file(base).toString(), pattern } : join(base, pattern) });
    if (isFolder) void this.search(path);
  }

  private isInFolders(path: string): boolean {
    return this.session.workspace.options.folders.some((folder) => pathBelow(folder, path) !== undefined);
  }

  private register(watcher: FileSystemWatcher): void {
    this.connection.client
      .register(DidChangeWatchedFilesNotification.type, { watchers: [watcher] })
      .catch((error: Error) =>
        this.connection.console.warn(`The editor does not watch files for Belay: ${error.message}`),
      );
  }
}
