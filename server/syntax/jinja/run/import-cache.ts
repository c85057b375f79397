import type { Template } from "../syntax/ast.ts";
import { spend, stepsTaken } from "../values/budget.ts";
import { deepCopy, freeze } from "../values/convert.ts";
import { Unknown } from "../values/unknown.ts";
import { type Dict, Instance, type Value } from "../values/value.ts";
import type { Environment } from "./environment.ts";
import { Module } from "./module.ts";
import type { Runtime } from "./runtime.ts";
import type { Binding, Frame } from "./scope.ts";
import { type Question, SPOILT } from "./tape.ts";

type Inherited = Frame["inherited"];

/** One run of an import. Its values are never handed out, only copies of them. */
interface Recording {
  readonly questions: readonly Question[];
  readonly result: Module;
  /** The templates that it imported without context, which later imports of them must share. */
  readonly nested: readonly (readonly [Template, Module])[];
  readonly shared: Dict;
  readonly filters: Environment["filters"];
  readonly guessed: boolean;
  readonly steps: number;
}

const MAX_RECORDINGS = 64;
const recordings = new WeakMap<Template, Recording[]>();

/**
 * Runs an imported template, unless an earlier run asked only questions that have the same answers now.
 * Every file of a formula imports its map.jinja, on every host, and that is most of the work of rendering it.
 */
export function runOrReuse(
  runtime: Runtime,
  template: Template,
  inherited: Inherited,
  run: (inherited: Inherited) => Module,
): Module {
  const { environment, guesser, tape } = runtime;
  const { reuse } = environment;
  if (!reuse || tape.isVoid || template.tags.length === 0) return run(inherited);
  const earlier = recordings.get(template) ?? [];
  const start = tape.questions.length;
  let candidates = earlier.filter(
    ({ filters, nested }) => filters === environment.filters && !nested.some(([other]) => runtime.modules.has(other)),
  );
  for (let [candidate] = candidates; candidate; [candidate] = candidates) {
    const rewind = reuse.checkpoint();
    const difference = firstDifference(candidate, runtime, inherited);
    if (!difference) {
      spend(candidate.steps);
      return restore(candidate, runtime, reuse.shared);
    }
    rewind();
    tape.questions.length = start;
    // Runs ask the same for as long as they get the same answers, so this answer rules out others too.
    candidates = candidates.filter(({ questions }) => questions[difference.index]?.answer === difference.answer);
  }
  const { guessed } = guesser;
  const older = [...runtime.modules.keys()];
  const steps = stepsTaken();
  const firstUse = runtime.moduleUses.length;
  const asker = {};
  guesser.guessed = false;
  tape.listeners++;
  const result = run((name) => {
    const binding = inherited(name);
    tape.note(signatureOf(binding), (_, now) => signatureOf(now(name)), `variable ${name}`, asker);
    return binding;
  });
  tape.listeners--;
  const recording: Recording = {
    questions: tape.askedBy(asker, start),
    result,
    nested: [...runtime.modules].slice(older.length),
    shared: reuse.shared,
    filters: environment.filters,
    guessed: guesser.guessed,
    steps: stepsTaken() - steps,
  };
  guesser.guessed ||= guessed;
  const values = [result, ...recording.nested.map(([, module]) => module)].flatMap((module) =>
    [...module.exports.values()].map(({ value }) => value),
  );
  const isRepeatable =
    !tape.isVoid &&
    recording.questions.every(({ answer }) => answer !== SPOILT) &&
    !runtime.moduleUses.slice(firstUse).some((used) => older.includes(used));
  if (!isRepeatable || !freeze(values, reuse.shared)) return result;
  recordings.set(template, [recording, ...earlier.slice(0, MAX_RECORDINGS - 1)]);
  return restore(recording, runtime, reuse.shared);
}

/** Asks a recording's questions again, up to the first that gets another answer. */
function firstDifference(
  { questions }: Recording,
  runtime: Runtime,
  inherited: Inherited,
): { index: number; answer: unknown } | undefined {
  let index = 0;
  for (const question of questions) {
    const answer = question.ask(runtime, inherited);
    if (answer !== question.answer) return { index, answer };
    index++;
  }
  return undefined;
}

function restore(recording: Recording, runtime: Runtime, shared: Dict): Module {
  const { guesser } = runtime;
  const copies = new Map<Value, Value>([[recording.shared, shared]]);
  const copyOf = ({ template, exports, output }: Module): Module => {
    const copied = new Map<string, Binding>();
    exports.forEach((binding, name) => {
      const value = deepCopy(binding.value, copies);
      copied.set(name, value === binding.value ? binding : { ...binding, value });
    });
    return new Module(template, copied, output, guesser);
  };
  guesser.guessed ||= recording.guessed;
  for (const [template, module] of recording.nested) runtime.modules.set(template, copyOf(module));
  return copyOf(recording.result);
}

/** What must be the same of a variable. A list or a dict could be changed in place, so it spoils the recording. */
function signatureOf(binding: Binding | undefined): unknown {
  if (binding?.doubt || binding?.origin) return SPOILT;
  const value = binding?.value;
  return typeof value === "object" && value !== null ? SPOILT : value;
}

/** The same for a global, where an unknown or a function is the same in every rendering. */
export function signatureOfGlobal(value: Value | undefined, shared: Dict | undefined): unknown {
  if (value instanceof Unknown) return `\0${value.id}`;
  if (value instanceof Instance || (value && value === shared)) return Instance;
  return typeof value === "object" && value !== null ? SPOILT : value;
}
