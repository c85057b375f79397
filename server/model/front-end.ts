import type { Span } from "../base/text/span.ts";
import type { Workspace } from "../base/workspace/workspace.ts";
import type { Finding } from "./finding.ts";
import type { RuleInfo } from "./rule.ts";

/** One configuration language. Settings, suppression comments and merging are applied above it. */
export interface FrontEnd {
  readonly rules: readonly RuleInfo[];
  /** The rule under which a file that can't be read as text is reported. */
  readonly syntaxRule: RuleInfo;
  /** Whether a file of this name may be in this language. */
  claims(path: string): boolean;
  /** Whether its name and place leave no doubt of that. Any other file that can't be read is passed over. */
  owns(workspace: Workspace, path: string): boolean;
  /** Whether a file is ours, but written in a way that Belay doesn't read, such as for another renderer. */
  skips?(workspace: Workspace, path: string): boolean;
  /** Judges a readable file in every run that reaches it, or gives `undefined` if it is not ours after all. */
  check(workspace: Workspace, path: string): readonly Finding[] | undefined;
  /** The share of `check` that judges how the file is written, and needs no run. Fixes are tried against it. */
  checkForm(workspace: Workspace, path: string): readonly Finding[];
  /** The states, resources or tasks written in a file: what a suppression comment covers. */
  scopes(workspace: Workspace, path: string): readonly Span[];
}
