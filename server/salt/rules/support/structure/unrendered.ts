import { UNKNOWN } from "../../../../base/text/unknown.ts";
import { basename } from "../../../../base/workspace/paths.ts";
import { query } from "../../../../base/workspace/workspace.ts";
import { textOf } from "../../../../syntax/yaml/node.ts";
import { writtenArgument } from "../../../compile/declarations.ts";
import type { Declaration } from "../../../compile/model.ts";
import { resolveSaltUrl } from "../../../tree/layout.ts";
import { namesOf } from "../../../tree/outline.ts";
import type { Subject } from "../file-rule.ts";
import { mayGainArguments } from "./additions.ts";
import type { RenderedProblem } from "./certain-problems.ts";
import { intended } from "./typos.ts";

const READS_SALT = /^[^#\n]*\{[{%][^}\n]*\b(grains|pillar|salt)(\[['"]|\.get\()/m;
/** Salt itself renders these later. */
const STAYS_TEMPLATE = /salt|\.(sls|jinja2?|j2|tmpl|tpl|template)$/i;

const readsSalt = query((workspace, path): boolean => READS_SALT.test(workspace.file(path)?.text ?? ""));

/** A state that delivers a template of Salt's, and doesn't ask for it to be rendered. */
export function unrendered(declaration: Declaration, subject: Subject): RenderedProblem | undefined {
  const { module, fun, arguments: given } = declaration;
  if (module !== "file" || fun !== "managed" || given.some(({ name }) => name === "template")) return undefined;
  const source = writtenArgument(declaration, "source")?.value;
  const path = resolveSaltUrl(subject.workspace, subject.place.path, textOf(source) ?? "");
  if (!source || !path || !readsSalt(subject.workspace, path)) return undefined;
  const targets = [declaration.id, ...namesOf(declaration)];
  if (targets.some((name) => STAYS_TEMPLATE.test(name) || name.endsWith(UNKNOWN))) return undefined;
  if (given.some(({ name }) => intended(name, ["template"])) || mayGainArguments(declaration, subject))
    return undefined;
  return {
    at: source,
    severity: "warning",
    message: `"${basename(path)}" holds Jinja, which reaches the host as it is written. Add "template: jinja".`,
  };
}
