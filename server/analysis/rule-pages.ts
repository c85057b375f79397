/** This file and its bundle both lie two folders below the package. */
const RULE_PAGES = new URL("../../docs/rules/", import.meta.url);

export function pageOf(rule: string): string {
  return new URL(`${rule}.md`, RULE_PAGES).href;
}
