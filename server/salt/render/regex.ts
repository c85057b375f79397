import { inTime, mayBeSlow } from "../../base/text/slow-patterns.ts";
import { spend, spendTime } from "../../syntax/jinja/values/budget.ts";
import { asExactText, type Given, isTrue } from "../../syntax/jinja/values/coerce.ts";
import { notKnown, OverBudget } from "../../syntax/jinja/values/failure.ts";

const SPELLINGS: Readonly<Record<string, string>> = { "\\A": "(?<![^])", "\\Z": "(?![^])", "(?P<": "(?<" };

/** A Python pattern. One that JavaScript has no equal for is unknown. */
function compile(pattern: string, ignoreCase: boolean, multiline: boolean, flags: string): RegExp {
  const [inline = "", letters = ""] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const all = new Set(flags + letters + (ignoreCase ? "i" : "") + (multiline ? "m" : ""));
  const respell = (piece: string, group: string | undefined): string => {
    if (piece === "$" && !all.has("m")) return "(?=\\n?$)";
    if (piece.startsWith("[")) return piece.replace(/^(\[\^?)\]/, "$1\\]");
    return group ? `\\k<${group}>` : (SPELLINGS[piece] ?? piece.replace("{,", "{0,"));
  };
  const source = pattern
    .slice(inline.length)
    .replace(/\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?P<|\(\?P=(\w+)\)|\{,|\$/gs, respell);
  try {
    return new RegExp(source, [...all].join(""));
  } catch {
    return notKnown();
  }
}

/** Runs a match, under a timeout if the pattern could backtrack for long on this text. */
function guarded<T>(regex: RegExp, text: string, work: () => T): T {
  if (!mayBeSlow(regex, text)) return work();
  const started = process.cpuUsage();
  const match = inTime(work);
  spendTime(process.cpuUsage(started).user);
  if (!match) throw new OverBudget("A regular expression in this template takes too long.");
  return match.result;
}

/** `re.search`, or `anchored`, `re.match`, for a filter's text, pattern and two flags. */
export function search(
  [text, pattern, ignoreCase, multiline]: readonly Given[],
  anchored: boolean,
): RegExpExecArray | null {
  const subject = asExactText(text);
  const regex = compile(asExactText(pattern), isTrue(ignoreCase), isTrue(multiline), anchored ? "y" : "");
  return guarded(regex, subject, () => regex.exec(subject));
}

/** `re.sub`. */
export function substitute([text, pattern, replacement, ignoreCase, multiline]: readonly Given[]): string {
  const subject = asExactText(text);
  const regex = compile(asExactText(pattern), isTrue(ignoreCase), isTrue(multiline), "g");
  const respell = (piece: string, number?: string, name?: string): string => {
    const group = number ?? name;
    if (group === undefined) return { $: "$$", "\\n": "\n", "\\t": "\t", "\\r": "\r", "\\\\": "\\" }[piece] ?? piece;
    return group === "0" ? "$&" : /^\d/.test(group) ? `$${group.padStart(2, "0")}` : `$<${group}>`;
  };
  const by = asExactText(replacement).replace(/\\(\d\d?)|\\g<(\w+)>|\\.|\$/g, respell);
  spend((subject.length * by.length) / 256);
  return guarded(regex, subject, () => subject.replace(regex, by));
}
