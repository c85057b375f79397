import type { SecretStorage } from "vscode";
import type { Login, Surroundings } from "../../upgrade/model/run.ts";
import { required } from "../views/messages.ts";
import { Back, input } from "./prompts.ts";

type Asking = Pick<Surroundings, "password" | "passwordRefused">;

/** The passwords of this window. The editor's secret store keeps them beyond it, where the system has a keyring. */
export class Passwords {
  /** Null for one that was refused or forgotten, which a failing store may still hold. */
  private readonly known = new Map<string, string | null>();

  constructor(private readonly secrets: SecretStorage) {}

  /** Does some work that may need a password, and does it again with another for as long as the master refuses it. */
  async use<T>(work: (asking: Asking) => Promise<T>, canGoBack = false): Promise<T> {
    for (let problem: string | undefined; ; ) {
      let isOurs = false;
      let isRefused = false;
      try {
        return await work({
          password: (login) => {
            isOurs = true;
            return this.passwordOf(login, problem, canGoBack);
          },
          passwordRefused: (login) => {
            // Asking can't mend one that came from the environment.
            isRefused = isOurs;
            if (isRefused) this.forget(login).catch(() => {});
          },
        });
      } catch (error) {
        if (!isRefused) throw error;
        problem = (error as Error).message;
      }
    }
  }

  async forget(login: Login): Promise<void> {
    this.known.set(keyOf(login), null);
    await this.secrets.delete(keyOf(login));
  }

  private async passwordOf(login: Login, problem: string | undefined, canGoBack: boolean): Promise<string> {
    const key = keyOf(login);
    const kept = this.known.has(key) ? this.known.get(key) : await quietly(() => this.secrets.get(key));
    if (kept) return kept;
    const title = `Password of ${login.user} at ${login.url}`;
    const prompt = problem
      ? "Type it again."
      : "It is kept in the editor's secret storage, for this URL and user only.";
    const typed = await input({ problem, canGoBack }, { title, prompt, check: required, isPassword: true }).catch(
      (error: unknown) => Promise.reject(error instanceof Back ? new Back(true) : error),
    );
    this.known.set(key, typed);
    void quietly(() => this.secrets.store(key, typed));
    return typed;
  }
}

/** A workspace chooses the URL, so a password is only ever given back for the very URL and user that it was typed for. */
function keyOf({ url, user }: Login): string {
  return JSON.stringify(["password", url, user]);
}

/** A locked or missing keyring only means that the password is asked for once in each window. */
async function quietly<T>(work: () => Thenable<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch {
    return undefined;
  }
}
