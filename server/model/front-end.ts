import type { Span } from "../base/text/span.ts";
import type { Workspace } from "../base/workspace/workspace.ts";
import type { Finding } from "./finding.ts";
import type { Fix, Objection } from "./fix.ts";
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
  /** The other files in which an edit of this one can bring a finding. */
  neighboursOf?(workspace: Workspace, path: string): readonly string[];
  /** Notes the runs that fixes reach. The result is called once their edits are made, and tells what else they changed. */
  watchRuns?(workspace: Workspace, fixes: readonly Fix[]): () => Objection[];
  /** The states, resources or tasks written in a file: what a suppression comment covers. */
  scopes(workspace: Workspace, path: string): readonly Span[];
}
