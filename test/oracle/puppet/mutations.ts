import fc from "fast-check";

const PIECES = [
  ..."{}[](),;:'\"$|/\\*@#?!-.=\n ",
  ..."=> +> -> ~> <| |> ${ @@ :: if else unless case default type function class node in and undef include".split(" "),
  ..."$x Foo foo foo-bar 1 09 1.5 /x/ @(E) {} [] () ||".split(" "),
];

/** Texts that each differ from one of `texts` by a slip of the hand: a word or line lost, doubled, added or changed. */
export function mutationsOf(texts: string[], count: number, seed: number) {
  const sources = texts.map((text) => text.replace(/^\s*#.*\n/gm, "")).filter((text) => text && text.length < 5000);
  const choice = fc.noBias(fc.nat());
  return fc
    .sample(fc.tuple(choice, choice, choice, choice), { seed, numRuns: count })
    .map(([file, place, how, what]) => {
      const byLine = how % 7 > 4;
      const units = sources[file % sources.length].match(byLine ? /.*\n|.+/g : /\w+|\s+|./gs) ?? [];
      const at = place % units.length;
      const [unit, piece] = [units[at], PIECES[what % PIECES.length]];
      units[at] = ["", piece, unit + piece, `${unit} ${piece} `, unit + unit, "", unit + unit][how % 7];
      return units.join("");
    });
}
