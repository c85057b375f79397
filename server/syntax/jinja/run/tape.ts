import type { Runtime } from "./runtime.ts";
import type { Frame } from "./scope.ts";

/** Something that a template asked of the world outside it, and the answer that it got. */
export interface Question {
  readonly ask: (runtime: Runtime, inherited: Frame["inherited"]) => unknown;
  readonly answer: unknown;
  /** Set where only one of the imports that are running asked it: a question about its importer's variables. */
  readonly asker?: object;
  /** Set where the first question on this topic is enough, since the import itself causes any change after it. */
  readonly topic?: unknown;
}

/** The answer to a question that can't be checked later. A recording that holds one is dropped. */
export const SPOILT = Symbol("spoilt");

/** Records questions while an import runs. The same answers to all of them prove that it would run the same way. */
export class Tape {
  /** A template has changed data that every import shares, so no recording holds any longer. */
  isVoid = false;
  private readonly questions: Question[] = [];
  /** How many imports are being recorded, one inside the other. */
  private depth = 0;

  get isRecording(): boolean {
    return this.depth > 0;
  }

  note<T>(answer: T, ask: Question["ask"], topic?: unknown, asker?: object): T {
    if (this.isRecording) this.questions.push({ ask, answer, topic, asker });
    return answer;
  }

  /** Gives a way to forget what is noted from now on. */
  checkpoint(): () => void {
    const { length } = this.questions;
    return () => {
      this.questions.length = length;
    };
  }

  /** Runs an import, and gives what it asked too, with each topic once. */
  record<T>(run: (asker: object) => T): { result: T; questions: Question[] } {
    const asker = {};
    const start = this.questions.length;
    this.depth++;
    try {
      const result = run(asker);
      const topics = new Set<unknown>();
      const isNew = (topic: unknown): boolean => topic === undefined || topics.size < topics.add(topic).size;
      const questions = this.questions
        .slice(start)
        .filter((each) => (each.asker ?? asker) === asker && isNew(each.topic));
      return { result, questions };
    } finally {
      this.depth--;
    }
  }
}
