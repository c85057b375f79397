// Gathers all that a file uses of what a newer Salt has removed or changed.

import { query, type Workspace } from "../../../../base/workspace/workspace.ts";
import { stateCatalog } from "../../../catalog/states.ts";
import type { SlsDocument } from "../../../compile/model.ts";
import { settingsSideOf } from "../../../tree/companions.ts";
import { isJinjaTemplate, sourcesOf } from "../../../tree/delivered.ts";
import { documentsOf, documentsOn } from "../../../tree/documents.ts";
import { type Target, targetOf } from "../../../tree/target-version.ts";
import { templatesUsedBy } from "../../../tree/templates.ts";
import { isReadable } from "../file-rule.ts";
import { usesInPython } from "./in-python.ts";
import { renderersIn, usesInSettingsFile } from "./in-settings.ts";
import { sideWrittenBy, usesInData, usesInWrittenSettings } from "./in-states.ts";
import { ASKS_VERSION, usesInTemplates } from "./in-templates.ts";
import { usesInUntakenText } from "./in-untaken-text.ts";
import type { Concerns, Use } from "./use.ts";

/** Where no version is set, only what the file itself holds is looked at, so that a plain check reads no other. */
export const usesIn = query((workspace, path): readonly Use[] => {
  const target = targetOf(workspace, path);
  if (!target) return [];
  const { removals, version, isStated } = target;
  const concerns: Concerns = (kind, name) =>
    removals.of(kind, name) !== undefined || (isStated && removals.argumentsOf(kind, name).length > 0);
  const side = settingsSideOf(path);
  if (side) return usesInSettingsFile(workspace, path, side, concerns);
  if (!path.endsWith(".sls")) return usesInPython(workspace, path, concerns);

  const stages = /^#!(?!\/)(.*)/.exec(workspace.file(path)?.text ?? "")?.[1];
  const renderers = renderersIn(stages ?? "jinja|yaml");
  const documents = documentsToJudge(workspace, path, target, concerns);
  const templates = renderers[0] !== "jinja" ? [] : isStated ? templatesUsedBy(workspace, path) : [path];
  const at = { path, start: 0, end: (stages?.length ?? 0) + 2 };
  return [
    ...renderers.flatMap((name): Use | [] =>
      concerns("renderers", name) ? { kind: "renderers", name, at, by: "template" } : [],
    ),
    ...(stages === undefined ? [] : usesInPython(workspace, path, concerns)),
    ...usesInTemplates(workspace, path, templates, version, concerns),
    ...documents.flatMap((document) => usesInData(document, concerns)),
    ...(isStated ? usesInOtherBranches(workspace, path, documents, concerns) : []),
    ...(isStated ? usesInDeliveries(workspace, documents, version, concerns) : []),
  ];
});

function asksVersion(workspace: Workspace, path: string): boolean {
  return templatesUsedBy(workspace, path).some((file) => ASKS_VERSION.test(workspace.file(file)?.text ?? ""));
}

/** A branch is ruled out only by one host's complete data, or by the version, which an imported map may be the one to ask for. */
function usesInOtherBranches(
  workspace: Workspace,
  path: string,
  documents: readonly SlsDocument[],
  concerns: Concerns,
): Use[] {
  const { pillar, grains } = workspace.options;
  if (pillar || grains || ASKS_VERSION.test(workspace.file(path)?.text ?? "")) return [];
  const uses = usesInUntakenText(workspace, documents, concerns);
  if (uses.length === 0 || !asksVersion(workspace, path)) return uses;
  const untakenBefore = usesInUntakenText(
    workspace,
    documentsOn(workspace, path, stateCatalog["3006"].release),
    concerns,
  );
  return uses.filter(({ at }) => untakenBefore.some((other) => other.at.start === at.start));
}

/** The file as the target renders it, so that a branch for older versions alone doesn't count. */
function documentsToJudge(
  workspace: Workspace,
  path: string,
  target: Target,
  concerns: Concerns,
): readonly SlsDocument[] {
  const today = documentsOf(workspace, path);
  if (!workspace.options.exhaustive) {
    // With no version set, today's renderings hold the branches of every version.
    if (!target.isStated && today.every((document) => usesInData(document, concerns).length === 0)) return [];
    if (today.every(isReadable) && !asksVersion(workspace, path)) return today;
  }
  return documentsOn(workspace, path, target.version);
}

/** The templates and the settings that states put on hosts. */
function usesInDeliveries(
  workspace: Workspace,
  documents: readonly SlsDocument[],
  version: string,
  concerns: Concerns,
): Use[] {
  const templates = new Set<string>();
  const uses: Use[] = [];
  for (const declaration of documents.flatMap(({ declarations }) => declarations)) {
    const side = sideWrittenBy(declaration);
    const isTemplate = isJinjaTemplate(declaration);
    if (side) uses.push(...usesInWrittenSettings(declaration, side, concerns));
    for (const source of side || isTemplate ? sourcesOf(workspace, declaration) : []) {
      if (isTemplate) templates.add(source);
      const isRead = declaration.fun !== "recurse" || source.endsWith(".conf");
      if (side && isRead) uses.push(...usesInSettingsFile(workspace, source, side, concerns));
    }
  }
  return [
    ...uses,
    ...[...templates].flatMap((path) =>
      usesInTemplates(workspace, path, templatesUsedBy(workspace, path), version, concerns),
    ),
  ];
}
