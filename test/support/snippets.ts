import { readFileSync } from "node:fs";

/** The snippets of a file in snippets/, by title, as the editor inserts them if no placeholder is changed. */
export function snippetsIn(name: string) {
  const file = JSON.parse(readFileSync(new URL(`../../snippets/${name}`, import.meta.url), "utf8"));
  const inserted = (body: string[]) =>
    `${body.join("\n")}\n`.replace(/\\([\\$}])|\$\{\d+:([^}]*)\}/g, (_, escaped, given) => escaped ?? given);
  return Object.fromEntries(Object.keys(file).map((title) => [title, inserted(file[title].body)]));
}
