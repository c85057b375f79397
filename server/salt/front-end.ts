import type { Span } from "../base/text/span.ts";
import { query, type Workspace } from "../base/workspace/workspace.ts";
import type { Finding } from "../model/finding.ts";
import type { FrontEnd } from "../model/front-end.ts";
import { applyRules, findingOf } from "../model/rule.ts";
import { hasTags } from "../syntax/jinja/syntax/lexer.ts";
import { rendererOf, templateOf } from "./render/template.ts";
import { installerNotDetached, unscheduledDefinitions } from "./rules/interruptions/installer-not-detached.ts";
import { retiredInstallers, retiredSource } from "./rules/maintenance/retired-source.ts";
import { versionAsNumber } from "./rules/maintenance/version-as-number.ts";
import { versionAsText } from "./rules/maintenance/version-as-text.ts";
import { checkRuns, runRules } from "./rules/run-rules.ts";
import { checkForm, checkStructure, structureRules, syntaxRule } from "./rules/structure-rules.ts";
import { templatesUsedBy } from "./rules/support/templates.ts";
import { documentsOf } from "./tree/documents.ts";

function check(workspace: Workspace, path: string): Finding[] {
  const documents = documentsOf(workspace, path);
  if (documents.length === 0) return [];
  const text = workspace.file(path)?.text ?? "";
  const usesJinja = rendererOf(text) === "jinja" && hasTags(text);
  return [
    ...checkStructure(workspace, path),
    ...checkRuns(workspace, path),
    ...(usesJinja ? templatesUsedBy(workspace, path) : []).flatMap((template) =>
      findingsInTemplate(workspace, template),
    ),
    ...documents.flatMap((document) => [
      ...applyRules([versionAsNumber], { workspace, document }),
      ...[...unscheduledDefinitions(workspace, document)].map((problem) => findingOf(installerNotDetached, problem)),
      ...[...retiredInstallers(document)].map((problem) => findingOf(retiredSource, problem)),
    ]),
  ];
}

const findingsInTemplate = query((workspace, path) => applyRules([versionAsText], templateOf(workspace, path)));

/** Each top-level key with all under it, in any rendering, and each block under `extend`. */
const scopes = query((workspace, path): readonly Span[] =>
  documentsOf(workspace, path).flatMap(({ data, extensions, rendering }) => {
    const entries = [...(data?.kind === "map" ? data.entries : []), ...extensions.map(({ idEntry }) => idEntry)];
    return entries.map(({ key, value }) =>
      rendering.map.locate({ start: key.start, end: Math.max(key.end, value.end) }),
    );
  }),
);

export const salt: FrontEnd = {
  rules: [...runRules, versionAsText, versionAsNumber, ...structureRules],
  syntaxRule,
  claims: (path) => path.endsWith(".sls"),
  owns: () => true,
  skips: (workspace, path) => documentsOf(workspace, path).length === 0,
  check,
  checkForm,
  scopes,
};
