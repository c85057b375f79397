import { Call, type Programs } from "../shell/call.ts";
import { cmdletArguments, commandLine, unixArguments, windowsArguments } from "../words/options.ts";

const POWERSHELL_VALUED =
  "command file encodedcommand ec executionpolicy ep windowstyle version outputformat inputformat";
const START_PROCESS_VALUED =
  "filepath argumentlist args workingdirectory windowstyle verb redirectstandardoutput redirectstandarderror";

function sh(call: Call): unknown {
  const args = unixArguments(call.args, "-o -O --rcfile", "wrapper");
  const [first, ...rest] = args.operands;
  if (args.has("-n --version")) return undefined;
  if (args.has("-c")) return call.runText(first ?? "", "sh", call.frame, rest.slice(1));
  if (first !== undefined && first !== "-" && !args.has("-s")) return call.runScript(args.operands, "sh");
  const { input } = call.frame;
  return input && call.runText(input, "sh", { ...call.frame, childOfJob: false }, args.operands);
}

function cmd(call: Call): unknown {
  const words = call.args.slice(call.args.findIndex((arg) => /^\/\/?[ck]$/i.test(arg)) + 1);
  if (words.length === call.args.length) return undefined;
  const [first = ""] = words;
  const isLine = words.length === 1 && !/^[a-z]:\\[^&|"/]*\.(exe|bat|cmd)$/i.test(first);
  return call.runText(isLine ? first : commandLine(words), "cmd");
}

function powershell(call: Call): unknown {
  for (let index = 0; index < call.args.length; index++) {
    const word = call.args[index] ?? "";
    const [name, value] = cmdletArguments([word.replace(/^\//, "-"), "value"], POWERSHELL_VALUED).options[0] ?? [];
    const rest = call.args.slice(name ? index + 1 : index);
    if (name === "file" || (!name && /\.ps1$/i.test(word))) return call.runScript(rest, "powershell");
    if (name === "encodedcommand" || name === "ec") {
      return call.runText(Buffer.from(rest[0] ?? "", "base64").toString("utf16le"), "powershell");
    }
    if (name === "command" || !name) return call.runText(rest.join(" "), "powershell");
    if (value) index++;
  }
  return call.frame.input && call.runText(call.frame.input, "powershell");
}

function start(call: Call): unknown {
  const valued = "d node affinity";
  // A first argument in quotes is the window's title. The quotes are gone by now, but a title names no program.
  const [first = "", second = ""] = call.args;
  const titled = !/^\/|\\|\.\w{3}$|^(cmd|powershell|net|sc|msiexec|salt-call|choco|shutdown)$/i.test(first) && second;
  const args = windowsArguments(call.args.slice(titled ? 1 : 0), valued, "wrapper");
  const late = windowsArguments(args.operands.slice(args.operands[0] === "" ? 1 : 0), valued, "wrapper");
  const waits = args.has("wait w") || late.has("wait w");
  return call.run(late.operands, waits ? call.frame : Call.inBackground(call.frame));
}

function startProcess(call: Call): unknown {
  const args = cmdletArguments(call.args, START_PROCESS_VALUED, "wait nonewwindow passthru");
  const [program = "", list = ""] = [...args.values("filepath"), ...args.operands];
  const line = `${commandLine([program])} ${(args.value("argumentlist args") ?? list).replaceAll(",", " ")}`;
  return call.runText(line, "cmd", args.has("wait") ? call.frame : Call.inBackground(call.frame));
}

function scriptBlock(call: Call): unknown {
  const args = cmdletArguments(call.args, "scriptblock computername cn session vmname containerid name argumentlist");
  if (args.has("computername cn session vmname containerid") || args.operands.length > 1) return undefined;
  const frame = call.program === "start-job" || args.has("asjob") ? Call.inBackground(call.frame) : call.frame;
  return call.evaluate(args.value("scriptblock") ?? args.operands[0] ?? "", frame);
}

function tmux(call: Call): unknown {
  const [verb = "", ...rest] = call.args;
  const { operands } = unixArguments(rest, "-s -n -c", "wrapper");
  const frame = Call.inBackground(call.frame);
  if (!/^new(-session)?$/.test(verb)) return undefined;
  return operands.length === 1 ? call.runText(operands[0] ?? "", "sh", frame) : call.run(operands, frame);
}

/** Programs that start another shell or another process. */
export const SHELLS: Programs = {
  "sh bash dash ash ksh zsh": sh,
  cmd,
  "powershell pwsh": powershell,
  "cmd:start": start,
  "start-process saps powershell:start": startProcess,
  "invoke-command icm start-job": scriptBlock,
  tmux,
  "python py": (call) => (call.args[0] === "-m" ? call.run([moduleBeside(call), ...call.args.slice(2)]) : undefined),
};

/** `/opt/app/bin/python -m pip` is `/opt/app/bin/pip`. */
function moduleBeside({ words: [python = "", , module = ""] }: Call): string {
  return python.slice(0, Math.max(python.lastIndexOf("/"), python.lastIndexOf("\\")) + 1) + module;
}
