import { expect, test, vi } from "vitest";
import { changeOptions } from "../../../client/upgrade/options.ts";
import { surroundingsAt } from "../../../client/upgrade/surroundings.ts";

const window = vi.hoisted(() => ({ showInputBox: vi.fn(), showQuickPick: vi.fn() }));
vi.mock("vscode", () => ({ window }));

test("an empty password can't be typed, and one that was stored is asked for again", async () => {
  const secrets = { get: async () => "", store: vi.fn() };
  window.showInputBox.mockResolvedValue("sesame");
  const { password } = surroundingsAt({ context: { secrets }, folder: "/" });
  expect(await password({ url: "https://salt.invalid", user: "deploy" })).toBe("sesame");
  const [{ validateInput }] = window.showInputBox.mock.lastCall;
  expect([validateInput(""), validateInput(" ")]).toEqual([expect.any(String), undefined]);
});

test("an orchestration is offered only the options that it can take", async () => {
  window.showQuickPick.mockImplementation(async ([done]) => done);
  const offered = async (request) => {
    await changeOptions({ target: "*", ...request });
    return window.showQuickPick.mock.lastCall[0].flatMap(({ key }) => key ?? []);
  };
  expect(await offered({ orchestration: "up" })).toEqual(["deadline", "includeMaster", "allowDowngrade"]);
  expect(await offered({ to: "3008.4" })).toEqual(expect.arrayContaining(["canary", "rollback"]));
});
