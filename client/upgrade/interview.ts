import { UpgradeError } from "../../upgrade/model/error.ts";
import { Back, type Frame } from "./prompts.ts";
import { inEditorWords } from "./wording.ts";

export interface Question {
  /** Whether it is asked at all, given the answers before it. True if left out. */
  applies?(): boolean;
  /** Offers the earlier answer if there is one, and keeps the new. */
  ask(frame: Frame): Promise<void>;
  /** Its answer, for the titles of the questions after it. */
  summary?(): string | undefined;
}

/** Questions in their order, and what their answers are for. */
export interface Script {
  readonly questions: readonly Question[];
  finish(): Promise<void>;
  /** The question whose answer has to change. */
  blame(error: UpgradeError): Question;
  /** The question about who logs in. */
  login(): Question;
}

/**
 * Asks the first question that is open, until none is. An error opens one question again, and Back the one before,
 * and every other answer stays. After Escape, `run` goes on where it was.
 */
export class Interview {
  private readonly answered = new Set<Question>();

  constructor(private readonly script: Script) {}

  async run(): Promise<void> {
    const { script, answered } = this;
    // Nothing runs just because the command was given again.
    const { open, earlier } = this.position();
    if (!open) this.reopen(earlier.at(-1));
    for (let problem: string | undefined; ; ) {
      const { open, earlier } = this.position();
      try {
        if (!open) return await script.finish();
        const trail = earlier.flatMap((each) => each.summary?.() ?? []).join(" · ");
        await open.ask({ trail, problem, canGoBack: earlier.length > 0 });
        answered.add(open);
        problem = undefined;
      } catch (error) {
        problem = error instanceof UpgradeError ? inEditorWords(error.message) : undefined;
        if (error instanceof Back) this.reopen(error.isToLogin ? script.login() : earlier.at(-1));
        // A question that can't even be asked, as with a broken belay.yaml, would fail again.
        else if (!(error instanceof UpgradeError) || !this.reopenFor(error, open)) throw error;
      }
    }
  }

  private position(): { open: Question | undefined; earlier: Question[] } {
    const questions = this.script.questions.filter((each) => each.applies?.() ?? true);
    const open = questions.find((each) => !this.answered.has(each));
    return { open, earlier: open ? questions.slice(0, questions.indexOf(open)) : questions };
  }

  private reopenFor(error: UpgradeError, failed: Question | undefined): boolean {
    const question = this.script.blame(error);
    this.reopen(question);
    return question !== failed && this.position().open === question;
  }

  private reopen(question: Question | undefined): void {
    if (question) this.answered.delete(question);
  }
}
