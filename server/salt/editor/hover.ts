import { someOf } from "../../base/text/words.ts";
import { pathBelow } from "../../base/workspace/paths.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { entryOf } from "../../syntax/jinja/library/builtin.ts";
import { placeOf, resolveSls } from "../tree/layout.ts";
import { seriesOf } from "../tree/runs.ts";
import { jinjaHover } from "./jinja/hover.ts";
import { describeArgument } from "./reference/arguments.ts";
import { describeFunction } from "./reference/functions.ts";
import { code, type Hover } from "./reference/markdown.ts";
import summaries from "./reference/summaries.json" with { type: "json" };
import { type Source, slotAt, sourceOf } from "./source/document.ts";
import { expansionsOf } from "./source/expansions.ts";
import type { Part } from "./source/sketch.ts";
import { callOf, type Slot } from "./source/slots.ts";
import { statesNamed } from "./states.ts";

export function hoverAt(workspace: Workspace, path: string, offset: number): Hover | undefined {
  const source = sourceOf(workspace, path);
  if (!source) return undefined;
  if (source.template.tags.some(({ start, end }) => start <= offset && offset < end))
    return jinjaHover(workspace, source, offset);
  const found = slotAt(source, offset);
  const markdown = found && describe(workspace, source, found.part, found.slot);
  return found && markdown ? { at: found.part, markdown } : undefined;
}

function describe(workspace: Workspace, source: Source, part: Part, slot: Slot): string | undefined {
  const series = seriesOf(workspace, source.path);
  switch (slot.kind) {
    case "directive":
      return entryOf<string>(summaries.directives, part.text);
    case "function": {
      const { module, fun } = slot.module ? { module: slot.module, fun: part.text } : callOf(part);
      return describeFunction("states", `${module}.${fun}`, series);
    }
    case "argument":
      return describeArgument(slot.call, part.text, series);
    case "sls": {
      const files = expansionsOf(workspace, source, part).flatMap((name) => resolveSls(workspace, source.path, name));
      return someOf(files.map((file) => code(belowRoot(workspace, file))));
    }
    case "target": {
      const states = statesNamed(workspace, source.path, { ...slot, texts: expansionsOf(workspace, source, part) });
      const lines = states.map(
        ({ id, module, fun, at }) =>
          `${code(id)} (${code(`${module}.${fun}`)} in ${code(belowRoot(workspace, at.path))})`,
      );
      return someOf([...new Set(lines)]);
    }
    default:
      return undefined;
  }
}

function belowRoot(workspace: Workspace, path: string): string {
  return pathBelow(placeOf(workspace, path).root, path) ?? path;
}
