import { readdirSync, readFileSync } from "node:fs";
import { Command } from "commander";
import { expect, test } from "vitest";
import { addUpgradeCommands } from "../../../cli/upgrade/command.ts";
import { inEditorWords, optionNamedIn, withWordedErrors } from "../../../client/upgrade/wording.ts";
import { noMatch, refuseMistypedGlob } from "../../../upgrade/salt/targets.ts";
import { CHECKOUT } from "../../cli/belay.ts";

test.each([
  [
    "It runs 3008.4, which is newer: pass --allow-downgrade to go back.",
    'It runs 3008.4, which is newer: turn on "Allow downgrade" under Options to go back.',
  ],
  ["Add it, or pass --no-rollback.", 'Add it, or turn off "Rollback" under Options.'],
  ["Pass --deadline.", 'Set "Deadline" under Options.'],
  ["With --no-rollback, it stays.", 'With "Rollback: off", it stays.'],
  ['--canary-target "db*" matches none.', '"Canary target" "db*" matches none.'],
  ["Stopped on request. To go on: belay upgrade --resume 20261225-101140-2514e4", "Stopped on request."],
  ['Read its log. "belay upgrade --resume 20261225-101140-2514e4" looks again.', "Read its log. Resume looks again."],
  [
    "The --verify command ended with status 1. rpm --verify failed, so run dpkg --configure -a with --force-all.",
    'The "Verify" command ended with status 1. rpm --verify failed, so run dpkg --configure -a with --force-all.',
  ],
])("%s", (sentence, worded) => {
  expect(inEditorWords(sentence)).toBe(worded);
});

test.each([
  ["db1.example.com,web2", "list"],
  ["G@os:Debian and it's. web*", "compound"],
  ["os:Debian", "grain"],
])("the hint for the glob %s names the type to pick", async (target, type) => {
  const mistype = () => {
    refuseMistypedGlob({ target }, "target");
    throw noMatch({ target });
  };
  await expect(withWordedErrors(mistype)).rejects.toThrow(new RegExp(`, pick the target type "${type}"\\.$`));
});

test("an error leads to the option that it names", () => {
  expect(optionNamedIn("--batch must be at least 1.").key).toBe("batch");
  expect(optionNamedIn("gpg --batch failed.")).toBeUndefined();
});

/** The editor neither ejects states nor reads a report file, and asks itself before it starts. */
const TERMINAL_ONLY = /^upgrade\/eject\/|pass --report or --hosts/;

test("no sentence of the upgrader or of a host script names a flag in the editor", () => {
  const program = new Command();
  addUpgradeCommands(program);
  const flags = program.commands.flatMap(({ options }) => options.map(({ long }) => long));
  const namesFlag = (text) => new RegExp(`(?<![\\w-])(${flags.join("|")})(?![\\w=-])`).test(text);
  const sentences = ["upgrade", "client/upgrade"]
    .flatMap((top) => readdirSync(`${CHECKOUT}/${top}`, { recursive: true }).map((name) => `${top}/${name}`))
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => /\.(ts|sh|ps1|py)$/.test(path) && !TERMINAL_ONLY.test(path) && !path.endsWith("/wording.ts"))
    .flatMap((path) => readFileSync(`${CHECKOUT}/${path}`, "utf8").split("\n"))
    .filter((line) => !/^\s*(\/\/|\/?\*|#)|Write-Log|^\s*log /.test(line) && !TERMINAL_ONLY.test(line))
    .flatMap((line) => [...line.replace(/\$\{[\w.]+\}/g, "x").matchAll(/`(.*)`|"([^"]*)"/g)])
    .map(([, template, quoted]) => template ?? quoted)
    // A sentence, and not a command.
    .filter((text) => namesFlag(text) && /\.( |$)/.test(text));
  expect(sentences.length).toBeGreaterThan(15);
  expect(sentences.map(inEditorWords).filter(namesFlag)).toEqual([]);
});
