// The mistakes that can be planted. They go by patterns in the text, so that Belay's own readers have no say in them.

import type { Dice } from "../../../support/dice.ts";

export interface Mistake {
  /** An SLS file, a top file, or a template that a state delivers. */
  readonly in: "state" | "top" | "template";
  /** Its first group is the text that changes. */
  readonly at: RegExp;
  /** `undefined` where the mistake doesn't fit. `tree` is the text of all the tree's SLS files. */
  make(found: string, dice: Dice, tree: string): string | undefined;
}

/** Two letters swapped, one left out, or one doubled. */
function slip(word: string, dice: Dice) {
  const at = 1 + dice.below(word.length - 2);
  const [head, a, b, tail] = [word.slice(0, at), word[at], word[at + 1], word.slice(at + 2)];
  return dice.pick([head + b + a + tail, head + b + tail, head + a + a + b + tail].filter((each) => each !== word));
}

const IN_TAG = String.raw`\{[{%](?:(?![%}]\})[^\n])*?`;
const INCLUDED = String.raw`^include:\n(?:(?: *-|\{%).*\n)*?`;
const REQUISITE = String.raw`^ +- (?:require|watch|onchanges)(?:_in)?:\n(?: +- \w+: .*\n)*? +- \w+: `;
const FILE_STATE = String.raw`^ +file\.(?:managed|directory):\n(?: +- .*\n)*?`;
const after = (before: string, pattern: string) => new RegExp(`(?<=${before})${pattern}`, "dgm");

const slipIn = (place: Mistake["in"], before: string, pattern: string): Mistake => ({
  in: place,
  at: after(before, pattern),
  make: slip,
});
const rewritten = (place: Mistake["in"], before: string, pattern: string, text: string): Mistake => ({
  in: place,
  at: after(before, pattern),
  make: () => text,
});

