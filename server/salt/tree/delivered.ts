// The files that states take from the roots, and what a template among them is given.

import { basename, join, pathBelow } from "../../base/workspace/paths.ts";
import { filesUnder } from "../../base/workspace/walk.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { itemsOf, plainData, textOf, type YamlEntry, type YamlNode } from "../../syntax/yaml/node.ts";
import { entriesOf, writtenArgument } from "../compile/declarations.ts";
import type { Declaration } from "../compile/model.ts";
import { hasOtherSyntax } from "../render/template.ts";
import { documentsOf } from "./documents.ts";
import { resolveSaltUrl, rootsOf, slsFilesOf } from "./layout.ts";
import { allArgumentsOf } from "./outline.ts";

/** A file that a state renders with `template: jinja`. */
export interface Delivery {
  readonly path: string;
  readonly declaration: Declaration;
  readonly source: YamlNode;
}

const DELIVERS = new Set(["file.managed", "file.recurse", "cmd.script"]);

/** What Salt gives every such template, beside the state's own arguments. */
export const GIVEN: ReadonlySet<string> = new Set(
  `name source user group mode attrs saltenv env context salt pillar grains opts proxy odict raise ifelse show_full_context
  sls slspath sls_path slsdotpath slscolonpath tplpath tplfile tpldir tpldot tplroot self super loop order
  accumulator`.split(/\s+/),
);

/** The first of a state's sources that the tree has: one file, or all those of a folder. */
export function sourcesOf(
  workspace: Workspace,
  declaration: Declaration,
  source = writtenArgument(declaration, "source")?.value,
): readonly string[] {
  const from = declaration.document.path;
  for (const url of itemsOf(source).map((item) => textOf(item) ?? "")) {
    const file = resolveSaltUrl(workspace, from, url);
    if (file) return [file];
    if (declaration.fun !== "recurse" || !url.startsWith("salt://")) continue;
    for (const root of rootsOf(workspace, from)) {
      const folder = join(root, url.slice("salt://".length));
      if (pathBelow(root, folder) && workspace.isFolder(folder)) return filesUnder(workspace, folder);
    }
  }
  return [];
}

export function isJinjaTemplate(declaration: Declaration): boolean {
  return textOf(writtenArgument(declaration, "template")?.value) === "jinja";
}

/** The templates that the states of an SLS file deliver, in any rendering, if Belay can read their Jinja. */
export const deliveriesBy = query((workspace, sls): readonly Delivery[] => {
  const deliveries: Delivery[] = [];
  for (const { role, declarations } of documentsOf(workspace, sls)) {
    for (const declaration of role === "state" || role === "orchestration" ? declarations : []) {
      const { module, fun } = declaration;
      if (!DELIVERS.has(`${module}.${fun}`) || !isJinjaTemplate(declaration)) continue;
      if (declaration.arguments.some(({ name }) => /^(saltenv|(in|ex)clude_pat|maxdepth)$/.test(name))) continue;
      for (const { value: source } of allArgumentsOf(declaration).filter(({ name }) => name === "source"))
        for (const path of sourcesOf(workspace, declaration, source))
          if (isReadable(workspace, path)) deliveries.push({ path, declaration, source });
    }
  }
  return deliveries;
});

/** Before 3008 a `#jinja2:` line is only text, so which syntax holds is not known. */
const isReadable = query((workspace, path): boolean => {
  const text = workspace.file(path)?.text;
  return text !== undefined && !/^#jinja2:/m.test(text.slice(0, 200)) && !hasOtherSyntax(workspace, path);
});

/** The states that deliver a template. They name it, or its folder. */
export const deliveriesOf = query((workspace, path): readonly Delivery[] => {
  if (path.endsWith(".sls")) return [];
  const [name = ""] = basename(path).replace(/^\./, "").split(".");
  const mayDeliver = (text = ""): boolean => text.includes(name) || text.includes("recurse");
  return slsFilesOf(workspace, path)
    .filter((sls) => workspace.options.exhaustive || mayDeliver(workspace.file(sls)?.text))
    .flatMap((sls) => deliveriesBy(workspace, sls))
    .filter((delivery) => delivery.path === path);
});

/** The `defaults` and the `context` of a state, in the order in which they count. */
export function contextsOf(declaration: Declaration): YamlNode[] {
  const all = allArgumentsOf(declaration);
  const named = (kind: string): YamlNode[] => all.filter(({ name }) => name === kind).map(({ value }) => value);
  return [...named("defaults"), ...named("context")];
}

/** The variables that a state gives its template. Salt hands on its arguments, too. */
export function variablesOf({ declaration }: Delivery): Map<string, YamlNode> {
  const entries: Pick<YamlEntry, "key" | "value">[] = [
    ...allArgumentsOf(declaration),
    ...contextsOf(declaration).flatMap(entriesOf),
  ];
  return new Map(entries.map(({ key, value }) => [textOf(key) ?? "", value]));
}

/** The same as data to render it with. */
export function dataFor(delivery: Delivery): Record<string, unknown> {
  const variables = [...variablesOf(delivery)].map(([name, value]) => [name, plainData(value)]);
  return { name: delivery.declaration.id, ...Object.fromEntries(variables) };
}
