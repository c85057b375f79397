import type { Span } from "../../../base/text/span.ts";
import type { Extensions } from "../library/builtin.ts";
import type { Expression, Template } from "../syntax/ast.ts";
import type { Dict, Value } from "../values/value.ts";
import type { Recordings } from "./recordings.ts";

/** All that a template can reach beyond the language itself. */
export interface Environment extends Extensions {
  /** A variable that every template sees, imported ones too. */
  global(name: string): Value | undefined;
  /** Variables that change as templates are loaded. A template keeps those that held when it started. */
  startingVariables?(): ReadonlyMap<string, Value>;
  load?(name: string): Template | undefined;
  /** A variable that is not set is unknown, where Jinja would have it undefined. */
  readonly lenient?: boolean;
  readonly observe?: Observer;
  readonly reuse?: Reuse;
}

/** Lets imports be reused between renderings. All that the environment's functions read must then be noted on the tape. */
export interface Reuse {
  /** The one global that is a dict, which notes its own reads. */
  readonly shared: Dict;
  /** Environments with other filters must keep other recordings. */
  recordingsOf(template: Template): Recordings;
  /** Gives a way to undo what `load` changes from now on. */
  checkpoint(): () => void;
}

/** Hears the value of each expression as it is evaluated. Lists and dicts may change afterwards. */
export type Observer = (node: Expression, value: Value, path: string) => void;

export interface TemplateError {
  readonly at: Span;
  readonly message: string;
  /** `syntax`: it doesn't parse. `runtime`: Jinja would raise. `limit`: Belay's budget ran out. */
  readonly kind: "syntax" | "runtime" | "missing-template" | "limit";
  /** If `at` lies in another file: the tag in the rendered file that led there. */
  readonly via?: Span;
}
