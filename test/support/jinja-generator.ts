import type { Dice } from "./dice.ts";

/** Each rule lists its leaves, then its other forms. `<S>` stands for another rule's text. */
export type Grammar = Record<string, [leaves: string[], forms: string[]]>;

export const lines = (text: string) => text.trim().split(/\s*(?:\n|§)\s*/);

export function expand(grammar: Grammar, rule: string, depth: number, dice: Dice): string {
  const [leaves, forms] = grammar[rule];
  const form = dice.pick(depth <= 0 || forms.length === 0 || dice.below(6) === 0 ? leaves : forms);
  return form.replace(/<([A-Z]+)>/g, (_, inner) => expand(grammar, inner, depth - 1 - dice.below(2), dice));
}

/** The variables that the grammar's leaves name. */
export const PRELUDE =
  "{% set s = 'salt-minion' %}{% set n = 3 %}{% set l = [3, 1, 2] %}{% set w = ['b', 'A', 'c d'] %}" +
  "{% set d = {'a': 1, 'B': 'two', 'items': [1]} %}{% set x = 0 %}{% set ns = namespace(v=0) %}" +
  "{% set r = [{'k': 'b', 'v': 2}, {'k': 'A', 'v': 1}, {'k': 'b', 'v': 0}] %}" +
  "{% macro m(a, b=n) %}[{{ a }}|{{ b }}]{% endmacro %}";

export const LIBRARY = {
  "lib.j2":
    "{% set v = [1] %}{% set _p = 1 %}{% macro f(a) -%}\n ({{ a }}{{ s | default('-') }})\n{%- endmacro %}text\n",
  "part.j2": "{{ x | default('no x') }}\n{% set s = 'inner' %}{{ s }}\n",
  "base.j2": "A{% block one %}1{{ n | default(0) }}{% endblock %}B{% block two %}2{% endblock two %}\n",
};

