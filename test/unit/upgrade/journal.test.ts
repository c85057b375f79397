import { fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { RunStore } from "../../../upgrade/journal/store.ts";

const RUN = "20260101-000000-abcdef";
const DEAD = spawnSync("true").pid;

/** A folder for runs, and a program that has `store` and `RUN`, for what takes a process of its own. */
function withStore(code: string) {
  const top = mkdtempSync(join(tmpdir(), "belay-journal-"));
  onTestFinished(() => rmSync(top, { recursive: true }));
  const [folder, program] = [join(top, "runs"), join(top, "program.cjs")];
  const contents = `import { RunStore } from "./upgrade/journal/store.ts";
    const [store, RUN] = [new RunStore(${JSON.stringify(folder)}), "${RUN}"]; ${code}`;
  buildSync({ stdin: { contents, resolveDir: resolve(".") }, bundle: true, platform: "node", outfile: program });
  return { folder, program, store: new RunStore(folder) };
}

test("of several that resume a run at once, one gets it, also from a process that died", async () => {
  const { folder, program, store } = withStore(`
    process.on("message", (at) => {
      while (Date.now() < at);
      try { store.reopen(RUN); process.send("won"); } catch (error) { process.send(error.message); }
    });
    process.send("ready");`);
  store.create({ run: RUN, hosts: [] }, 0).close();
  const rivals = Array.from({ length: 4 }, () => fork(program));
  onTestFinished(() => void rivals.map((rival) => rival.kill()));
  const answers = () => Promise.all(rivals.map(async (rival) => (await once(rival, "message"))[0]));
  await answers();
  for (let round = 0; round < 60; round++) {
    writeFileSync(join(folder, `${RUN}.lock`), String(DEAD));
    if (round % 2) writeFileSync(join(folder, `${RUN}.lock.removal`), String(DEAD));
    const at = Date.now() + 10;
    for (const rival of rivals) rival.send(at);
    const refusal = expect.stringContaining("is still going");
    expect((await answers()).sort()).toEqual([refusal, refusal, refusal, "won"]);
  }
});

const limited = (program) =>
  spawnSync("bash", ["-c", 'ulimit -Sf 4; exec "$@"', "-", process.execPath, program], { encoding: "utf8" });

test("a plan that doesn't fit on the disk leaves no run behind", () => {
  const { folder, program } = withStore(`store.create({ run: RUN, hosts: [], notes: ["x".repeat(9000)] }, 0);`);
  expect(limited(program).stderr).toContain("file too large");
  expect(readdirSync(folder)).toEqual([]);
});

test("an entry that was cut short is an error, and takes nothing from the next", () => {
  const { program, store } = withStore(`
    const journal = store.create({ run: RUN, hosts: [], waves: [], request: {} }, 0);
    try { journal.append({ type: "halted", reason: "x".repeat(9000) }); } catch (error) { console.log(error.message); }
    require("node:child_process").execFileSync("prlimit", ["--pid", String(process.pid), "--fsize=99999:"]);
    journal.append({ type: "halted", reason: "There is room again." });`);
  expect(limited(program).stdout).toContain("file too large");
  expect(store.read(RUN).state.halted).toBe("There is room again.");
});
