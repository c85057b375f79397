import { getOrAdd } from "../../../base/collections.ts";
import type { Dict } from "../values/value.ts";
import type { Module } from "./module.ts";
import type { Question } from "./tape.ts";

/** One run of an import. Its values are never handed out, only copies of them. */
export interface Recording {
  readonly result: Module;
  /** The templates that it imported without context, which later imports of them must share. */
  readonly nested: readonly Module[];
  /** The environment's one dict, as the values hold it. */
  readonly shared: Dict;
  readonly guessed: boolean;
  readonly steps: number;
}

/** The rest of one run from where it parts from the others. A later run that gets another answer branches off it. */
interface Trail {
  readonly questions: readonly Question[];
  readonly recording: Recording;
  /** By the index of a question, and then by the answer. */
  readonly branches: Map<number, Map<unknown, Trail>>;
}

/** Past this many the recordings start afresh, so that those of files that have since been edited don't pile up. */
const MAX_RECORDINGS = 256;

/** The recorded runs of one template. Runs ask the same for as long as they get the same answers, so they form a tree. */
export class Recordings {
  private root: Trail | undefined;
  private count = 0;

  /** The run that got the answers that `ask` gives. */
  find(ask: (question: Question) => unknown): Recording | undefined {
    let trail = this.root;
    for (let index = 0; trail && index < trail.questions.length; index++) {
      const question = trail.questions[index] as Question;
      const answer = ask(question);
      if (answer === question.answer) continue;
      trail = trail.branches.get(index)?.get(answer);
      index = -1;
    }
    return trail?.recording;
  }

  add(questions: readonly Question[], recording: Recording): void {
    const trailFrom = (start: number): Trail => ({ questions: questions.slice(start), recording, branches: new Map() });
    if (!this.root || ++this.count % MAX_RECORDINGS === 0) {
      this.root = trailFrom(0);
      return;
    }
    let trail = this.root;
    let index = 0;
    for (const [place, { answer }] of questions.entries()) {
      if (answer === trail.questions[index++]?.answer) continue;
      const byAnswer = getOrAdd(trail.branches, index - 1, () => new Map<unknown, Trail>());
      trail = getOrAdd(byAnswer, answer, () => trailFrom(place + 1));
      index = 0;
    }
  }
}