/** S is a string, I an integer, F a float, B a boolean, L a list of integers, W one of strings, D a dict. */
export const JINJA: Grammar = {
  S: [
    lines(
      String.raw`s § '' § 'a' § 'a b  c' § ' Pad ' § "it's" § 'x.y.z' § 'é€😀' § 'l1\nl2\n\nl3' § '12' § '-3.5' § 'A-b_C' § "q\"'\\" § 'a' "b" § '\x41\u00e9\d'`,
    ),
    lines(`(<S> ~ <V>) § (<S> + <S>) § (<S> * <N>) § <S>[<N>:] § <S>[:<N>] § <S>[::-1] § <S>[<N>:<N>:2] § (<S>|upper)
      (<S>|lower) § (<S>|title) § (<S>|capitalize) § (<S>|trim) § (<S>|trim('a ')) § (<S>|center(<N> + 6)) § (<V>|string)
      (<S>|replace(<S>, <S>)) § (<S>|replace('a', 'o', 1)) § (<S>|indent(<N>)) § (<S>|indent(2, true, blank=true))
      (<S>|truncate(5, <B>, '.', 0)) § (<S>|reverse) § (<W>|join(<S>)) § (<L>|join) § (r|join('/', attribute='k'))
      <S>.upper() § <S>.title() § <S>.swapcase() § <S>.strip() § <S>.lstrip('a s') § <S>.rstrip('nz') § <S>.zfill(5)
      <S>.replace(<S>, '_') § <S>.join(<W>) § <S>.ljust(6, '.') § <S>.center(<N> + 5, '*') § <S>.removeprefix('s')
      <S>.partition(<S>)[<N>] § <S>.rpartition('.')[2] § ('%s:%r' % (<V>, <V>)) § ('%5s|%-4d|%03d|%x' % (<S>, <I>, <I>, <I>))
      ('%.2f %e %g' % (<F>, <F>, <F>)) § ('%(a)s%%' % <D>) § ('%s-%s'|format(<V>, <I>)) § '{} {}'.format(<V>, <V>)
      '{0!r:>8}{k:03d}{{}}'.format(<S>, k=<I>) § '{:,}|{:+.1f}|{:^7}|{:#x}'.format(<I> * 999, <F>, <S>, <I>)
      '{0[a]}'.format(d) § (<S> if <B> else <S>) § (<S> or <S>) § (nothing|default(<S>)) § (<S>|d('z', true)) § m(<V>)
      m(b=<V>, a=1) § m(*<L>[:1], **{'b': 2}) § (<S>|urlencode) § (<D>|urlencode) § (<S>|e|string ~ '') § (<I>|abs * 999)|filesizeformat
      (<J>|tojson ~ '') § (<D>|tojson(2) ~ '') § (<W>|max) § (<W>|first) § <S>[<N>]`),
  ],
  N: [lines("0 § 1 § 2 § -1 § -2 § n"), []],
  I: [
    lines("n § 0 § 1 § 7 § 42 § (-5) § 0x1F § 1_000"),
    lines(`(<I> + <I>) § (<I> - <I> * <I>) § (<I> // <I>) § (<I> % <I>) § (<I> ** 2) § (-<I>) § (<S>|length) § (<L>|count)
      (<L>|sum) § (<L>|min) § (<L>|last) § (<S>|int) § (<F>|int) § (<S>|int(7, 16)) § (<I>|abs) § <S>.find(<S>) § <S>.rfind('a', 1)
      <S>.count('a') § <L>[<N>] § <L>.index(<I>) § <L>.count(1) § (<S>|wordcount) § (r|sum(attribute='v')) § l.0 § d.a
      (<B> + 1) § (<I>|round(-1)) § (2 + 3 * 2 ** 2 - 1)`),
  ],
  F: [
    lines("1.0 § 2.5 § 0.125 § (-0.5) § 1e3 § 1.5e-7 § 3006.10"),
    lines(`(<I> / <I>) § (<F> + <I>) § (<F> * <F>) § (<F> // 2) § (<F> % 2) § (<S>|float) § (<I>|float) § (<F>|round)
      (<F>|round(2)) § (<F>|round(1, 'floor')) § (<F>|abs)`),
  ],
  B: [
    lines("true § False"),
    lines(`(<V> == <V>) § (<V> != <V>) § (<I> < <I> <= <I>) § (<S> >= <S>) § (<L> > <L>) § (<F> > <I>) § (<S> in <S>)
      (<I> not in <L>) § (<S> in <D>) § (not <V>) § (<B> and <B>) § (<B> or not <B>) § (<V> is <T>) § (<V> is not <T>)
      (<I> is divisibleby 3) § (<I> is odd) § (<I> is in <L>) § (<I> is gt(1)) § (<S> is lower) § <S>.startswith(<S>)
      <S>.endswith(('c', 'n')) § <S>.isdigit() § <S>.isalpha() § <S>.istitle() § (d.nothing is defined) § (<V> is sameas true)`),
  ],
  T: [
    lines(
      "none § string § number § integer § float § mapping § iterable § sequence § boolean § true § defined § callable",
    ),
    [],
  ],
  L: [
    lines("l § [] § [1] § [2, 2, 0,]"),
    lines(`[<I>, <I>] § (<L> + <L>) § (<L> * 2) § <L>[<N>:] § <L>[::-1] § (<L>|sort) § (<L>|sort(reverse=true)) § <L>.copy()
      (<L>|reverse|list) § (<L>|unique|list) § (<L>|select('odd')|list) § (<L>|reject|list) § (<L>|select('>', <I>)|list)
      (range(<N>)|list) § (range(<N>, 9, 3)|list) § (<W>|map('length')|list) § (r|map(attribute='v')|list)`),
  ],
  W: [
    lines("w § [] § ['x']"),
    lines(`[<S>, <S>] § <S>.split() § <S>.split(<S>) § <S>.split(None, 1) § <S>.rsplit('.', 1) § <S>.rsplit(maxsplit=1)
      <S>.splitlines() § (<S>|list) § (<W>|sort) § (<W>|sort(case_sensitive=true)) § (<W>|unique|list) § (<D>|list)
      (<W>|map('upper')|list) § (<W>|map('replace', 'a', 'b')|list) § (r|selectattr('v')|map(attribute='k')|list)
      (r|rejectattr('k', 'equalto', 'b')|map(attribute='z', default='-')|list)`),
  ],
  D: [
    lines("d § {} § {'a': none}"),
    lines("{<S>: <J>, 'a': <J>} § dict(a=<J>, z=1) § dict(<D>, b=2) § dict([('a', <I>)]) § <D>.copy()"),
  ],
  J: [lines("none § 1 § s"), lines("<S> § <I> § <F> § <B> § <L> § <W> § <D>")],
  V: [
    lines("none § s § n § l § d § x § ()"),
    lines(`<S> § <S> § <S> § <I> § <I> § <F> § <B> § <B> § <L> § <W> § <D> § (<J>,) § (<J>, <J>) § <D>.get(<S>) § <D>.get('B', <J>)
      d['items'] § (<D>.items()|list) § (<D>|dictsort) § (<J> and <J>) § (<J> or <J>) § (<L>|batch(2, 0)|list) § (<L>|slice(2)|list)
      (r|groupby('k')|map('list')|list) § (r|sort(attribute='k,v')) § (r|min(attribute='v')) § (<D>|items|list) § {1: 2, true: 3, (1, 'a'): 4}
      (<J> + <J>) § (<J> < <J>) § (<J>|length) § (<J>|list) § (<J>|int) § (<J>|first) § (<J>[<J>]|default('no'))`),
  ],
  O: [["{%", "{%", "{%-", "{%+"], []],
  C: [["%}", "%}", "-%}", "+%}"], []],
  X: [
    ["", "text", " ", "\n", "  a: b\n", "\n  ", " { } % # ", "{{ x }}", "{{ l }}", "{{ ns.v }}", "{{ d }}"],
    [
      ...lines(`{{ <V> }} § {{ <V> }} § {{- <V> -}} § {{ <D>.keys() }}{{ <D>.values() }}{{ range(<N>) }} § {{ <S> if <B> }} § {{ <I>, <S> }}
        <X><X> § <X><X><X> § <X><X><X> § {# <X> #} § {#- note -#} § <O> raw %} {{ x }} <O> endraw <C> § <O> set x = <V> <C>
        <O> set x, n = <I>, 2 <C> § <O> set ns.v = <I> <C> § <O> set x <C><X><O> endset <C> § {% set x | upper %}<X>{% endset %}
        <O> if <V> <C><X><O> endif <C> § <O> if <B> <C><X><O> elif <V> <C><X><O> else <C><X><O> endif <C>
        <O> for x in <L>[:3] <C><X><Y><O> endfor <C> § {% for x in <W> if x != 'b' %}<Y><X>{% else %}<X>{% endfor %}
        {% for k, x in <D>|dictsort %}{{ k }}<Y>{% endfor %} § {% for g in r|groupby('k') %}{{ g.grouper }}{{ g.list }}{% endfor %}
        {% for x in [[1, [2]], 3] recursive %}{{ loop(x) if x is iterable else x ~ loop.depth }}{% endfor %}
        {% for x in [1, 5, 5] if x not in l %}{% do l.append(x) %}<X>{% endfor %} § {% do l.append(<I>) %} § {% do l.extend(<L>) %}
        {% do l.sort() %} § {% do l.insert(<N>, 9) %} § {{ l.pop() }} § {% do l.remove(1) %} § {% do d.update(<D>, z=1) %}
        {{ d.pop('a', 0) }} § {{ d.setdefault(<S>, 1) }} § {% with x = <V>, y = x %}<X>{{ y }}{% endwith %}
        <O> filter upper|trim <C><X><O> endfilter <C> § {% macro k(x=<I>) <C><X>{{ varargs }}{{ kwargs }}<O> endmacro %}{{ k() }}{{ k(1, 2, z=3) }}
        {% macro c() %}<{{ caller(<I>) }}>{% endmacro %}{% call(x) c() %}<X>{% endcall %} § {{ m() }} § {{ m(1, 2, 3) }} § {{ nothing }}
        {% import 'lib.j2' as lib %}{% do lib.v.append(2) %}{{ lib.f(lib.v) }}{{ lib }}{{ lib._p is defined }}
        {% from 'lib.j2' import f as g, v with context %}{{ g(v) }} § <O> include 'part.j2' <C> 
        {% include ['no.j2', 'base.j2'] %} § {% include 'no.j2' ignore missing %} § {% set j = joiner('|') %}{{ j() }}<X>{{ j() }}
        {% set y = cycler(1, 2) %}{{ y.next() }}{{ y.next() }}{{ y.current }}`),
      "<X>\n<X>",
      "\n  <X> \n",
    ],
  ],
  Y: [
    lines(`{{ loop.index }}/{{ loop.length }} § {{ loop.first }}{{ loop.last }} § {{ loop.revindex0 }} § {{ loop.cycle('a', 'b') }}
      {{ loop.previtem|d('-') }}{{ loop.nextitem|d('-') }} § {{ loop.changed(x) }} § {% if <B> %}{% break %}{% endif %}.
      {% if loop.index is even %}{% continue %}{% endif %}, § {{ n }}{% set n = 9 %}`),
    [],
  ],
  TEMPLATE: [
    [""],
    [
      ...Array(12).fill("<X><X>"),
      "<X>{% include 'part.j2' without context %}",
      "{% extends 'base.j2' %}dropped{% block one %}{{ <V> }}{{ super() }}{{ self.two() }}{% endblock %}",
    ],
  ],
};
