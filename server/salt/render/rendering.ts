import type { SourceMap } from "../../jinja/source-map.ts";
import type { Span } from "../../text/span.ts";

/** The kinds of host that a file is rendered for. With `--grains` there is one, named after its `os_family`. */
export const HOSTS = ["Debian", "RedHat", "Suse", "Windows", "MacOS", "FreeBSD"] as const;
export type Host = (typeof HOSTS)[number];

export interface RenderError {
  readonly at: Span;
  readonly message: string;
  /** `syntax`: it doesn't parse. `runtime`: Jinja would raise. `limit`: Belay's budget ran out. */
  readonly kind: "syntax" | "runtime" | "missing-template" | "limit";
}

/** One way in which a file's Jinja can come out. */
export interface Rendering {
  /** After an error: as much as could be rendered. */
  readonly text: string;
  readonly map: SourceMap;
  /** The hosts on which it comes out this way. */
  readonly hosts: readonly Host[];
  /** It took a branch on an unknown value, or took a default for data that may well exist. */
  readonly guessed: boolean;
  readonly errors: readonly RenderError[];
}
