import { spawn } from "node:child_process";
import { statSync } from "node:fs";
import { hostname, uptime, userInfo } from "node:os";
import { createInterface } from "node:readline";
import { causeOf } from "../../server/disk/files.ts";
import { SECOND } from "../base/clock.ts";
import { UpgradeError } from "../model/error.ts";

export interface Finished {
  /** Null if a signal ended it. */
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export interface ProcessOptions {
  readonly input?: string;
  readonly signal?: AbortSignal;
  /** Takes stdout line by line, instead of keeping it. */
  readonly onLine?: (line: string) => void;
}

/**
 * No program that Belay starts gets the password. Nor does it get the variable that desktop VS Code sets for its
 * extensions, under which an Electron app that `ssh` opens for a login would start as plain Node.
 */
export function childEnvironment(): NodeJS.ProcessEnv {
  const { BELAY_PASSWORD: _, ELECTRON_RUN_AS_NODE: __, ...others } = process.env;
  return others;
}

/** Runs a program without a shell. The signal ends it. */
export function runProcess([program = "", ...words]: readonly string[], options: ProcessOptions): Promise<Finished> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, words, { env: childEnvironment(), signal: options.signal, windowsHide: true });
    let stdout = "";
    let stderr = "";
    if (options.onLine) createInterface({ input: child.stdout }).on("line", options.onLine);
    else child.stdout.setEncoding("utf8").on("data", (text: string) => (stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr += text));
    // A program that ends without reading its input says why on stderr.
    child.stdin.on("error", () => {}).end(options.input);
    child.on("close", (status) => resolve({ status, stdout, stderr }));
    child.on("error", (error: NodeJS.ErrnoException) => {
      if (error.name === "AbortError") {
        for (const stream of [child.stdout, child.stderr]) stream.destroy();
        resolve({ status: null, stdout, stderr });
      } else if (error.code === "ENOENT") {
        reject(new UpgradeError(notOnPath(program)));
      } else reject(new UpgradeError(`Can't run ${program}: ${causeOf(error)}.`));
    });
  });
}

/** An editor that was started from a dock may have a shorter PATH than the user's terminal. */
export function notOnPath(program: string): string {
  return `There is no "${program}" on the PATH (${process.env.PATH}). Install it, start Belay or your editor from a shell that has it, or use another connection.`;
}

/** Who is at this machine, also under sudo. */
export function operatorName(): string {
  const own = (): string => {
    try {
      return userInfo().username;
    } catch {
      // A container may run under a number that has no account.
      return `user ${process.getuid?.()}`;
    }
  };
  return `${process.env.SUDO_USER || own()}@${hostname()}`;
}

export function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A process id in an older file may be another process's by now. */
export function isFromThisBoot(path: string): boolean {
  return statSync(path).mtimeMs > Date.now() - uptime() * SECOND;
}

export function lastLine(text: string): string {
  return text.trim().split(/\r?\n/).at(-1)?.slice(0, 300) ?? "";
}
