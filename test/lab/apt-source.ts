import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { run } from "../support/cache.ts";

const sha256 = (bytes: Buffer | string) => createHash("sha256").update(bytes).digest("hex");

const descriptions = new Map<string, string>();

/** What a package index says of a .deb. */
function describe(deb: string) {
  let description = descriptions.get(deb);
  if (description === undefined) {
    const bytes = readFileSync(deb);
    const control = run("dpkg-deb", ["--field", deb]);
    description = `${control}Filename: ./${basename(deb)}\nSize: ${bytes.length}\nSHA256: ${sha256(bytes)}\n`;
    descriptions.set(deb, description);
  }
  return description;
}

/** The only package source of one host, served over HTTP. The host sees a change after its next `apt-get update`. */
export class AptSource {
  /** By file name, which holds the package and its version. */
  private readonly debs = new Map<string, string>();
  private changed = 0;

  constructor(private readonly folder: string) {}

  /** Offers these .debs, in place of any with the same file name. */
  publish(debs: string[]) {
    // A host may be fetching from the folder, so it is written only for a change.
    if (this.changed > 0 && debs.every((deb) => this.debs.get(basename(deb)) === deb)) return;
    for (const deb of debs) this.debs.set(basename(deb), deb);
    this.write();
  }

  /** Stops offering every package of this version. */
  withdraw(version: string) {
    for (const name of this.debs.keys()) if (name.split("_")[1] === version) this.debs.delete(name);
    this.write();
  }

  private write() {
    rmSync(this.folder, { recursive: true, force: true });
    mkdirSync(this.folder, { recursive: true });
    for (const [name, deb] of this.debs) symlinkSync(deb, join(this.folder, name));
    const packages = [...this.debs.values()].map(describe).join("\n");
    const checksum = `${sha256(packages)} ${Buffer.byteLength(packages)} Packages`;
    const release = `Origin: lab\nDate: ${new Date().toUTCString()}\nSHA256:\n ${checksum}\n`;
    // HTTP tells time in whole seconds, and apt would miss a second change within one.
    this.changed = Math.max(this.changed + 1, Math.floor(Date.now() / 1000));
    for (const [name, text] of Object.entries({ Packages: packages, Release: release })) {
      writeFileSync(join(this.folder, name), text);
      utimesSync(join(this.folder, name), this.changed, this.changed);
    }
  }
}
