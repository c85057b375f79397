import { afterEach, expect, test, vi } from "vitest";
import { runProcess } from "../../../upgrade/local/process.ts";

afterEach(() => void vi.unstubAllEnvs());

test("a program gets the user's environment, without the password or what the editor added", async () => {
  const variables = { SSH_AUTH_SOCK: "/run/agent", BELAY_PASSWORD: "secret", ELECTRON_RUN_AS_NODE: "1" };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const { stdout } = await runProcess([process.execPath, "-p", "Object.keys(process.env).join('\\n')"], {});
  expect(stdout.split("\n").filter((name) => name in variables)).toEqual(["SSH_AUTH_SOCK"]);
});

test("a program that isn't found is named with the PATH that was searched", async () => {
  vi.stubEnv("PATH", "/no/such/folder");
  await expect(runProcess(["ssh"], {})).rejects.toThrow('There is no "ssh" on the PATH (/no/such/folder).');
});
