import type { SlsDocument } from "../../../compile/model.ts";
import { includersOf } from "../../../tree/include-graph.ts";
import { capturesOf } from "../../../tree/references.ts";
import type { Subject } from "../file-rule.ts";
import { isKnownModule } from "./vocabulary.ts";

/** A state file that is this long has begun its first state. */
const LONG = 30;

/** Whether a file that nothing applies is only named `.sls`: an example of pillar, or a template for some other file. */
export function isNeverLoaded({ role, sls, path, rendering }: SlsDocument, subject: Subject): boolean {
  const { text } = rendering;
  const isExample = role === "pillar" && /(^|[._-])(example|sample)s?($|[._-])/.test(sls);
  const modules = (): string[] => capturesOf(/^(?:[ \t]+(?:- *)?|[^#\s][^#\n]*: )(\w+)(?:\.\w+|:)/gm, text);
  // Salt reads each dot of a name as a folder, so it can't load `settings.xml.sls` at all.
  const isOtherText =
    role === "state" &&
    (/\.\w+\.sls$/.test(path) ||
      (text.split("\n").length > LONG && !modules().some((name) => isKnownModule(subject, name))));
  return (isExample || isOtherText) && includersOf(subject.workspace, path).length === 0;
}
