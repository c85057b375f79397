import fc from "fast-check";
import { stringify } from "yaml";

const WORDS = [
  ..."a b name pkg.installed yes No on y ~ null 0 0644 089 -010 0x1f 1_000 22:22 80:80 1.10 1e3 -.5 .inf 2024-01-02".split(
    " ",
  ),
  ...[
    "/etc/x.conf",
    "C:\\salt\\x",
    "salt://a/b",
    "a: b",
    "a #b",
    "a#b",
    "it's",
    'say "hi"',
    "é😀",
    "- x",
    "*",
    "[x]",
    " pad ",
    "",
  ],
  ...[
    "one\ntwo\n",
    "one\n\n  two\nthree",
    "end\n\n",
    "a long line of words that a writer will wrap when it runs out of room",
  ],
];

const { data } = fc.letrec((tie) => ({
  data: fc.oneof({ maxDepth: 4 }, fc.constantFrom(...WORDS), fc.array(tie("data"), { maxLength: 3 }), tie("map")),
  map: fc.dictionary(fc.constantFrom(...WORDS.slice(0, 30)), tie("data"), { maxKeys: 4, noNullPrototype: true }),
}));

const style = fc.record({
  indent: fc.constantFrom(1, 2, 4),
  indentSeq: fc.boolean(),
  lineWidth: fc.constantFrom(0, 25, 80),
  minContentWidth: fc.constant(5),
  collectionStyle: fc.constantFrom("any", "any", "flow"),
  defaultStringType: fc.constantFrom("PLAIN", "PLAIN", "QUOTE_SINGLE", "QUOTE_DOUBLE", "BLOCK_FOLDED", "BLOCK_LITERAL"),
  defaultKeyType: fc.constantFrom("PLAIN", "QUOTE_SINGLE"),
});

/** Well-formed YAML in many styles. The failsafe schema leaves `yes` and `0644` unquoted. */
export const yamlText = fc
  .tuple(data, style)
  .map(([value, options]) => stringify({ top: value }, { ...options, schema: "failsafe" }));

const SLIPS = [
  "",
  " ",
  "  ",
  "\n",
  "\n  ",
  ":",
  ": ",
  "- ",
  " # c",
  "'",
  '"',
  "[",
  "]",
  "{",
  "}",
  ",",
  "|",
  "&a ",
  "*a",
  "\\",
];

/** The same after a few slips of the hand. */
export const mistypedYamlText = fc
  .tuple(yamlText, fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom(...SLIPS)), { minLength: 1, maxLength: 2 }))
  .map(([text, slips]) =>
    slips.reduce(
      (result, [at, cut, slip]) =>
        result.slice(0, at % result.length) + slip + result.slice((at % result.length) + cut),
      text,
    ),
  );
