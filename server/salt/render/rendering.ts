import type { Rendered } from "../../syntax/jinja/render.ts";
import type { TemplateError } from "../../syntax/jinja/run/environment.ts";

/** The kinds of host that a file is rendered for. With `--grains` there is one, named after its `os_family`. */
export const HOSTS = ["Debian", "RedHat", "Suse", "Windows", "MacOS", "FreeBSD"] as const;
export type Host = (typeof HOSTS)[number];

export type RenderError = TemplateError;

/** One way in which a file's Jinja can come out. */
export interface Rendering extends Omit<Rendered, "answers"> {
  /** The hosts on which it comes out this way. */
  readonly hosts: readonly Host[];
  /** The answers about unknown data that lead to it on each of them. A file with no Jinja has none. */
  readonly answers?: ReadonlyMap<Host, Rendered["answers"]>;
}
