import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";

const SCREENSHOTS = "out/screenshots";

/** For `expect.poll`. Generous, because the editor and the lab share few cores. */
export const SOON = { timeout: 180_000, interval: 200 };

const appears = (locator: Locator, timeout: number) =>
  locator.waitFor({ timeout }).then(
    () => true,
    () => false,
  );

/** What a person does in the editor, by keyboard and mouse. */
export function workbench(page: Page) {
  const box = page.locator(".quick-input-widget");
  const input = box.locator("input[type=text], input[type=password]");
  const rows = box.locator(".quick-input-list .monaco-list-row");
  const prompt = (text: string) => box.filter({ hasText: text }).waitFor();

  async function palette(text: string, row: string) {
    await page.locator(".statusbar-item").first().waitFor();
    await page.locator(".command-center-center").click();
    // The list doesn't take in commands that arrive while it is open.
    const wanted = rows.filter({ hasText: row }).first();
    const isListed = async () => {
      await input.fill("");
      await input.fill(text);
      return await appears(wanted, 3000);
    };
    await expect.poll(isListed, SOON).toBe(true);
    await wanted.click();
    // What opens under the pointer would show its tooltip.
    await page.mouse.move(0, 0);
  }

  /**
   * Presses keys until `result` shows. While the editor starts, it drops a request whenever one of its own extensions
   * registers a provider, and it forgets the first half of a chord after five seconds.
   */
  async function pressFor(keys: string[], result: Locator) {
    const shows = async () => {
      for (const key of ["Escape", ...keys]) await page.keyboard.press(key);
      return await appears(result, 30_000);
    };
    await expect.poll(shows, SOON).toBe(true);
  }

  return {
    prompt,
    command: (title: string) => palette(`>${title}`, title),

    async openFile(path: string) {
      const name = path.split("/").at(-1);
      await palette(path, name);
      await page.locator(`.monaco-editor[data-uri$="${path}"] .view-line`).first().waitFor();
    },

    /** Waits for a prompt that holds these words, and types an answer. */
    async type(words: string, text: string) {
      await prompt(words);
      await input.fill(text);
      await page.keyboard.press("Enter");
    },

    async pick(words: string, row: string | RegExp) {
      await prompt(words);
      await rows.filter({ hasText: row }).first().click();
    },

    notification: (text: string | RegExp) => page.locator(".notification-list-item").filter({ hasText: text }),

    /** The page inside the webview that was opened last. */
    view: () => page.locator("iframe.webview.ready").last().contentFrame().locator("#active-frame").contentFrame(),

    /** Puts the cursor in the first squiggle, and waits until its fixes are known. */
    async clickSquiggle() {
      const squiggle = page.locator(".squiggly-error, .squiggly-warning").first();
      await squiggle.waitFor();
      // A squiggle is an overlay that takes no clicks itself.
      const { x, y, width, height } = await squiggle.boundingBox();
      await page.mouse.click(x + width / 2, y + height / 2);
      await page.locator("[class*=codicon-gutter-lightbulb], .lightBulbWidget").first().waitFor();
    },

    /** Types the start of a word, and presses keys once this suggestion heads the list that opens by itself. */
    async complete(start: string, label: string, ...keys: string[]) {
      await page.keyboard.type(start, { delay: 140 });
      const first = page.locator('.suggest-widget.visible .monaco-list-row[data-index="0"]');
      await first.locator(".label-name").getByText(label, { exact: true }).waitFor();
      // Each key asks for the list anew, and a late answer would take the selection away again.
      await expect
        .poll(async () => (await first.locator(".highlight").allInnerTexts()).join(""), SOON)
        .toBe(start.trim());
      for (const key of keys) await page.keyboard.press(key, { delay: 140 });
    },

    hover: () => pressFor(["Control+k", "Control+i"], page.locator(".monaco-hover", { hasText: "Belay" })),

    openQuickFixes: () => pressFor(["Control+."], page.locator(".action-widget .monaco-list-row.focused")),

    /** By command, since the editor saves its tabs only then. */
    async reload() {
      await Promise.all([page.waitForEvent("load"), palette(">Developer: Reload Window", "Reload Window")]);
    },

    async hideSideBar() {
      await page.locator(".part.sidebar .monaco-list-row").first().waitFor();
      await page.keyboard.press("Control+b");
      await page.locator(".part.sidebar").waitFor({ state: "hidden" });
    },

    keepFailure: (id: string) => page.screenshot({ path: join(SCREENSHOTS, `failed-${id}.png`) }),

    /** Under `npm run screenshots`, saves the editor area, or so much of its height, as NAME.png and NAME-light.png. */
    async screenshot(name: string, height?: number) {
      if (!process.env.BELAY_SCREENSHOTS) return;
      const area = await page.locator(".part.editor").boundingBox();
      const clip = { ...area, height: height ?? area.height };
      for (const [colorScheme, theme, suffix] of [
        ["light", "vs", "-light"],
        ["dark", "vs-dark", ""],
      ] as const) {
        await page.emulateMedia({ colorScheme });
        await page.locator(`.monaco-workbench.${theme}`).waitFor();
        // Webviews and token colours follow a moment later, and nothing tells when.
        await page.waitForTimeout(1000);
        await page.screenshot({ path: join(SCREENSHOTS, `${name}${suffix}.png`), clip });
      }
    },
  };
}
