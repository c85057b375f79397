/** A command's arguments, sorted. An option without a value maps to the empty string. */
export class Arguments {
  readonly operands: string[] = [];
  readonly options: (readonly [name: string, value: string])[] = [];

  /** `names` are separated by spaces, here and below. */
  has(names: string): boolean {
    return this.values(names).length > 0;
  }

  value(names: string): string | undefined {
    return this.values(names).at(-1);
  }

  values(names: string): string[] {
    return this.options.filter(([name]) => isAmong(name, names)).map(([, value]) => value);
  }
}

/** Whether a word is in a list that is separated by spaces. */
export function isAmong(word: string | undefined, list: string): boolean {
  return !!word && list.includes(word) && list.split(" ").includes(word);
}

/**
 * Reads options as getopt does. Those in `valued` take a value.
 * A wrapper's options end at its first operand, since the rest belongs to the command that it runs.
 */
export function unixArguments(args: readonly string[], valued = "", kind?: "wrapper"): Arguments {
  const sorted = new Arguments();
  let ended = false;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (ended || !/^-./.test(arg)) {
      sorted.operands.push(arg);
      ended ||= kind === "wrapper";
    } else if (arg === "--") ended = true;
    else if (arg.startsWith("--")) {
      const [name, value] = splitAt(arg, "=");
      sorted.options.push([name, value ?? (isAmong(name, valued) ? (args[++index] ?? "") : "")]);
    } else {
      for (let at = 1; at < arg.length; at++) {
        const name = `-${arg[at]}`;
        const takesValue = isAmong(name, valued);
        sorted.options.push([name, takesValue ? arg.slice(at + 1) || (args[++index] ?? "") : ""]);
        if (takesValue) break;
      }
    }
  }
  return sorted;
}

/** Reads `/name value`, `/name:value` and `-name value`. Names are given in lower case, without the slash. */
export function windowsArguments(args: readonly string[], valued = "", kind?: "wrapper"): Arguments {
  const sorted = new Arguments();
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    const ended = kind === "wrapper" && sorted.operands.length > 0;
    const [, written, value] = (!ended && /^[/-]([\w?-]+)(?:[:=](.*))?$/s.exec(arg)) || [];
    const name = written?.toLowerCase();
    if (name) sorted.options.push([name, value ?? (isAmong(name, valued) ? (args[++index] ?? "") : "")]);
    else sorted.operands.push(arg);
  }
  return sorted;
}

const COMMON_PARAMETERS = "erroraction ea warningaction wa errorvariable ev outvariable credential";

/** Reads a cmdlet's parameters, which may be shortened. `-Wait:$false` counts as left out. */
export function cmdletArguments(args: readonly string[], valued: string, switches = ""): Arguments {
  const sorted = new Arguments();
  const withValue = `${valued} ${COMMON_PARAMETERS}`;
  const names = `${withValue} ${switches}`.split(" ");
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    const [, written, value] = /^-([A-Za-z]+)(?::(.*))?$/s.exec(arg) ?? [];
    if (!written) sorted.operands.push(arg);
    else if (value?.toLowerCase() !== "false") {
      const short = written.toLowerCase();
      const name = names.includes(short) ? short : (names.find((whole) => whole.startsWith(short)) ?? short);
      sorted.options.push([name, value ?? (isAmong(name, withValue) ? (args[++index] ?? "") : "")]);
    }
  }
  return sorted;
}

/** The text before the first separator, and the text after it if there is one. */
export function splitAt(text: string, separator: string): [string, string | undefined] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + separator.length)];
}

/** Joins words into a Windows command line. */
export function commandLine(words: readonly string[]): string {
  return words.map((word) => (/\s/.test(word) ? `"${word.replaceAll('"', '\\"')}"` : word)).join(" ");
}
