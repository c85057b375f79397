// Every file of a formula imports its map.jinja, on every host, and that is most of the work of rendering it. So each
// run of an import is recorded with all that it asked of the world, and a later import that gets the same answers
// takes a copy of its result.

import type { Template } from "../syntax/ast.ts";
import { spend, stepsTaken } from "../values/budget.ts";
import { collectionsIn, deepCopy, freeze } from "../values/convert.ts";
import { Unknown } from "../values/unknown.ts";
import { type Dict, Instance, type Value } from "../values/value.ts";
import type { Reuse } from "./environment.ts";
import { Module } from "./module.ts";
import type { Recording } from "./recordings.ts";
import type { Runtime } from "./runtime.ts";
import type { Binding, Frame, Part } from "./scope.ts";
import { type Question, SPOILT } from "./tape.ts";

type Inherited = Frame["inherited"];
type Run = (inherited: Inherited) => Module;

/** Runs an imported template, unless an earlier run asked only questions that have the same answers now. */
export function runOrReuse(runtime: Runtime, template: Template, inherited: Inherited, run: Run): Module {
  const { reuse } = runtime.environment;
  if (!reuse || runtime.tape.isVoid) return run(inherited);
  const earlier = findRecording(runtime, reuse, template, inherited);
  if (earlier) {
    spend(earlier.steps);
    return restore(earlier, runtime, reuse.shared);
  }
  const older = new Map(runtime.modules);
  const { recording, questions } = record(runtime, reuse, inherited, run);
  // A module that had run before is the importer's: a copy of the result could neither change it nor share its data.
  const borrowed = questions.map(({ topic }) => older.get(topic as Template)).filter((module) => module !== undefined);
  const values = valuesOf([recording.result, ...recording.nested]);
  const isRepeatable =
    !runtime.tape.isVoid &&
    questions.every(({ answer }) => answer !== SPOILT) &&
    borrowed.every((module) => module.isUnchanged) &&
    (borrowed.length === 0 || !shareData(values, valuesOf(borrowed), reuse.shared));
  if (!isRepeatable || !freeze(values, reuse.shared)) return recording.result;
  reuse.recordingsOf(template).add(questions, recording);
  return restore(recording, runtime, reuse.shared);
}

/** Asking has the effects that the import would have had. They are undone where no recording fits, and it runs after all. */
function findRecording(
  runtime: Runtime,
  reuse: Reuse,
  template: Template,
  inherited: Inherited,
): Recording | undefined {
  const undoings = [reuse.checkpoint(), runtime.tape.checkpoint()];
  const found = reuse.recordingsOf(template).find(({ ask }) => ask(runtime, inherited));
  if (found) return found;
  for (const undo of undoings) undo();
  runtime.guesser.guessed = false;
  return undefined;
}

function record(
  runtime: Runtime,
  { shared }: Reuse,
  inherited: Inherited,
  run: Run,
): { recording: Recording; questions: Question[] } {
  const { tape, modules, guesser } = runtime;
  const [stepsBefore, modulesBefore] = [stepsTaken(), modules.size];
  const { result, questions } = tape.record((asker) =>
    run((name, part) => {
      const binding = inherited(name, part);
      const topic = part ? undefined : `variable ${name}`;
      tape.note(signatureOf(binding, part), (_, now) => signatureOf(now(name, part), part), topic, asker);
      return binding;
    }),
  );
  const nested = [...modules.values()].slice(modulesBefore);
  return {
    recording: { result, nested, shared, guessed: guesser.guessed, steps: stepsTaken() - stepsBefore },
    questions,
  };
}

function restore(recording: Recording, runtime: Runtime, shared: Dict): Module {
  const { guesser } = runtime;
  const copies = new Map<Value, Value>().set(recording.shared, shared);
  const copyOf = (original: Module): Module => {
    const exports = new Map<string, Binding>();
    original.exports.forEach((binding, name) => {
      const value = deepCopy(binding.value, copies);
      exports.set(name, value === binding.value ? binding : { ...binding, value });
    });
    return new Module(original.template, exports, original.output, guesser, original);
  };
  guesser.guessed ||= recording.guessed;
  for (const module of recording.nested) runtime.modules.set(module.template, copyOf(module));
  return copyOf(recording.result);
}

function valuesOf(modules: readonly Module[]): Value[] {
  return modules.flatMap(({ exports }) => [...exports.values()].map(({ value }) => value));
}

function shareData(some: readonly Value[], others: readonly Value[], shared: Dict): boolean {
  const theirs = collectionsIn(others, shared);
  return [...collectionsIn(some, shared)].some((collection) => theirs.has(collection));
}

/** What must be the same of a variable. A list or a dict could be changed in place, so it spoils the recording. */
function signatureOf(binding: Binding | undefined, part: Part | undefined): unknown {
  if (binding?.doubt || binding?.origin) return SPOILT;
  const value = binding?.value;
  if (part && typeof value === "string") return part(value);
  return typeof value === "object" && value !== null ? SPOILT : value;
}

/** The same for a global, where an unknown or a function is the same in every rendering. */
export function signatureOfGlobal(value: Value | undefined, shared: Dict | undefined): unknown {
  if (value instanceof Unknown) return `\0${value.id}`;
  if (value instanceof Instance || (value && value === shared)) return Instance;
  return typeof value === "object" && value !== null ? SPOILT : value;
}

/** The same for a template that may have run already: the recorded module that it still equals. */
export function signatureOfModule(module: Module | undefined): unknown {
  return module && (module.isUnchanged ? module.original : SPOILT);
}
