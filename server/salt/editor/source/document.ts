// A Salt file as it is typed, with no Jinja run and no error possible: its nesting, and what Salt takes each word for.

import { contains } from "../../../base/text/span.ts";
import { parentOf } from "../../../base/workspace/paths.ts";
import { query, type Workspace } from "../../../base/workspace/workspace.ts";
import type { Template } from "../../../syntax/jinja/syntax/ast.ts";
import type { Role } from "../../compile/model.ts";
import { rendererOf, templateOf } from "../../render/template.ts";
import { deliveriesOf } from "../../tree/delivered.ts";
import { documentsOf } from "../../tree/documents.ts";
import { slsFilesOf } from "../../tree/layout.ts";
import { masked } from "./mask.ts";
import { type Part, partsBelow, sketch } from "./sketch.ts";
import { type Slot, slotOf } from "./slots.ts";

/** A Salt file as it is written, before any Jinja has run. */
export interface Source {
  readonly path: string;
  readonly template: Template;
  readonly masked: string;
  /** `undefined` for a template that is not an SLS file. */
  readonly role: Role | undefined;
  readonly root: Part;
  readonly slots: readonly { readonly part: Part; readonly slot: Slot }[];
}

/** Formulas document their pillar in a file of this name. */
export const PILLAR_EXAMPLE = "pillar.example";

/** `undefined` for a file that is not Salt's, or is written for another renderer. */
export const sourceOf = query((workspace, path): Source | undefined => {
  const file = workspace.file(path);
  if (!file || !isSalt(workspace, path) || rendererOf(file.text) === "foreign") return undefined;
  const template = templateOf(workspace, path);
  const text = masked(template);
  const role = roleOf(workspace, path);
  const root = sketch(role ? text : "");
  const slots = partsBelow(root).flatMap((part) => {
    const slot = role && slotOf(part, role);
    return slot ? { part, slot } : [];
  });
  return { path, template, masked: text, role, root, slots };
});

export function slotAt(source: Source, offset: number): Source["slots"][number] | undefined {
  return source.slots.find(({ part }) => contains(part, offset));
}

function roleOf(workspace: Workspace, path: string): Role | undefined {
  if (path.endsWith(`/${PILLAR_EXAMPLE}`)) return "pillar";
  return path.endsWith(".sls") ? (documentsOf(workspace, path)[0]?.role ?? "state") : undefined;
}

/** A YAML file must lie beside Salt's own or be delivered by a state, since one repository may hold playbooks too. */
function isSalt(workspace: Workspace, path: string): boolean {
  if (path.endsWith(".sls") || path.endsWith(`/${PILLAR_EXAMPLE}`)) return true;
  if (path.endsWith(".pp") || slsFilesOf(workspace, path).length === 0) return false;
  const siblings = [...workspace.list(parentOf(path) ?? path).keys()];
  return (
    !/\.ya?ml$/.test(path) ||
    siblings.some((name) => /\.(sls|jinja)$/.test(name)) ||
    deliveriesOf(workspace, path).length > 0
  );
}
