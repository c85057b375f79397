import type { Runtime } from "./runtime.ts";
import type { Frame } from "./scope.ts";

/** Something that a template asked of the world outside it, and the answer that it got. */
export interface Question {
  readonly ask: (runtime: Runtime, inherited: Frame["inherited"]) => unknown;
  readonly answer: unknown;
  /** Set where only one of the imports that are running asked it: a question about its importer's variables. */
  readonly asker?: object;
  /** Set where the answer can't change during a rendering, so that one question on this topic is enough. */
  readonly topic?: string;
}

/** Records questions while an import runs. The same answers to all of them prove that it would run the same way. */
export class Tape {
  readonly questions: Question[] = [];
  /** How many imports are being recorded. */
  listeners = 0;
  /** A template has changed data that every import shares, so no recording holds any longer. */
  isVoid = false;

  note<T>(answer: T, ask: Question["ask"], topic?: string, asker?: object): T {
    if (this.listeners > 0) this.questions.push({ ask, answer, topic, asker });
    return answer;
  }

  /** What one import has asked since `start`, with each topic once. */
  askedBy(asker: object, start: number): Question[] {
    const topics = new Set<string>();
    const isNew = (topic: string): boolean => topics.size < topics.add(topic).size;
    return this.questions
      .slice(start)
      .filter((question) => (question.asker ?? asker) === asker && (!question.topic || isNew(question.topic)));
  }
}

/** The answer to a question that can't be checked later. A recording that holds one is dropped. */
export const SPOILT = Symbol("spoilt");
