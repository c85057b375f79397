import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { causeOf } from "../../server/disk/files.ts";
import { SECOND } from "../base/clock.ts";
import type { RunCommand } from "../model/run.ts";
import { childEnvironment, lastLine } from "./process.ts";

const KEPT_CHARACTERS = 4000;
/** How long its last output is waited for. Something that it left running may hold the pipes open. */
const LAST_WORDS = SECOND / 5;

/** In a process group of its own, so that Ctrl-C doesn't cut short a host's way back into service. */
export const runInShell: RunCommand = (command, { variables, folder, seconds }) =>
  new Promise((resolve) => {
    if (folder !== undefined && !existsSync(folder)) return resolve(`could not start: its folder ${folder} is gone.`);
    const isPosix = process.platform !== "win32";
    const env = { ...childEnvironment(), ...variables };
    const child = spawn(command, {
      shell: true,
      cwd: folder,
      env,
      detached: isPosix,
      stdio: ["ignore", "pipe", "pipe"],
      windowsHide: true,
    });
    const said = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const)
      child[name].setEncoding("utf8").on("data", (text: string) => {
        said[name] = (said[name] + text).slice(-KEPT_CHARACTERS);
      });
    const end = (failure?: string): void => {
      clearTimeout(limit);
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      const words = (lastLine(said.stderr) || lastLine(said.stdout)).replace(/[^.]$/, "$&.");
      resolve(failure && `${failure} ${words}`.trim());
    };
    const limit = setTimeout(
      () => {
        try {
          if (child.pid) process.kill(isPosix ? -child.pid : child.pid, "SIGKILL");
        } catch {
          // It has just ended by itself.
        }
        end(`took over ${seconds} s.`);
      },
      Math.min(seconds * SECOND, 2 ** 31 - 1),
    );
    child.on("error", (error) => end(`could not start: ${causeOf(error)}.`));
    child.on("exit", (status, signal) => {
      if (status === 0) return end();
      setTimeout(end, LAST_WORDS, signal ? `was ended by ${signal}.` : `ended with status ${status}.`);
    });
  });
