import { hasUnknown } from "../../base/text/unknown.ts";
import type { Resource } from "../evaluate/catalog.ts";
import { isHash, isList, type Value } from "../evaluate/values.ts";

/** Where the word is only part of a source, a fact's name, a web address or a banner. */
const NOISE = /puppet:\/\/|puppet_\w|https?:\/\/[^/\s]+|puppetlabs[-/](?!bin|puppet)|\b(by|with|via|through) puppet/gi;
/** The first word of a command, and the last part of any path. */
const PROGRAM = /(?:^[ \t]*|[;&|] *|\bsudo +|[/\\])([\w.\uFDD0-]+)(?=$|[\s;&|"')])/gm;

export function holdsClue(clue: RegExp, text: string): boolean {
  return clue.test(text) && clue.test(text.replace(NOISE, ""));
}

/** For a script, a template or data. */
export function withoutComments(text: string): string {
  return text.replace(/^[ \t]*(<%-? ?)?#.*/gm, "");
}

/** The file names of the programs that a text could run. */
export function programsIn(text: string): string[] {
  const names: string[] = [];
  for (const [, name = ""] of text.matchAll(PROGRAM)) if (!hasUnknown(name)) names.push(name.toLowerCase());
  return names;
}

/** Tells the values that hold a clue, or that name a script with one. */
export class Sieve {
  private readonly anyScript: RegExp;

  constructor(
    private readonly clue: RegExp,
    private readonly scripts: ReadonlySet<string>,
  ) {
    // Their names hold no sign of a pattern but the dot.
    this.anyScript = new RegExp([...scripts].join("|"), "i");
  }

  keeps(value: Value): boolean {
    if (typeof value === "string") return holdsClue(this.clue, value) || this.scriptsIn(value).length > 0;
    if (isHash(value)) return this.keeps([...value]);
    return isList(value) && value.some((item) => this.keeps(item));
  }

  scriptsIn(text: string): string[] {
    return this.scripts.size > 0 && this.anyScript.test(text)
      ? programsIn(text).filter((name) => this.scripts.has(name))
      : [];
  }

  /** Whether the declaration of a class, or of an instance of a defined type, hands it such a value. */
  isGivenTo({ type, title, settings }: Resource): boolean {
    for (const { value } of settings.values()) if (this.keeps(value)) return true;
    return type !== "class" && this.keeps(title);
  }
}
