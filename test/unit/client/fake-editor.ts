import { EventEmitter } from "node:events";
import { vi } from "vitest";

/** A stand-in for the few parts of VS Code that Run Upgrade uses. test/editor/upgrade.test.ts has the real thing. */
export const screen = { box: undefined, panels: [], messages: [], asked: [] };

class Box {
  value = "";
  items = [];
  activeItems = [];
  prompt = undefined;
  private readonly events = new EventEmitter();
  onDidAccept = (listener) => this.events.on("accept", listener);
  onDidHide = (listener) => this.events.on("hide", listener);
  onDidTriggerButton = (listener) => this.events.on("button", listener);
  onDidChangeValue = (listener) => this.events.on("change", listener);

  show() {
    screen.box = this;
    screen.asked.push(this.title.replace(/ (\(|of ).*/, ""));
    if (this.activeItems.length === 0) this.activeItems = this.items.slice(0, 1);
  }

  dispose() {
    if (screen.box === this) screen.box = undefined;
  }

  type(text) {
    this.value = text;
    this.events.emit("change", text);
    return this;
  }

  enter(label?: string) {
    if (label) this.activeItems = this.items.filter((item) => item.label.includes(label));
    this.leave("accept");
  }

  back = () => this.buttons.length > 0 && this.leave("button");
  escape = () => this.leave("hide");

  private leave(event) {
    screen.box = undefined;
    this.events.emit(event);
  }
}

/** The box that is shown next, whose title must start with these words. */
export async function box(title: string) {
  await vi.waitUntil(() => screen.box, { timeout: 60_000, interval: 5 });
  if (!screen.box.title.startsWith(title)) throw new Error(`"${screen.box.title}" is asked, not "${title}".`);
  return screen.box;
}

export class Panel {
  markup = "";
  private onClose = () => {};

  constructor({ actions }) {
    this.actions = actions;
    screen.panels.push(this);
  }

  onDidClose(listener) {
    this.onClose = listener;
  }

  show(_title, regions) {
    this.markup = Object.values(regions)
      .map(({ text }) => text)
      .join("");
  }

  reveal() {}

  close() {
    this.onClose();
  }

  shows(text: string) {
    return vi.waitFor(() => {
      if (!this.markup.includes(text)) throw new Error(`No "${text}" in ${this.markup}`);
    }, 60_000);
  }
}

const notify = async (text) => void screen.messages.push(text);

export const vscode = {
  CancellationError: class extends Error {},
  QuickInputButtons: { Back: "back" },
  ProgressLocation: {},
  ViewColumn: {},
  window: {
    createInputBox: () => new Box(),
    createQuickPick: () => new Box(),
    withProgress: (_, work) => work({ report() {} }, { onCancellationRequested() {} }),
    showInformationMessage: notify,
    showWarningMessage: notify,
  },
};
