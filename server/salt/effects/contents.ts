import { hasTags } from "../../syntax/jinja/syntax/lexer.ts";
import { itemsOf } from "../../syntax/yaml/node.ts";
import { hasOtherSyntax } from "../render/template.ts";
import { argumentOf, isFalse, textArgument, textsArgument } from "./arguments.ts";
import { sourceTexts } from "./sources.ts";
import type { Step } from "./step.ts";

/** All that a state puts into a file. */
export interface WholeText {
  readonly text: string;
  /** The text that it is rendered from: the template, or the state as it is typed. */
  readonly typed: string;
  /** The file of the tree that it comes from, unless it stands in the state. */
  readonly path?: string;
}

/**
 * What `file.managed` writes, or `file.recurse` writes at `below`, where the tree shows all of it.
 * Only an isolated run gets several texts, for its several hosts.
 */
export function wholeTextsOf(step: Step, below = ""): WholeText[] {
  const { workspace, run, state } = step;
  const engine = textArgument(state, "template");
  if (state.fun !== (below ? "recurse" : "managed") || isFalse(state, "replace") || state.arguments.has("saltenv"))
    return [];
  if (engine !== undefined && engine !== "jinja") return [];
  const contents = itemsOf(argumentOf(state, "contents"));
  if (contents.length > 0) {
    const text = textsArgument(state, "contents").join("\n");
    const isPlain = contents.every(({ kind }) => kind === "scalar") && !(engine && hasTags(text));
    // A slot is filled in when the state runs.
    return isPlain && !text.startsWith("__slot__:") ? [{ text, typed: typedTextOf(step) }] : [];
  }
  const [source, fallback] = textsArgument(state, "source");
  if (source === undefined || fallback !== undefined) return [];
  return sourceTexts(workspace, run, state, [source.replace(/\/$/, "") + below], "text").flatMap(
    ({ text, path = "", locate }) => {
      const typed = workspace.file(path)?.text ?? "";
      const isRendered = locate !== undefined && !typed.startsWith("#jinja2:") && !hasOtherSyntax(workspace, path);
      return isRendered || text === typed ? { text, typed, path } : [];
    },
  );
}

/** A state's source text, with the tags that follow its last line. */
export function typedTextOf({ workspace, document, state }: Step): string {
  const { start, end } = document.rendering.map.locate(state.declaration.idEntry.value);
  const text = workspace.file(document.path)?.text ?? "";
  const rest = /^.*(?:\n(?:[ \t]|\{%).*)*/.exec(text.slice(Math.max(start, end - 1)))?.[0] ?? "";
  return text.slice(start, Math.max(start, end - 1)) + rest;
}
