import { getOrAdd } from "../../../base/collections.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import { exclusionsOf } from "../../compile/compile.ts";
import type { Declaration, SlsDocument } from "../../compile/model.ts";
import { globMatcher } from "../../render/glob.ts";
import type { JobRun } from "../../tree/load.ts";
import { allLinksOf, namesOf } from "../../tree/outline.ts";
import { perRendering } from "../../tree/per-rendering.ts";
import type { Declared } from "./declared.ts";

/** The names that some states go by, and those that they use for others. */
interface Ties {
  readonly names: ReadonlySet<string>;
  readonly mentions: readonly string[];
}

function tiesOf(sls: string, declarations: readonly Declaration[], more: readonly string[]): Ties {
  const targets = declarations.flatMap(allLinksOf).map(({ target }) => target);
  return {
    names: new Set([sls, ...declarations.flatMap((each) => [each.id, ...namesOf(each)])]),
    mentions: [...new Set([...targets, ...more])],
  };
}

const tiesOfDocument = perRendering((document): Ties => {
  const { sls, declarations, extensions } = document;
  const excluded = exclusionsOf([document]);
  return tiesOf(
    sls,
    [...declarations, ...extensions],
    [...extensions.map(({ id }) => id), ...excluded.ids, ...excluded.sls],
  );
});

function namesAny({ mentions }: Ties, { names }: Ties): boolean {
  return mentions.some(
    (mention) => names.has(mention) || (/[*?[]/.test(mention) && [...names].some(globMatcher(mention))),
  );
}

/**
 * A file's runs multiply with its renderings and with the files that include it. One can tell something new only if it
 * has a new rendering of the file, or brings a new form of the changed states together with a file that is tied to them.
 */
export function tellingRuns(
  workspace: Workspace,
  path: string,
  runs: readonly JobRun[],
  declared: Declared,
): readonly JobRun[] {
  if (workspace.options.exhaustive) return runs;
  const forms = new Map<string, { readonly ties: Ties; readonly met: Set<SlsDocument> }>();
  const formOfRendering = new Map<SlsDocument, { readonly ties: Ties; readonly met: Set<SlsDocument> }>();
  return runs.filter(({ documents }) => {
    const own = documents.find((document) => document.path === path);
    if (!own) return false;
    const isNewRendering = !formOfRendering.has(own);
    const { ties, met } = getOrAdd(formOfRendering, own, () => {
      const changed = [...own.declarations, ...own.extensions].filter((each) => declared.for(each).length > 0);
      const text = changed
        .map(({ idEntry: { key, value } }) => own.rendering.text.slice(key.start, value.end))
        .join("\0");
      const extended = changed.filter((each) => own.extensions.includes(each)).map(({ id }) => id);
      return getOrAdd(forms, text, () => ({ ties: tiesOf(own.sls, changed, extended), met: new Set() }));
    });
    const unmet = documents.filter((other) => other !== own && !met.has(other));
    for (const other of unmet) met.add(other);
    const isTied = (other: Ties): boolean => namesAny(other, ties) || namesAny(ties, other);
    return isNewRendering || unmet.some((other) => isTied(tiesOfDocument(workspace, other)));
  });
}
