import { UNKNOWN } from "../../../base/text/unknown.ts";
import type { Call, Programs } from "../shell/call.ts";
import { downloadsOf, pathsCopied } from "../words/files.ts";
import { cmdletArguments, unixArguments } from "../words/options.ts";
import { fileName } from "../words/paths.ts";
import { tagged } from "../words/values.ts";
import { pidInFile } from "./processes.ts";

function echo({ args, shell }: Call): string {
  const flags = shell.dialect === "sh" && /^-[neE]+$/.test(args[0] ?? "") ? 1 : 0;
  const text = args.slice(flags).join(" ");
  return `${shell.dialect === "sh" ? text.replaceAll("\\n", "\n") : text}\n`;
}

function printf({ args: [format = "", ...values] }: Call): string {
  let text = "";
  for (let before = -1; before !== values.length && (before < 0 || values.length > 0); ) {
    before = values.length;
    text += format.replaceAll("\\n", "\n").replace(/%[sdb]/g, () => values.shift() ?? "");
  }
  return text;
}

function cat(call: Call): string | undefined {
  const files = unixArguments(call.args).operands.filter((file) => file !== "-");
  if (files.length === 0) return call.frame.input;
  return files.map((file) => pidInFile(file) ?? call.host.contentOf(call.path(file)) ?? UNKNOWN).join("");
}

function tee(call: Call): string | undefined {
  const args = unixArguments(call.args);
  const { input } = call.frame;
  if (input) for (const file of args.operands) call.host.write(call.path(file), input, args.has("-a --append"));
  return input;
}

function setContent(call: Call): void {
  const args = cmdletArguments(call.args, "path filepath literalpath value inputobject encoding", "append");
  const [path, operand] = [...args.values("path filepath literalpath"), ...args.operands];
  const text = args.value("value inputobject") ?? operand ?? call.frame.input;
  const appends = call.program === "add-content" || args.has("append");
  if (path && text) call.host.write(call.path(path), `${text}\n`, appends);
}

function invocation({ program, words, shell }: Call): Parameters<typeof downloadsOf>[0] {
  return { program, words, dialect: shell.dialect, directory: shell.directory };
}

function download(call: Call): string | undefined {
  const downloads = downloadsOf(invocation(call));
  for (const { from, to } of downloads) if (to) call.host.write(to, tagged("download", from));
  const piped = downloads.find(({ to }) => !to);
  return piped && tagged("download", piped.from);
}

function copy(call: Call): void {
  for (const { from, to } of pathsCopied(invocation(call))) {
    const content = call.host.contentOf(from);
    if (content) call.host.write(fileName(to) ? to : to + fileName(from), content);
  }
}

/** Programs whose output, or the file that they write, may be run later. */
export const OUTPUTS: Programs = {
  "echo write-output": echo,
  printf,
  cat,
  tee,
  "set-content add-content out-file": setContent,
  "cp mv install copy move copy-item move-item": copy,
  "curl wget fetch invoke-webrequest iwr invoke-restmethod irm start-bitstransfer": download,
  ".downloadfile .downloadstring bitsadmin certutil": download,
  "which realpath": ({ args }) => args.at(-1),
  dirname: ({ args }) => args[0]?.replace(/\/[^/]*$/, ""),
  "join-path": (call) => {
    const args = cmdletArguments(call.args, "path childpath");
    return [...args.values("path"), ...args.operands, ...args.values("childpath")].join("\\");
  },
};
