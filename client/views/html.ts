/** Markup that is safe to put in a page. Only `html` makes it. */
class Markup {
  constructor(readonly text: string) {}
}

export type Html = Markup;
type Part = Html | string | number | false | null | undefined | readonly Part[];

/** A page as its parts by id, in order, so that a change redraws only its own part. */
export type Regions = Readonly<Record<string, Html>>;

/** Every string that is put in is escaped, for an element's text or a double-quoted attribute. */
export function html(template: TemplateStringsArray, ...parts: readonly Part[]): Html {
  return new Markup(template.map((literal, index) => literal + markupOf(parts[index])).join(""));
}

function markupOf(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (Array.isArray(part)) return part.map(markupOf).join("");
  if (part === false || part === null || part === undefined) return "";
  return String(part).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
