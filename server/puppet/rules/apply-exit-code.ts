import type { SourceFile } from "../../base/text/source-file.ts";
import { UNKNOWN } from "../../base/text/unknown.ts";
import type { Problem } from "../../model/finding.ts";
import type { Command } from "../../syntax/commands/read.ts";
import { detailedInExec, detailedInScript } from "../fixes/detailed-exit-codes.ts";
import { declarationsOf } from "../run/agent.ts";
import { PUPPET, type RunRule } from "../run/rule.ts";

const REPORTS_FAILURES = /^(--detailed.*|--test|-[a-z]*t[a-z]*|--help|-h|--version)$/;
/** Code after `-e` that declares no resource, so none can fail. */
const ONLY_A_MESSAGE = /^\s*(notice|info|warning|err|fail)\s*\(("[^"]*"|'[^']*'|[^()"'])*\)\s*$/;
/** Puppet has hundreds of settings, each an option. Any that is not one of these is taken to have a value. */
const SWITCHES =
  /^(-[a-dfv]+|--no-.*|--.*=.*|--(debug|verbose|noop|trace|show_diff|summarize|graph|evaltrace|report))$/;

export const applyExitCode: RunRule = {
  id: "puppet/apply-exit-code",
  severity: "warning",
  summary: "Something trusts the exit status of `puppet apply`, which is 0 even when resources fail.",
  explanation: `
    Plain \`puppet apply\` fails only if the catalog doesn't compile. With \`--detailed-exitcodes\` it exits with 0 for
    no change, 2 for changes, and 4 or 6 for failures.

    Belay looks at \`exec\` resources and \`.sh\` files. It is quiet where nothing uses the status, with \`--test\`,
    and where options come from a variable that it can't read.

    The fix adds the flag and accepts 2 as success: with \`returns => [0, 2]\` where the command stands alone in an
    \`exec\`, and otherwise with \`|| test $? -eq 2\`.`,
  fixable: true,
  bad: {
    "manifests/site.pp": `
      exec { '/usr/bin/puppet apply /srv/bootstrap.pp':
        creates => '/var/lib/bootstrapped',
      }`,
  },
  good: {
    "manifests/site.pp": `
      exec { '/usr/bin/puppet apply --detailed-exitcodes /srv/bootstrap.pp':
        creates => '/var/lib/bootstrapped',
        returns => [0, 2],
      }`,
  },

  clue: PUPPET,
  concerns: ({ commands }) =>
    commands.some(
      ({ command: { program, words } }) =>
        /^(puppet|\uFDD0)$/.test(program) &&
        words.some((word) => word === "apply" || (program === "puppet" && word === UNKNOWN)),
    ),

  *check(run) {
    for (const { resource, commands } of run.steps) {
      // A module's .sh file is checked by itself.
      const blind = commands.filter(({ command }) => hidesFailures(command) && !command.script?.path.endsWith(".sh"));
      const [first] = blind;
      if (!first || resource.type !== "exec") continue;
      const isInCommand = blind.every(({ attribute }) => attribute === "command");
      yield {
        at: resource.spanOf(first.attribute),
        message: `${resource.label} succeeds even when resources fail, since "puppet apply" then still exits with 0. Add --detailed-exitcodes and "returns => [0, 2]".`,
        related: declarationsOf(resource),
        fixes: isInCommand
          ? detailedInExec(
              run,
              resource,
              blind.map(({ command }) => command),
            )
          : [{ reason: 'It runs in "onlyif", "unless" or "refresh", where "returns" doesn\'t count.' }],
      };
    }
  },
};

export function problemsInScript(file: SourceFile, commands: readonly Command[]): Problem[] {
  return commands.filter(hidesFailures).map((command) => ({
    at: { path: file.path, ...command.range },
    message: `The script goes by the exit status of "puppet apply", which is 0 even when resources fail. Add --detailed-exitcodes, and take both 0 and 2 for success.`,
    fixes: detailedInScript(file, command),
  }));
}

function hidesFailures({ program, words, statusUsed }: Command): boolean {
  if (program !== "puppet" || words[1] !== "apply" || !statusUsed) return false;
  const args = words.slice(2);
  if (args.some((arg) => ONLY_A_MESSAGE.test(arg))) return false;
  const isValue = (index: number): boolean =>
    /^-(?!e$|-execute$)/.test(args[index - 1] ?? "") && !SWITCHES.test(args[index - 1] ?? "");
  const operands = args.filter((arg, index) => !arg.startsWith("-") && !isValue(index));
  // One operand is the manifest. An unknown one beside it may be the very flag.
  const mayHaveFlag = operands.length > 1 && operands.includes(UNKNOWN);
  return !mayHaveFlag && !args.some((arg) => REPORTS_FAILURES.test(arg));
}
