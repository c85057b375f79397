// Jinja that is sure to fail, and what to write instead.

const marked = (text: string, words: string) => text.replace("§", `  # error: ${words}`);
/** `§` marks the line of the finding. */
const mended = (wrong: string, right: string, words: string) => ({ files: marked(wrong, words), fixed: right });
const within = (frame: string, wrong: string, right: string, words = `Write "${right}"`) =>
  mended(frame.replace("…", wrong), frame.replace("§", "").replace("…", right), words);
const printed = (wrong: string, right: string, words?: string) =>
  within("{% set ports = [2, 1] %}\na-{{ … }}: test.nop§", wrong, right, words);
const tested = (wrong: string, right: string, words: string) =>
  within("{% if … %}§\na: test.nop\n{% endif %}", wrong, right, words);
const BRANCHES = "{% if 1 > 2 %}\na: test.nop\n{% … 2 > 1 %}§\nb: test.nop\n{% endif %}";
const MAP = { "web/map.jinja": "{% set web = {'port': 80} %}" };
const imported = (wrong: string, right: string | undefined, words = 'Did you mean "web"') => ({
  files: { "web/init.sls": marked(wrong, words), ...MAP },
  fixed: right && { "web/init.sls": right },
});

export const REMEDIES = {
  elseif: within(BRANCHES, "elseif", "elif"),
  "else if": within(BRANCHES, "else if", "elif"),
  "end if": within("{% if true %}\na: test.nop\n{%- … %}§", "end if", "endif"),
  "a slip in an end": within("{% for a in 'b' %}\na: test.nop\n{% … %}§", "endfro", "endfor"),
  "no set": within("{% … = 1 %}§\na-{{ port }}: test.nop", "port", "set port"),
  "no do": within("{% set a = [] %}\n{% …(1) %}§\na: test.nop", "a.append", "do a.append"),
  "a statement in braces": mended(
    "{{ if true }}§\na: test.nop\n{{ endif }}",
    "{% if true %}\na: test.nop\n{% endif %}",
    "{% if true %}",
  ),
  "a statement in braces, after a no-break space": mended(
    "{{\u00a0if true }}§\na: test.nop\n{{ endif }}",
    "{%\u00a0if true %}\na: test.nop\n{% endif %}",
    "if true %}",
  ),
  "C's operators, also inside a text": tested("1&&!0 || 'a && b'", "1 and not 0 or 'a && b'", '"and"'),
  "one equals sign, beside an argument": tested("'1' | int(base = 10) = 1", "'1' | int(base = 10) == 1", '"=="'),
  "three equals signs": tested("1 === 1", "1 == 1", '"=="'),
  "a tag in a tag": tested("{{ 1 + 1 }} * 2 == {{ grains.os }}", "(1 + 1) * 2 == grains.os", "(1 + 1)"),
  "a call of the grains": printed("grains('id')", "grains['id']"),
  "a call of the pillar": printed("pillar('a') | default(1)", "pillar['a'] | default(1)", "pillar['a']"),
  "a lookup in a method": printed("pillar.get['a', 1]", "pillar.get('a', 1)", "('a', 1)"),
  "a lookup in a function": printed("salt['pillar.get']['a']", "salt['pillar.get']('a')", "('a')"),

  len: printed("len(ports)", "ports | length", "length"),
  "len, with a sign and of a sum": printed("-len(ports + ports)", "-((ports + ports) | length)", "length"),
  "sorted, with a lookup": printed("sorted(ports)[0]", "(ports | sort)[0]", "sort"),
  "str in itself": printed("str(str(1))", "1 | string | string", "string"),
  null: tested("null", "none", '"none"'),
  "a slip in a variable": printed("prots[0]", "ports[0]", '"ports"'),
  "a slip in one of Salt's": printed("grain.id", "grains.id", '"grains"'),
  "a map that is not imported": {
    files: { "web/init.sls": "#!jinja|yaml\na-{{ web.port }}: test.nop  # error: web/map.jinja", ...MAP },
    fixed: {
      "web/init.sls": '#!jinja|yaml\n{% from "web/map.jinja" import web with context %}\na-{{ web.port }}: test.nop',
    },
  },
  "a slip in an imported name": imported(
    "{% from 'web/map.jinja' import wbe %}\na-{{ wbe.port }}-{{ wbe.port }}: test.nop§",
    "{% from 'web/map.jinja' import web %}\na-{{ web.port }}-{{ web.port }}: test.nop",
  ),
  "a slip in a name that is imported under another": imported(
    "{% from tpldir ~ '/map.jinja' import wbe as site %}\na-{{ site.port }}: test.nop§",
    "{% from tpldir ~ '/map.jinja' import web as site %}\na-{{ site.port }}: test.nop",
  ),
  "a slip in a member of an imported template": imported(
    "{% import 'web/map.jinja' as map %}\na-{{ map.wbe.port }}: test.nop§",
    "{% import 'web/map.jinja' as map %}\na-{{ map.web.port }}: test.nop",
  ),
  "an imported name that is like none": imported(
    "{% from 'web/map.jinja' import settings %}\na-{{ settings.port }}: test.nop§",
    undefined,
    'It sets "web"',
  ),
  "a key with no quotes": printed("grains[id]", "grains['id']", "quotes"),
  "a tag in a comment": marked("# {{ old.port }}§\na: test.nop", '"{#"'),
  "a name that a loop set": marked("{% for a in 'b' %}{% set c = a %}{% endfor %}\n{{ c }}: test.nop§", "namespace"),
  "a template of Go's": marked("{{ if eq .Name 'a' }}§", "Expected"),
  "a name that is like nothing": marked("{% set ports = 1 %}\n{{ hosts }}: test.nop§", "'hosts' is undefined"),
};
