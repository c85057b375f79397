import {
  Disposable,
  EventEmitter,
  type FileChangeEvent,
  FileChangeType,
  type FileStat,
  FileSystemError,
  type FileSystemProvider,
  FileType,
  type Uri,
} from "vscode";

/** Read-only files whose text is made on demand. Unlike a content provider's, their tabs outlive a reload. */
export class LiveFiles implements FileSystemProvider {
  private readonly changes = new EventEmitter<FileChangeEvent[]>();
  readonly onDidChangeFile = this.changes.event;
  private mtime = Date.now();

  constructor(private readonly textOf: (uri: Uri) => Promise<string>) {}

  changed(uri: Uri): void {
    // The editor reads a file again only if it is newer.
    this.mtime = Math.max(Date.now(), this.mtime + 1);
    this.changes.fire([{ type: FileChangeType.Changed, uri }]);
  }

  async stat(uri: Uri): Promise<FileStat> {
    const { length: size } = await this.readFile(uri);
    return { type: FileType.File, ctime: 0, mtime: this.mtime, size };
  }

  async readFile(uri: Uri): Promise<Uint8Array> {
    return Buffer.from(await this.textOf(uri));
  }

  readonly watch = (): Disposable => Disposable.from();
  readonly readDirectory = (): [] => [];
  readonly createDirectory = refuse;
  readonly writeFile = refuse;
  readonly delete = refuse;
  readonly rename = refuse;
}

function refuse(uri: Uri): never {
  throw FileSystemError.NoPermissions(uri);
}
