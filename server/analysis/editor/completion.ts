// What an editor offers in every kind of file that Belay reads: Salt's completion, help in Belay's own settings, and snippets.
import type { Workspace } from "../../base/workspace/workspace.ts";
import { saltCompletion } from "../../salt/editor/completion/complete.ts";
import type { Completion, Suggestion } from "../../salt/editor/completion/suggestion.ts";
import { schemaCompletion } from "./settings-help.ts";
import { snippetCompletion } from "./snippets.ts";

/** What may be typed at an offset. After a whole word that is nothing, so that the next key can't turn it into a longer one. */
export function completionAt(workspace: Workspace, path: string, offset: number): Completion | undefined {
  const found = schemaCompletion(workspace, path, offset) ?? saltCompletion(workspace, path, offset);
  const typed = found && workspace.file(path)?.text.slice(found.replaces.start, offset).toLowerCase();
  if (typed && found.suggestions.some((suggestion) => spellingsOf(suggestion).includes(typed))) return undefined;
  const snippets = snippetCompletion(workspace, path, offset);
  if (!found || !snippets) return found ?? snippets;
  return { ...found, suggestions: [...found.suggestions, ...snippets.suggestions] };
}

/** YAML takes `true` for `True`, a folder needs no slash, and a requisite no module. */
function spellingsOf({ label, kind }: Suggestion): string[] {
  const whole = label.toLowerCase();
  return [whole, whole.replace(kind === "state" ? /^\w+: / : /(?<!\/)\/$/, "")];
}
