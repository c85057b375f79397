import {
  CancellationError,
  type QuickInput,
  QuickInputButtons,
  type QuickPick,
  type QuickPickItem,
  window,
} from "vscode";
import { plain } from "../views/messages.ts";

/** The user wants an earlier question. Where there is none, it is a cancellation like any other. */
export class Back extends CancellationError {
  /** `isToLogin`: the one about who logs in, and not just the last. */
  constructor(readonly isToLogin = false) {
    super();
  }
}

/** What surrounds one question of several. */
export interface Frame {
  /** The answers so far. */
  readonly trail?: string;
  /** Why it is asked again. */
  readonly problem?: string;
  readonly canGoBack?: boolean;
}

export type Check = (text: string) => string | undefined;

interface Input {
  readonly title: string;
  readonly prompt: string;
  readonly value?: string;
  readonly check?: Check;
  readonly isPassword?: boolean;
}

export function input(frame: Frame, { title, prompt, value = "", check, isPassword = false }: Input): Promise<string> {
  const box = Object.assign(window.createInputBox(), { value, prompt, password: isPassword });
  // A message hides the prompt.
  if (frame.problem) box.validationMessage = `${plain(frame.problem)} ${prompt}`;
  const typed = (): string => (isPassword ? box.value : box.value.trim());
  const validate = (): boolean => {
    const message = check?.(typed());
    box.validationMessage = message && plain(message);
    return message === undefined;
  };
  box.onDidChangeValue(validate);
  return show(box, frame, title, (resolve) => box.onDidAccept(() => validate() && resolve(typed())));
}

interface Choice<T> {
  readonly title: string;
  readonly placeholder?: string;
  readonly items: readonly T[];
  /** The row that Enter takes at first. */
  readonly active?: T;
}

export function pick<T extends QuickPickItem>(frame: Frame, choice: Choice<T>): Promise<T> {
  const list = listOf(frame, choice);
  return show(list, frame, choice.title, (resolve) =>
    list.onDidAccept(() => list.activeItems[0] && resolve(list.activeItems[0])),
  );
}

/** One box for two answers: what is typed, and the row that is picked. Typing goes back to the first row. */
export function typeAndPick<T extends QuickPickItem>(
  frame: Frame,
  choice: Choice<T>,
  value: string,
): Promise<[string, T]> {
  const list = listOf(frame, { ...choice, items: choice.items.map((item) => ({ ...item, alwaysShow: true })) });
  // Rows that match the typed text would move to the top, and change the pick unnoticed.
  Object.assign(list, { value, matchOnLabel: false, sortByLabel: false });
  return show(list, frame, choice.title, (resolve) =>
    list.onDidAccept(
      () => list.value.trim() && list.activeItems[0] && resolve([list.value.trim(), list.activeItems[0]]),
    ),
  );
}

function listOf<T extends QuickPickItem>({ problem }: Frame, { placeholder, items, active }: Choice<T>): QuickPick<T> {
  const list = Object.assign(window.createQuickPick<T>(), { placeholder, items });
  if (active) list.activeItems = [active];
  // Lists have had room for a sentence since VS Code 1.108.
  if (problem && "prompt" in list) list.prompt = plain(problem);
  else if (problem) void window.showErrorMessage(plain(problem), "OK");
  return list;
}

function show<T>(
  box: QuickInput & Pick<QuickPick<QuickPickItem>, "buttons" | "onDidTriggerButton">,
  { trail, canGoBack }: Frame,
  title: string,
  listen: (resolve: (answer: T) => void) => void,
): Promise<T> {
  box.title = plain(trail ? `${title} (${trail})` : title);
  box.ignoreFocusOut = true;
  box.buttons = canGoBack ? [QuickInputButtons.Back] : [];
  return new Promise<T>((resolve, reject) => {
    listen(resolve);
    box.onDidTriggerButton(() => reject(new Back()));
    box.onDidHide(() => reject(new CancellationError()));
    box.show();
  }).finally(() => box.dispose());
}

/** For a box that is opened from a list: leaving it, by Back or by Escape, only returns to the list. */
export async function unlessLeft<T>(answer: Promise<T>): Promise<T | undefined> {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof CancellationError) return undefined;
    throw error;
  }
}
