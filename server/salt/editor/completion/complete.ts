// Completion in Salt's files. This file tells what is being typed, and the others each suggest one kind of thing.
import type { Workspace } from "../../../base/workspace/workspace.ts";
import type { Tag } from "../../../syntax/jinja/syntax/ast.ts";
import { PILLAR_ARGUMENT } from "../mentions.ts";
import summaries from "../reference/summaries.json" with { type: "json" };
import { type Source, sourceOf } from "../source/document.ts";
import { writtenAt } from "../source/expansions.ts";
import { keysIn } from "../source/sketch.ts";
import { type Slot, slotOf } from "../source/slots.ts";
import { pathStep, slsNames } from "./files.ts";
import { jinjaCompletion } from "./jinja.ts";
import { dataBelow } from "./members.ts";
import { argumentsOf, stateFunctions, valuesOf } from "./states.ts";
import { type Completion, labelOnly, type Suggestion, snippetText, wordAround } from "./suggestion.ts";
import { targets } from "./targets.ts";
import { beginsLine, lineBefore, type Typing, typingAt } from "./typing.ts";

const ADDRESS = /salt:\/\/((?:\{\{[^{}]*\}\}|[^\s"',\]{}])*)$/;
const WHOLE_FILE: Suggestion = { label: "sls", kind: "keyword", snippet: "sls: $0", leadsOn: true };

/** What may be typed at an offset. */
export function saltCompletion(workspace: Workspace, path: string, offset: number): Completion | undefined {
  const source = sourceOf(workspace, path);
  if (!source) return undefined;
  const { text, tags } = source.template;
  const tag = tagAt(text, tags, offset);
  if (tag?.kind === "comment") return undefined;
  const address = ADDRESS.exec(lineBefore(text, offset))?.[1];
  if (address !== undefined) return pathStep({ workspace, source, offset }, address);
  if (tag) return jinjaCompletion({ workspace, source, offset }, tag);
  const typing = typingAt(source.masked, offset);
  if (!typing || !source.role) return undefined;
  const lacksDash =
    typing.part.parent?.kind === "item" && !typing.part.inFlow && beginsLine(source.masked, typing.part);
  const slot = lacksDash ? undefined : slotOf(typing.part, source.role);
  return slot ? inSlot(workspace, source, typing, slot) : asItem(workspace, source, typing);
}

/** A word that begins a line where only a list item can stand is completed as one, with its dash. */
function asItem(workspace: Workspace, source: Source, typing: Typing): Completion | undefined {
  const { part, typed, word, key } = typing;
  if (key || !source.role || !beginsLine(source.masked, part)) return undefined;
  const dashed = typingAt(`${source.masked.slice(0, typed.start)}- ${source.masked.slice(typed.start)}`, typed.end + 2);
  const slot = dashed && slotOf(dashed.part, source.role);
  if (!dashed || !slot || slot.kind === "function") return undefined;
  const completion = inSlot(workspace, source, { ...dashed, typed, word }, slot);
  const suggestions = completion.suggestions.map((suggestion) => ({
    ...suggestion,
    snippet: `- ${suggestion.snippet ?? snippetText(suggestion.label)}`,
  }));
  return { ...completion, suggestions };
}

/** A tag that isn't closed yet is taken to go on up to the next blank line. */
function tagAt(text: string, tags: readonly Tag[], offset: number): Tag | undefined {
  const tag = tags.findLast(({ start }) => start + 2 <= offset);
  if (!tag) return undefined;
  const isClosed = tag.end - tag.start >= 4 && /^[%}#]\}$/.test(text.slice(tag.end - 2, tag.end));
  return (isClosed ? offset <= tag.end - 2 : !/\n[ \t]*\n/.test(text.slice(tag.end, offset))) ? tag : undefined;
}

function inSlot(workspace: Workspace, source: Source, typing: Typing, slot: Slot): Completion {
  const { typed, word, key } = typing;
  if (slot.kind === "value" && PILLAR_ARGUMENT.test(slot.argument)) {
    const keys = source.masked.slice(typed.start, typed.end).split(":");
    const replaces = wordAround(source.masked, typed.end, keys.pop() ?? "", /[\w.-]*/);
    return { replaces, suggestions: dataBelow({ workspace, source, offset: typed.end }, "pillar", keys) };
  }
  if (slot.kind === "sls") return slsNames({ workspace, source, offset: typed.end }, writtenAt(source, typed));
  const suggestions = suggestionsFor(workspace, source, typing, slot);
  const isClosed = slot.kind !== "target";
  return { replaces: key ?? word, isClosed, suggestions: key ? suggestions.map(labelOnly) : suggestions };
}

function suggestionsFor(workspace: Workspace, source: Source, { part, key }: Typing, slot: Slot): Suggestion[] {
  const { path } = source;
  switch (slot.kind) {
    case "id": {
      const used = keysIn(part.parent).map(({ text }) => text);
      // A new id is typed here far more often, so a loose match won't do.
      const fits = (label: string): boolean => !used.includes(label) && label.startsWith(part.text);
      return Object.entries(summaries.directives).flatMap(([label, documentation]): Suggestion[] => {
        const snippet = `${label}:\n  ${label === "extend" ? "" : "- "}$0`;
        return fits(label) ? [{ label, kind: "keyword", documentation, snippet, leadsOn: true }] : [];
      });
    }
    case "function":
      return stateFunctions(workspace, source, part, slot.module);
    case "argument":
      return argumentsOf(workspace, source, slot.call, part);
    case "value":
      return valuesOf(workspace, path, slot.call, slot.argument);
    case "target": {
      const withModule = slot.module === "id" && !slot.byId && part.parent?.kind === "item";
      if (withModule && key) return [];
      return [...targets(workspace, source, part, { ...slot, withModule }), ...(withModule ? [WHOLE_FILE] : [])];
    }
    default:
      return [];
  }
}
