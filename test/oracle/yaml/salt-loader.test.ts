import fc from "fast-check";
import { expect, test } from "vitest";
import { parseYaml } from "../../../server/syntax/yaml/parse.ts";
import { run } from "../../support/cache.ts";
import { realSalt } from "../../support/salt.ts";
import { mistypedYamlText, yamlText } from "../../support/yaml-texts.ts";

const numRuns = Number(process.env.BELAY_YAML_CASES ?? 3000);

function tagged(node) {
  if (!node) return null;
  if (node.kind === "list") return node.items.map(tagged);
  if (node.kind === "map") return { map: node.entries.map(({ key, value }) => [tagged(key), tagged(value)]) };
  if (!node.isFloat) return node.value;
  const digits = node.value.toExponential(6).replace(/e([-+])(\d)$/, "e$10$2");
  return { float: digits.replace("Infinity", "inf").replace("NaN", "nan") };
}

function compare(texts) {
  const input = JSON.stringify(texts);
  const real = JSON.parse(run(`${realSalt("3008.4")}/bin/python`, [`${import.meta.dirname}/load.py`], { input }));
  return texts.map((text, index) => {
    const { root, errors } = parseYaml(text, "salt");
    return { text, salt: real[index], belay: errors[0] ? { error: errors[0].message } : { value: tagged(root) } };
  });
}

const differs = ({ salt, belay }) => JSON.stringify(salt.value) !== JSON.stringify(belay.value);

test("reads well-formed YAML as Salt does", () => {
  const results = compare(fc.sample(yamlText, { seed: 1, numRuns }));
  expect(results.filter(({ salt }) => !salt.error).length).toBeGreaterThan(numRuns * 0.8);
  expect(results.filter((result) => !result.salt.error && differs(result)).slice(0, 5)).toEqual([]);
});

test("takes a block scalar that starts at its parent's column, as Salt does", () => {
  const results = compare(["a:\n|\n text\nb: 1\n", "- contents:\n  >-\n    one\n    two\n", "a:\n-\n|\n x\n"]);
  expect(results.filter((result) => result.salt.error || differs(result))).toEqual([]);
});

test("takes a colon with no key only where Salt does", () => {
  const refused = [": x", "a: 1\n: x\n", "a:\n  - b:\n    - \n  : x\n", "- : x\n", "{: x}", "[: x]", "a:\n  : x\n"];
  const results = compare([
    ...refused,
    "?\n: x\n",
    "&a : x\n",
    "a:\n  &b :\n   - x\n",
    "!!str : x\n",
    "? \n  # c\n: x",
  ]);
  expect(results.filter(({ salt }) => salt.error).map(({ text }) => text)).toEqual(refused);
  expect(results.filter(({ belay }) => belay.error).map(({ text }) => text)).toEqual(refused);
});

test("takes an escaped quote at the end of a file for no closing one, as Salt does", () => {
  const refused = ["a: 'b''", 'a: "b\\"', "- '", "a: '''"];
  const results = compare([...refused, "a: 'b'''", 'a: "b\\\\"', "a: ''"]);
  expect(results.filter(({ salt }) => salt.error).map(({ text }) => text)).toEqual(refused);
  expect(results.filter(({ belay }) => belay.error).map(({ text }) => text)).toEqual(refused);
});

test("rejects no mistyped YAML that Salt takes, and 19 in 20 of those that it rejects", () => {
  const results = compare(fc.sample(mistypedYamlText, { seed: 2, numRuns }));
  expect(results.filter((result) => !result.salt.error && differs(result)).slice(0, 5)).toEqual([]);
  const rejected = results.filter(({ salt }) => salt.error);
  expect(rejected.length).toBeGreaterThan(numRuns / 10);
  expect(rejected.filter(({ belay }) => belay.error).length / rejected.length).toBeGreaterThan(0.95);
});
