const PIECE = /\{\{[\s\S]*?\}\}|\{%[\s\S]*?%\}|"(?:[^"\\]|\\[\s\S])*"|'[^']*'|\\[\s\S]|\S/y;
const QUOTED = /"((?:[^"\\]|\\[\s\S])*)"|'([^']*)'|\\([\s\S])/g;

/** What `shell` and its kin take out of their command line. */
const COMMAND_OPTIONS = /^(creates|removes|chdir|executable|warn|stdin|stdin_add_newline|strip_empty_ends)=/;

interface Token {
  readonly text: string;
  readonly start: number;
}

/** Splits at white space outside quotes and Jinja tags. */
function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  for (let start = 0; start < text.length; start++) {
    let end = start;
    for (PIECE.lastIndex = start; PIECE.test(text); ) end = PIECE.lastIndex;
    if (end > start) tokens.push({ text: text.slice(start, end), start });
    start = end;
  }
  return tokens;
}

/** The words of the `command` module, which no shell reads. */
export function wordsOf(line: string): string[] {
  return tokensOf(line).map(({ text }) =>
    text.replace(QUOTED, (_, double?: string, single?: string, escaped?: string) =>
      double === undefined ? (single ?? escaped ?? "") : double.replace(/\\(["\\])/g, "$1"),
    ),
  );
}

/** Reads `key=value` arguments, before any Jinja in them is rendered. What is left over goes under `cmd`. */
export function keyValueArguments(text: string, isCommand: boolean): Record<string, string> {
  const args: Record<string, string> = {};
  let rest = "";
  let copied = 0;
  for (const { text: token, start } of tokensOf(text)) {
    if (!(isCommand ? COMMAND_OPTIONS : /^\w+=/).test(token)) continue;
    const equals = token.indexOf("=");
    args[token.slice(0, equals)] = token.slice(equals + 1).replace(/^(["'])(.*)\1$/s, "$2");
    rest += text.slice(copied, start);
    copied = start + token.length;
  }
  rest = (rest + text.slice(copied)).trim();
  return rest ? { ...args, cmd: rest } : args;
}
