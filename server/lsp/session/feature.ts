import type { Connection, ServerCapabilities } from "vscode-languageserver";
import type { Session } from "./session.ts";

/** One thing that the server does for an editor. List it in `features/index.ts`. */
export interface Feature {
  /** What it adds to the answer to `initialize`. */
  readonly capabilities: ServerCapabilities;
  register(connection: Connection, session: Session): void;
}
