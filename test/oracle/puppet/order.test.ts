import fc from "fast-check";
import { expect, test } from "vitest";
import { Compiler } from "../../../server/puppet/evaluate/compiler.ts";
import { everyWorld } from "../../../server/puppet/evaluate/world.ts";
import { unitsAt } from "../../../server/puppet/project/outline.ts";
import { Project } from "../../../server/puppet/project/project.ts";
import { Graph } from "../../../server/puppet/run/graph.ts";
import { ROOT, workspaceOf } from "../../support/check.ts";
import { askPuppet } from "./real-puppet.ts";

const WRITTEN = [
  "notify { a: require => Notify[c] } notify { b: } notify { c: }",
  "define d () { notify { $title: } } d { a: } notify { b: } d { c: before => Notify[e] } notify { e: }",
  "class a { include b notify { a: } } class b { notify { b: } } include a notify { c: before => Class[a] }",
  "class a { contain b notify { a: } } class b { notify { b: } } include a notify { c: before => Class[a] }",
  "class a { notify { a: } require b } class b { notify { b: } } include a",
  "class a { notify { a: } } class b inherits a { notify { b: } } notify { c: require => Class[b] } include b",
  "stage { s: before => Stage[main] } notify { a: } class b { include c } class c { notify { c: } } class { b: stage => s }",
  "@notify { [a, b, c]: tag => t } notify { d: } -> Notify <| tag == t and title != b |>",
  "notify { a: } Notify { before => Notify[a] } notify { b: } notify { c: before => undef }",
  "notify { a: } notify { b: } notify { c: } Notify <| title == a |> { require +> Notify[c] }",
  "notify { [a, b]: } <- notify { c: } <~ notify { d: before => 'Notify[e]' } notify { e: }",
  'class p { $a = p } class c ($b = "${a}1") inherits p { notify { [$b, "${c::a}2", $title]: } } include c',
  '{ a => [1, 2], b => [] }.each |$k, $v| { $v.each |$i, $n| { notify { "${k}${i}${$n * 2 - 1}": } } }',
  "notify { ['A' == 'a', 'a' in 'BAR', 1 in [2], !undef, '' and 0, 'ab' =~ /^A/].map |$i, $v| { \"${i}${v}\" }: }",
  'notify { [@(A), @("B"/Lt), \'c\\n\\\'\', "\\u00e9\\q\\s"]: }\n  a\n   b\\t\n  | A\n  ${[1][0]}\\t\\\n  c\n  |- B\n',
];

/** Classes, defined types and lone resources in random order, with edges that make no cycle. */
const generated = fc
  .tuple(
    fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 6], { minLength: 7 }),
    fc.array(fc.nat(2), { minLength: 7, maxLength: 7 }),
    fc.array(fc.tuple(fc.nat(6), fc.nat(6)), { maxLength: 6 }),
  )
  .map(([order, kinds, edges]) => {
    const declared = (n: number) =>
      [`notify { n${n}: }`, `pair { n${n}: }`, `class n${n} { pair { c${n}: } notify { n${n}: } } include n${n}`][
        kinds[n]
      ];
    const reference = (n: number) => `${["Notify", "Pair", "Class"][kinds[n]]}[n${n}]`;
    return [
      'define pair () { notify { ["${title}a", "${title}b"]: } }',
      ...order.map(declared),
      ...edges.filter(([a, b]) => a < b).map((edge) => edge.map(reference).join(" -> ")),
    ].join("\n");
  });

function belaysOrder(text: string) {
  const workspace = workspaceOf(new Map([[`${ROOT}/site.pp`, text]]));
  const [world] = everyWorld();
  const compiler = new Compiler(
    new Project(workspace, `${ROOT}/site.pp`),
    world,
    unitsAt(workspace, `${ROOT}/site.pp`).at(-1),
  );
  compiler.compile();
  return new Graph(compiler.catalog).order.filter(({ type }) => type === "notify").map(({ title }) => title);
}

test("catalogs hold the same resources as Puppet's, in the same order", () => {
  const texts = [...WRITTEN, ...fc.sample(generated, { seed: 3, numRuns: 60 })];
  const orders = askPuppet("order.rb", texts);
  expect(texts.map((text) => [text, belaysOrder(text)])).toEqual(texts.map((text, index) => [text, orders[index]]));
});
