/** A Windows installer, as belay.yaml lists it. */
export interface Installer {
  /** `salt` if left out. */
  readonly agent?: string;
  readonly version: string;
  /** An `https://`, `http://` or `salt://` address of an .exe or an .msi. */
  readonly source: string;
  readonly sha256: string;
  /** `amd64` if left out. */
  readonly arch?: "amd64" | "x86";
}
