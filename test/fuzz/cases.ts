import fc from "fast-check";
import { allRules } from "../../server/analysis/rules/index.ts";
import { dedent } from "../../server/base/text/dedent.ts";
import { FIX_SAMPLES } from "../unit/ansible/fix-samples.ts";
import { ALL_SAMPLES } from "../unit/pitfalls/support/all.ts";
import { FIX_CASES, UNLOCKED_UPGRADES } from "../unit/puppet/fix-cases.ts";

const PIECES = [
  ...`{{ }} {% %} {# #} {%- -%} ( ) [ ] { } " ' \\ : , . | & * # $ \${ $( @( => -> ~> <| |> <<EOF @" "@ ^ % ; = - ? ! \` / é 😀 0 1e999`.split(
    " ",
  ),
  ...[
    "\n",
    "\n  ",
    "\n    - ",
    " ",
    "\t",
    "\r",
    ": ",
    "\0",
    "{% if pillar.a %}",
    "{% else %}",
    "{% endif %}",
    "{{ grains.os }}",
    " # note",
    " &a ",
    " *a",
  ],
];

/** Texts as they are halfway through an edit: parts cut, doubled, moved, swapped, typed in and put in branches. */
function mutated(texts: string[]) {
  const step = fc.tuple(fc.nat(9), fc.nat(1 << 20), fc.nat(1 << 20), fc.constantFrom(...PIECES));
  return fc.tuple(fc.constantFrom(...texts), fc.array(step, { minLength: 1, maxLength: 4 })).map(([text, steps]) =>
    steps.reduce((current, [kind, first, second, piece]) => {
      const units = current.match(kind > 4 ? /.*\n|.+/g : /\w+|\s+|./gsu) ?? [""];
      const [at, other] = [first % units.length, units[second % units.length]];
      const put = [
        [piece],
        [piece, units[at]],
        [],
        [other],
        [piece.repeat(40)],
        [],
        [other, units[at]],
        [`  ${units[at]}`],
        [`{% if pillar.a %}\n${units[at]}{% endif %}\n`],
        [`{% if pillar.a %}\n${units[at]}{% else %}\n${other}{% endif %}\n`],
      ][kind];
      return units.toSpliced(at, 1, ...put).join("");
    }, text),
  );
}

const treeOf = (files) => Object.entries(files).map(([name, text]) => [name, dedent(text)]);

/** The rules' own examples. */
const EXAMPLES = allRules.flatMap(({ bad, good }) => [bad, good]).map(treeOf);

/** The unit tests' trees, which reach every form of every fix. */
const FAULTY = [
  ...ALL_SAMPLES.flatMap(({ files, expected }) => (expected.length > 0 ? files : [])),
  ...Object.values(FIX_SAMPLES).map(([, source]) => ({ "site.yml": source })),
  ...[...Object.values(FIX_CASES).flatMap(Object.values), ...Object.values(UNLOCKED_UPGRADES)].map(([source]) => ({
    "manifests/site.pp": source,
  })),
].map(treeOf);

export function textsEnding(ending: RegExp, ...more: string[]) {
  return mutated([...EXAMPLES.flat().flatMap(([name, text]) => (ending.test(name) ? text : [])), ...more]);
}

/** An example tree with one file changed. */
export const trees = fc.oneof(
  ...[...EXAMPLES, ...FAULTY].flatMap((files) =>
    files.map(([name, text]) => mutated([text]).map((changed) => ({ ...Object.fromEntries(files), [name]: changed }))),
  ),
);

export const JINJA = [
  `{%- macro m(a, b=[1, 2]) -%}{{ caller(a) if caller else b | join(",") }}{%- endmacro %}
{% set ns = namespace(n=0) %}{% for k, v in {"a": 1, "b": (2, 3)} | dictsort if v is not none %}
{% set ns.n = ns.n + loop.index ** 2 // 3 %}{% if k == "b" %}{% break %}{% endif %}{% else %}none{% endfor %}
{% call(x) m("%05d" % ns.n) %}{{ x[1:-1:2] ~ "{:>4}".format(1.5) }}{% endcall %}{% raw %}{{ {% endraw %}`,
  `{% load_yaml as d %}a: [1, {b: c}]{% endload %}{% do d.update(salt["pillar.get"]("x:y", {}, merge=True)) %}
{% set m = salt["grains.filter_by"]({"Debian": {"p": "a"}, "default": {}}, merge=d) %}{% filter upper | indent(2) %}
{{ m | yaml }} {{ d.a | selectattr("b", "defined") | map(attribute="b") | list | json }}{% endfilter %}
{% with z = "a.b".split(".") %}{{ z | regex_replace("a+", "b") }}{% endwith %}{% block b %}{{ tpldir }}{% endblock %}`,
];

export const POWERSHELL = [
  `function Go($n) { if ($n -eq "a") { Restart-Service -Name salt-minion -Force } else { & "C:\\x.exe" /S } }
$a = @{b = @(1, 2)}; try { Go $($a.b[0]) | Out-Null } catch { exit 1 } <# note #>
Start-Process msiexec -ArgumentList '/i', "$env:TEMP\\Salt-Minion-3006.msi" -Wait; $t = @"
x
"@`,
];

export const CMD = [
  `@echo off\nset "N=salt-minion"\nif exist C:\\x (net stop %N% ^\n && sc start %N%) else echo no > nul
for %%a in (1 2) do start /b cmd /c "timeout /t 5 & shutdown /r /t 0"
schtasks /create /tn x /sc once /st 00:00 /tr "net start salt-minion" & rem done`,
];

export const SHELL = [
  `f() { for n in a salt-minion; do sudo -u root sh -c "systemctl restart $n" || return 1; done; }
case "$1" in a) f ;; *) nohup apt-get install -y salt-minion=\${V:-3006} >/dev/null 2>&1 & ;; esac
at now + 1 minute <<EOF\nreboot\nEOF\nwhile kill -0 $PPID; do sleep 1; done; kill $(pgrep salt-minion)`,
];
