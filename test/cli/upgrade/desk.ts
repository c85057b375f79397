import { type ChildProcess, execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test as plainTest } from "vitest";
import { PASSWORD, type StandInHost, standInApi } from "./stand-in.ts";

/** An operator's folder, with a state folder of its own. */
class Desk {
  readonly folder = mkdtempSync(join(tmpdir(), "belay-desk-"));
  readonly runs = join(this.folder, "belay/runs");
  private readonly servers: { close(): void }[] = [];

  /** Makes this the connection named `prod`. */
  connect(prod: object) {
    writeFileSync(join(this.folder, "belay.yaml"), JSON.stringify({ connections: { prod } }));
  }

  async serve(hosts: Iterable<[string, StandInHost]>, redirectTo?: string) {
    const api = await standInApi(new Map(hosts), redirectTo);
    this.servers.push(api);
    this.connect({ via: "api", url: api.url, user: "deploy" });
    return api;
  }

  keepJournal(run: string, text: string) {
    mkdirSync(this.runs, { recursive: true });
    writeFileSync(join(this.runs, `${run}.jsonl`), text);
  }

  journals() {
    return readdirSync(this.runs).map((name) => readFileSync(join(this.runs, name), "utf8"));
  }

  /** Nothing is on its PATH, so it can start neither Salt nor ssh. */
  belay(words: string[], password = PASSWORD, onStart = (_child: ChildProcess) => {}) {
    const env = { XDG_STATE_HOME: this.folder, BELAY_PASSWORD: password, PATH: this.folder };
    return new Promise<{ status: number | null; stdout: string; stderr: string }>((done) => {
      const command = [resolve("dist/belay.js"), ...words];
      const child = execFile(process.execPath, command, { cwd: this.folder, env }, (_, stdout, stderr) =>
        done({ status: child.exitCode, stdout, stderr }),
      );
      onStart(child);
    });
  }

  clear() {
    for (const server of this.servers) server.close();
    rmSync(this.folder, { recursive: true });
  }
}

export const test = plainTest.extend<{ desk: Desk }>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  async desk({}, use) {
    const desk = new Desk();
    await use(desk);
    desk.clear();
  },
});
