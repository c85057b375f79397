import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { describe, expect, test } from "vitest";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import manifest from "../../../package.json";

await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  async loadGrammar(scope) {
    const { path } = manifest.contributes.grammars.find(({ scopeName }) => scopeName === scope);
    return textmate.parseRawGrammar(readFileSync(path, "utf8"), path);
  },
});
const sls = await registry.loadGrammar("source.sls.belay");
const jinja = await registry.loadGrammar("source.jinja.belay");

/** The innermost scope of each character between « and », which is what a theme colours it by. */
function scopesOf(marked: string, grammar = sls) {
  let stack = textmate.INITIAL;
  const scopes = [];
  for (const line of marked.replace(/[«»]/g, "").split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
    stack = ruleStack;
    for (let at = 0; at <= line.length; at++) scopes.push(tokens.findLast((t) => t.startIndex <= at).scopes.at(-1));
  }
  return [...new Set(scopes.slice(marked.indexOf("«"), marked.indexOf("»") - 1))];
}

const table = (name: string, rows: [string, string][]) =>
  describe(name, () => {
    test.each(rows)("%j is %s", (marked, scope) => expect(scopesOf(marked)).toEqual([scope]));
  });

table("states", [
  ["«#!jinja|yaml»\na: b", "keyword.control.directive.sls"],
  ["«include»:\n  - a", "keyword.control.import.sls"],
  ["«/etc/salt/minion.d/a.conf»:\n  file.managed", "entity.name.type.state.sls"],
  ["«Install the minion»:\n  pkg.installed", "entity.name.type.state.sls"],
  ["{{ a['b: c'] }}«-service»:\n  service.running", "entity.name.type.state.sls"],
  ["a:\n  «pkg».installed:\n    - name: b", "support.function.module.sls"],
  ["a:\n  pkg.«installed»", "entity.name.function.sls"],
  ["a:\n  pkg.installed:\n    - «name»: b", "entity.name.tag.sls"],
  ["a:\n  pkg.installed:\n    - «watch_in»:", "keyword.control.requisite.sls"],
  ["a:\n  cmd.run:\n    - «onlyif»: |\n        true", "keyword.control.requisite.sls"],
  ["a:\n  cmd.run:\n    - «name»: |\n        true", "entity.name.tag.sls"],
  ["{% if a %}\n  - «name»: b{% endif %}", "entity.name.tag.sls"],
  ["    {% if a %}- «name»: b{% endif %}", "entity.name.tag.sls"],
]);

table("values", [
  ["  - source: «salt://a/b.conf»", "string.unquoted.plain.sls"],
  ["  - name: «echo it's#1» # note", "string.unquoted.plain.sls"],
  ["  - name: a «# note»", "comment.line.number-sign.sls"],
  ["  - bg: «True»", "constant.language.sls"],
  ["  - name: «true story»", "string.unquoted.plain.sls"],
  ["  - mode: «0644»", "constant.numeric.sls"],
  ["  - version: «3006.25-1»", "string.unquoted.plain.sls"],
  ["  - name: '«a: # b»'", "string.quoted.single.sls"],
  ["  - name: 'it''s'\n  - «b»: c", "entity.name.tag.sls"],
  ['  - name: "a\n      «b»"', "string.quoted.double.sls"],
  ["a: {cmd.run: [«name»: b, bg: true]}", "entity.name.tag.sls"],
  ["a: {cmd.run: [name: b, bg: «true»]}", "constant.language.sls"],
  ["a: «&shared»\n  b: c", "storage.type.anchor.sls"],
  ["  - name: {{ a }}'s\n  - «b»: c", "entity.name.tag.sls"],
]);

table("block scalars", [
  ["  - contents: |\n      «a: b # it's»\n  - mode: 1", "string.unquoted.block.sls"],
  ["  - contents: |\n      it's\n\n  - «mode»: 1", "entity.name.tag.sls"],
  ["  - contents: |\n      a\n    «mode»: 1", "entity.name.tag.sls"],
  ["  - contents: |\n  - «mode»: 1", "entity.name.tag.sls"],
  ["  - |\n    «a: b»", "string.unquoted.block.sls"],
  ["  - contents: >-\n      a\n{% if b %}\n      «c: d»\n{% endif %}", "string.unquoted.block.sls"],
  ["  - contents: |\n      a\n{% endif %}\n«next»:", "entity.name.type.state.sls"],
  ["  - contents: |\n      a\n\n{{ next }}«-id»:\n  pkg.installed", "entity.name.type.state.sls"],
  ["  - contents: |\n{{ a | indent(6) }}\n      «b: c»", "string.unquoted.block.sls"],
]);

table("Jinja is live wherever Salt runs it", [
  ["  - name: '{{ «a» }}'", "variable.other.jinja"],
  ['  - name: "{{ «pillar»["a"] }}"', "support.class.salt.jinja"],
  ['  - name: "{{ pillar["a"] }}«b»"', "string.quoted.double.sls"],
  ["# {% «if» a %}", "keyword.control.jinja"],
  ["# {{ a }} «still a comment»", "comment.line.number-sign.sls"],
  ["  - contents: |\n      {{ «a» }}", "variable.other.jinja"],
  ["{{ «a» }}:", "variable.other.jinja"],
  ["  - pkgs: [{{ «a» }}, b]", "variable.other.jinja"],
  ["{# a\n«b: {{ c }}»\n#}", "comment.block.jinja"],
  ["{% raw %}«{{ a }}»{% endraw %}", "string.unquoted.raw.jinja"],
  ["{%- raw -%}{{{% endraw %}\n«a»:", "entity.name.type.state.sls"],
]);

table("Jinja expressions", [
  ["{%- «import_yaml» 'a' as b %}", "keyword.control.jinja"],
  ["{% from 'a' import b «with context» %}", "keyword.control.jinja"],
  ["{{ a | «yaml_encode» }}", "support.function.filter.jinja"],
  ["{% if a is not «defined» %}", "support.function.test.jinja"],
  ["{{ pillar.«get»('a') }}", "entity.name.function.jinja"],
  ["{{ '«}}»' }}", "string.quoted.single.jinja"],
  ["{{ {'a': {'b': 1}} | «json» }}", "support.function.filter.jinja"],
  ["{% set a = {\n  'b': «None»,\n} %}", "constant.language.jinja"],
  ["{% set a = 1 «-%}»", "punctuation.definition.template-expression.end.jinja"],
  ["{% if a\n{% endif %}\n«b»:", "entity.name.type.state.sls"],
]);

test("a template has Jinja, and leaves its own text plain", () => {
  expect(scopesOf("it's {{ «a» }}", jinja)).toEqual(["variable.other.jinja"]);
  expect(scopesOf("«it's: # a» {{ b }}", jinja)).toEqual(["source.jinja.belay"]);
});
