import { UNKNOWN } from "../../../server/base/text/unknown.ts";
import { renderFile } from "../../../server/salt/render/render.ts";
import { ROOT, workspaceOf } from "../../support/check.ts";

/** The renderings of `web/init.sls`. No text is dedented, or given a final line break. */
export function renderingsOf(source: string, { files = {}, ...options } = {}) {
  const texts = Object.entries({ "web/init.sls": source, ...files }).map(([name, text]) => [
    name.startsWith("/") ? name : `${ROOT}/${name}`,
    text,
  ]);
  const workspace = workspaceOf(new Map(texts), options);
  return renderFile(workspace, { path: `${ROOT}/web/init.sls`, sls: "web", roots: [ROOT] });
}

/** Each rendering's text, with `?` for what is unknown, or else its first error. */
export function textsOf(source: string, options = {}) {
  return renderingsOf(source, options).map(({ text, errors: [error] }) =>
    error ? `${error.kind}: ${error.message}` : text.replaceAll(UNKNOWN, "?"),
  );
}
