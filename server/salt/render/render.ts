import { SourceMap } from "../../jinja/source-map.ts";
import { hasTags } from "../../jinja/syntax/lexer.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Role } from "../compile/model.ts";
import { HOSTS, type Rendering } from "./rendering.ts";
import { rendererOf } from "./template.ts";

export { templateOf } from "./template.ts";

export interface RenderRequest {
  readonly path: string;
  readonly sls: string;
  /** Where imports are looked for, in order. */
  readonly roots: readonly string[];
  readonly role: Role;
}

/** The ways in which a file can come out, or `foreign` if it names a renderer other than Jinja and YAML. */
export function renderFile(workspace: Workspace, { path }: RenderRequest): readonly Rendering[] | "foreign" {
  const text = workspace.file(path)?.text ?? "";
  const renderer = rendererOf(text);
  if (renderer === "foreign" || (renderer === "jinja" && hasTags(text))) return "foreign";
  return [{ text, map: SourceMap.identity(path, text.length), hosts: HOSTS, guessed: false, errors: [] }];
}
