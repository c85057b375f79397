import type { Span } from "../base/text/span.ts";
import type { Workspace } from "../base/workspace/workspace.ts";
import type { Finding } from "./finding.ts";
import type { RuleInfo } from "./rule.ts";

/** One configuration language. Settings, suppression comments and merging are applied above it. */
export interface FrontEnd {
  readonly rules: readonly RuleInfo[];
  /** The rule under which a file that can't be read as text is reported, if it is `sure` of any. */
  readonly syntaxRule?: RuleInfo;
  /** `sure` for `.sls`, `maybe` for `.yml`. An unreadable file is passed over unless a `glimpse` of it makes it `sure`. */
  claims(path: string, glimpse?: string): "sure" | "maybe" | undefined;
  /** Judges a readable file in every run that reaches it, or gives `undefined` if it is not ours after all. */
  check(workspace: Workspace, path: string): readonly Finding[] | undefined;
  /** The share of `check` that judges how the file is written, and needs no run. Fixes are tried against it. */
  checkForm(workspace: Workspace, path: string): readonly Finding[];
  /** The states, resources or tasks written in a file: what a suppression comment covers. */
  scopes(workspace: Workspace, path: string): readonly Span[];
}
