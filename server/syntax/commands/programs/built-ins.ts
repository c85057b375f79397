import type { Call, Programs } from "../shell/call.ts";
import { setArguments, setExported } from "../shell/shell.ts";
import { cmdletArguments, unixArguments } from "../words/options.ts";
import { detailOf, FIELD } from "../words/values.ts";

function set({ args, shell }: Call): void {
  for (const [index, arg] of args.entries()) {
    const long = /^[-+]\w*o$/.test(arg) ? args[index + 1] : undefined;
    if (/^[-+][a-zA-Z]*e/.test(arg) || long === "errexit") shell.exitsOnError = arg.startsWith("-");
    if (long === "pipefail") shell.pipeFails = arg.startsWith("-");
    if (arg === "--") setArguments(shell, args.slice(index + 1));
  }
}

function source(call: Call): unknown {
  const folder = /^(.*)\/bin\/activate$/.exec(call.args[0] ?? "")?.[1];
  if (folder !== undefined) setExported(call.shell, "VIRTUAL_ENV", folder);
  return call.runScript(call.args, "sh", call.frame, true);
}

function evaluate(call: Call): unknown {
  const text = call.args.length > 0 ? call.args.filter((arg) => !/^-command$/i.test(arg)).join(" ") : call.frame.input;
  if (text === undefined) return undefined;
  return detailOf("download", text) ? call.runText(text, call.shell.dialect) : call.evaluate(text);
}

/** What changes the state of the shell itself. */
export const BUILT_INS: Programs = {
  "sh:set": set,
  "sh:source sh:.": source,
  "eval invoke-expression iex": evaluate,
  "cd chdir pushd set-location push-location": (call) => {
    const folder = call.args.findLast((arg) => !/^(-|\/d$)/i.test(arg));
    call.shell.directory = folder && call.path(folder);
  },
  "sh:export": ({ args, shell }) => {
    for (const name of args) shell.exported.add(name);
  },
  "sh:shift": ({ shell }) => setArguments(shell, shell.variables.get("@")?.split(FIELD).slice(1) ?? []),
  "sh:read sh:unset": ({ args, shell }) => {
    for (const name of args) shell.variables.delete(name);
  },
  "sh:trap": (call) => {
    const [text = "", ...signals] = call.args;
    if (signals.some((signal) => /^(exit|0)$/i.test(signal))) call.shell.traps.push(() => call.evaluate(text));
  },
  "sh:command": (call) => {
    const args = unixArguments(call.args, "", "wrapper");
    return args.has("-v -V") ? args.operands[0] : call.run(args.operands);
  },
  "cmd:call": (call) => call.run(call.args),
  "exit return goto": ({ frame, shell }) => {
    shell.mayHaveExited ||= frame.conditional && !frame.inLoop;
  },
  "foreach-object powershell:% powershell:foreach": (call) => {
    const args = cmdletArguments(call.args, "process");
    for (const item of call.frame.input?.split(",") ?? [undefined]) {
      if (item === undefined) call.shell.variables.delete("_");
      else call.shell.variables.set("_", item);
      call.evaluate(args.value("process") ?? args.operands[0] ?? "", { ...call.frame, inLoop: true });
    }
  },
};
