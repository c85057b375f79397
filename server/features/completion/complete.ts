import type { Tag } from "../../jinja/syntax/ast.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { PILLAR_ARGUMENT } from "../mentions.ts";
import summaries from "../reference/summaries.json" with { type: "json" };
import { schemaCompletion } from "../schema.ts";
import { type Source, sourceOf } from "../source/document.ts";
import { keysIn } from "../source/sketch.ts";
import { type Slot, slotOf } from "../source/slots.ts";
import { pathStep, slsNames } from "./files.ts";
import { jinjaCompletion } from "./jinja.ts";
import { dataBelow } from "./members.ts";
import { argumentsOf, stateFunctions, valuesOf } from "./states.ts";
import { type Completion, labelOnly, type Suggestion } from "./suggestion.ts";
import { targets } from "./targets.ts";
import { lineBefore, type Typing, typingAt } from "./typing.ts";

const ADDRESS = /salt:\/\/((?:\{\{[^{}]*\}\}|[^\s"',\]{}])*)$/;
const WHOLE_FILE: Suggestion = { label: "sls", kind: "keyword", snippet: "sls: $0", leadsOn: true };

/** What may be typed at an offset. */
export function completionAt(workspace: Workspace, path: string, offset: number): Completion | undefined {
  const inSettings = schemaCompletion(workspace, path, offset);
  const source = inSettings ? undefined : sourceOf(workspace, path);
  if (!source) return inSettings;
  const { text, tags } = source.template;
  const tag = tags.find((each) => isInside(text, each, offset));
  if (tag?.kind === "comment") return undefined;
  const address = ADDRESS.exec(lineBefore(text, offset))?.[1];
  if (address !== undefined) return pathStep(workspace, path, address, offset);
  if (tag) return jinjaCompletion({ workspace, source, offset }, tag);
  const typing = typingAt(source.masked, offset);
  const slot = typing && source.role && slotOf(typing.part, source.role);
  return typing && slot ? inSlot(workspace, source, typing, slot) : undefined;
}

function isInside(text: string, { start, end }: Tag, offset: number): boolean {
  const isClosed = end - start >= 4 && /^[%}#]\}$/.test(text.slice(end - 2, end));
  return start + 2 <= offset && offset <= (isClosed ? end - 2 : end);
}

function inSlot(workspace: Workspace, source: Source, typing: Typing, slot: Slot): Completion {
  const { typed, key } = typing;
  if (slot.kind === "value" && PILLAR_ARGUMENT.test(slot.argument)) {
    const keys = source.masked.slice(typed.start, typed.end).split(":");
    const replaces = { start: typed.end - (keys.pop()?.length ?? 0), end: typed.end };
    return { replaces, suggestions: dataBelow({ workspace, source, offset: typed.end }, "pillar", keys) };
  }
  const suggestions = suggestionsFor(workspace, source, typing, slot);
  return key ? { replaces: key, suggestions: suggestions.map(labelOnly) } : { replaces: typed, suggestions };
}

function suggestionsFor(workspace: Workspace, source: Source, { part, key }: Typing, slot: Slot): Suggestion[] {
  const { path } = source;
  switch (slot.kind) {
    case "id": {
      const used = keysIn(part.parent).map(({ text }) => text);
      // A new id is typed here far more often, and Enter must not turn it into one of these.
      const fits = (label: string): boolean => !used.includes(label) && label.startsWith(part.text);
      return Object.entries(summaries.directives).flatMap(([label, documentation]): Suggestion[] => {
        const snippet = `${label}:\n  ${label === "extend" ? "" : "- "}$0`;
        return fits(label) ? [{ label, kind: "keyword", documentation, snippet, leadsOn: true }] : [];
      });
    }
    case "function":
      return stateFunctions(workspace, source, part, slot.module);
    case "argument":
      return argumentsOf(workspace, path, slot.call, part);
    case "value":
      return valuesOf(workspace, path, slot.call, slot.argument);
    case "sls":
      return slsNames(workspace, path, part.text);
    case "target": {
      const withModule = slot.module === "id" && !slot.byId && part.parent?.kind === "item";
      if (withModule && key) return [];
      return [...targets(workspace, source, part, { ...slot, withModule }), ...(withModule ? [WHOLE_FILE] : [])];
    }
    default:
      return [];
  }
}
