import { join } from "../../base/workspace/paths.ts";
import type { Command } from "../../syntax/commands/read.ts";
import { pathsWritten } from "../../syntax/commands/words/files.ts";
import { findFile, folderOf } from "../project/layout.ts";
import type { Arguments, PlayTask } from "../tasks/play-task.ts";
import { textFrom, textOfData } from "../tasks/templating.ts";

/** The text of a file that a task sends to the host. */
export function sourceText({ task, context }: PlayTask, name: string, kind: "files" | "templates"): string | undefined {
  const { workspace, role, playbookFolder } = context;
  const folders = [...(role ? [role] : []), folderOf(task.path), playbookFolder].flatMap((it) => [join(it, kind), it]);
  const path = findFile(workspace, name, folders);
  return path && workspace.file(path)?.text;
}

type Content = (args: Arguments, step: PlayTask) => string | undefined;

const CONTENT: Readonly<Record<string, Content>> = {
  lineinfile: (args) => textOfData(args.line ?? args.value),
  blockinfile: (args) => textOfData(args.block ?? args.content),
  replace: (args) => textOfData(args.replace),
  copy: (args, step) => textOfData(args.content) ?? sourceText(step, textOfData(args.src) ?? "", "files"),
  template: (args, step) => textFrom(sourceText(step, textOfData(args.src) ?? "", "templates"), step.context.variables),
};

export interface Write {
  readonly path: string;
  /** What is put into the file, which may be only a part of it. */
  readonly text: string;
}

/** What a task writes through a module to the paths that match. */
export function writesOf(step: PlayTask, paths: RegExp): Write[] {
  const content = Object.hasOwn(CONTENT, step.module) ? CONTENT[step.module] : undefined;
  if (!content) return [];
  return step.calls.flatMap((args) => {
    const path = textOfData(args.path ?? args.dest ?? args.destfile) ?? "";
    const text = paths.test(path) && args.state !== "absent" ? content(args, step) : undefined;
    return text ? [{ path, text }] : [];
  });
}

/** The same for `echo … >>`, `tee` and the replacement of `sed -i`. */
export function writesOfCommand(command: Command, paths: RegExp): Write[] {
  const { program, words, input } = command;
  const replacements = words.map((word) => /^s([^\w\s]).*?\1(.*?)\1\w*$/.exec(word)?.[2] ?? "");
  const text = program === "sed" ? replacements.join("\n") : (input ?? words.slice(1).join(" "));
  return pathsWritten(command).flatMap((path) => (paths.test(path) ? [{ path, text }] : []));
}
