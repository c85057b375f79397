import { posix } from "node:path";

const LINK = /\[([^\]]+)\]\(([\w./-]+\.md)(?:#[\w-]+)?\)/g;

/** Outside the docs, a relative link on a rule's page leads nowhere. It becomes its words and the file's name. */
export function withNamedDocs(page: string, ruleId: string): string {
  const folder = posix.dirname(`docs/rules/${ruleId}`);
  return page.replace(LINK, (_, words: string, target: string) => `${words} (${posix.join(folder, target)})`);
}