export const MISTAKES: Readonly<Record<string, Mistake>> = {
  "source misspelt": slipIn("state", String.raw`^ +- source: salt://\S*/`, String.raw`([a-z]{4,})[\w.-]*$`),
  "source a folder short": rewritten("state", String.raw`^ +- source: salt://\S+/`, String.raw`(\w+/)[\w.-]+$`, ""),
  "import misspelt": slipIn(
    "state",
    String.raw`\{%-? *(?:from|import\w*) [^%]*["'/]`,
    String.raw`([a-z]{3,})\.\w+["']`,
  ),
  "include misspelt": slipIn("state", String.raw`${INCLUDED} *- [\w.-]*`, String.raw`\b([a-z]{3,})$`),
  "include of a folder": rewritten("state", String.raw`${INCLUDED} *- \w[\w.-]*`, String.raw`(\.[\w-]+)$`, ""),
  "top name misspelt": slipIn("top", String.raw`^ +- [\w.-]*`, String.raw`\b([a-z]{3,})$`),
  "matcher misspelt": slipIn("top", "^ +- match: ", String.raw`(\w+)$`),
  "filter misspelt": slipIn("state", String.raw`${IN_TAG}\| *`, "([a-z_]{4,})"),
  "function misspelt": slipIn("state", String.raw`${IN_TAG}salt\[["']\w+\.`, "([a-z_]{3,})"),
  "method misspelt": slipIn(
    "state",
    String.raw`${IN_TAG}\.`,
    String.raw`(split|replace|startswith|items|append|lower|strip)\(`,
  ),
  iteritems: rewritten("state", String.raw`${IN_TAG}\.`, String.raw`(items)\(`, "iteritems"),
  "grain misspelt": slipIn("state", String.raw`${IN_TAG}grains(?:\[["']|\.)`, String.raw`([a-z_]{4,})\b(?!\()`),
  "pillar key misspelt": slipIn("state", String.raw`${IN_TAG}pillar(?:\[["']|\.)`, String.raw`([a-z_]{4,})\b(?!\()`),
  "map key misspelt": slipIn("state", String.raw`\{\{ *(?!grains|pillar|salt)\w+\.`, String.raw`([a-z_]{4,}) *\}\}`),
  "argument missing": rewritten(
    "state",
    "^",
    String.raw`( +- (?:target|pattern|repl|value|device|fstype|m_name): .*\n)`,
    "",
  ),
  "file with no path": rewritten("state", FILE_STATE, String.raw`( +- name: /.*\n)`, ""),
  "source with contents": {
    in: "state",
    at: after(FILE_STATE, String.raw`( +- source: .*\n)(?= +- |\n)`),
    make: (line) => line + line.replace(/source: .*/, "contents: managed by Salt"),
  },
  "mode that is none": {
    in: "state",
    at: after(`${FILE_STATE} +- mode: ["']?`, String.raw`(\d{3,4})\b`),
    make: (mode, dice) => dice.pick([`${mode.slice(0, -1)}8`, "rw-r--r--"]),
  },
  "context outdented": {
    in: "state",
    at: after(String.raw`^    - (?:context|defaults):\n`, String.raw`((?: {8}\w+: .*\n)+)(?! {7})`),
    make: (lines) => lines.replace(/^ {2}/gm, ""),
  },
  "requisite misspelt": slipIn("state", String.raw`${REQUISITE}\S*`, String.raw`(?<![a-z])([a-z]{4,})\S*$`),
  // Where another file names it too, a highstate may well bring it in.
  "include left out": {
    in: "state",
    at: after(INCLUDED, String.raw`( *- \w[\w.-]*\n)(?= *- )`),
    make: (line, _, tree) => (tree.split(line.trimStart()).length === 2 ? "" : undefined),
  },
  "fixed id in a loop": rewritten(
    "state",
    String.raw`^\{%-? for .*\n+[\w/-]+`,
    String.raw`(\{\{[^{}]*\}\})[\w.-]*:$`,
    "one",
  ),
  "arguments only in a branch": {
    in: "state",
    at: after(String.raw`^  \w+\.\w+:\n`, String.raw`((?:    - .*\n)+)\n(?=\S)`),
    make: (lines) => `{% if grains['os_family'] == 'RedHat' %}\n${lines}{% endif %}\n`,
  },
  "template variable misspelt": slipIn("template", String.raw`\{\{ *`, String.raw`([a-z_]{4,})\b`),
  "template key misspelt": slipIn("template", String.raw`\{\{ *\w+(?:\.|\[["'])`, String.raw`([a-z_]{4,})\b(?!\()`),
  "template filter misspelt": slipIn("template", String.raw`${IN_TAG}\| *`, "([a-z_]{4,})"),
  "template block left open": rewritten("template", "", String.raw`(\{%-? *end(?:if|for) *-?%\})`, ""),
};

export interface Target {
  /** Below the root. */
  readonly file: string;
  readonly text: string;
  readonly kind: Mistake["in"];
  /** What to apply so that Salt meets the file. The highstate has no name. */
  readonly sls?: string;
}

export interface Planted extends Target {
  readonly mistake: string;
  readonly line: number;
  readonly change: string;
}

/** Up to `most` mistakes of each kind, each in a copy of its own of one file. */
export function plant(targets: readonly Target[], most: number, dice: Dice): Planted[] {
  const tree = targets.flatMap(({ kind, text }) => (kind === "template" ? [] : text)).join("\n");
  return Object.entries(MISTAKES).flatMap(([mistake, { in: kind, at, make }]) => {
    const places = targets
      .filter((target) => target.kind === kind)
      .flatMap((target) => [...target.text.matchAll(at)].map((match) => ({ target, range: match.indices[1] })));
    const planted: Planted[] = [];
    while (planted.length < most && places.length > 0) {
      const [{ target, range }] = places.splice(dice.below(places.length), 1);
      const [before, found, rest] = [
        target.text.slice(0, range[0]),
        target.text.slice(...range),
        target.text.slice(range[1]),
      ];
      const made = make(found, dice, tree);
      if (made === undefined) continue;
      const change = `${JSON.stringify(found.trim().slice(0, 40))} → ${JSON.stringify(made.trim().slice(0, 40))}`;
      planted.push({ ...target, text: before + made + rest, mistake, line: before.split("\n").length, change });
    }
    return planted;
  });
}
