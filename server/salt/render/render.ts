// Renders a file as Salt would on each kind of host: Jinja with Salt's variables, functions, filters and tags.
// The result is text. What it means is for ../compile.

import { getOrAdd } from "../../base/collections.ts";
import { partsOf } from "../../base/versions/version.ts";
import { basename, pathBelow } from "../../base/workspace/paths.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import type { Guesser } from "../../syntax/jinja/guess/guesser.ts";
import { type Rendered, renderTemplate } from "../../syntax/jinja/render.ts";
import type { Observer, Reuse } from "../../syntax/jinja/run/environment.ts";
import { Recordings } from "../../syntax/jinja/run/recordings.ts";
import { SourceMap } from "../../syntax/jinja/run/source-map.ts";
import type { Tape } from "../../syntax/jinja/run/tape.ts";
import type { Template } from "../../syntax/jinja/syntax/ast.ts";
import { asDict } from "../../syntax/jinja/values/coerce.ts";
import { fromPlain } from "../../syntax/jinja/values/convert.ts";
import { Unknown } from "../../syntax/jinja/values/unknown.ts";
import type { Dict, Value } from "../../syntax/jinja/values/value.ts";
import { SaltEnvironment, type Setting } from "./environment.ts";
import { Grains, grainOf } from "./grains.ts";
import { BUILT_IN_HOSTS } from "./hosts.ts";
import { mergeRenderings } from "./merge.ts";
import { HOSTS, type Host, type Rendering } from "./rendering.ts";
import { Roots } from "./roots.ts";
import { hasOtherSyntax, isBefore3008, rendererOf, saltVersionOf, templateOf } from "./template.ts";

export { templateOf } from "./template.ts";

export interface TemplateRequest {
  readonly path: string;
  /** Where imports are looked for, in order. */
  readonly roots: readonly string[];
  readonly sls?: string;
  /** Further variables: plain data, in which a string may hold `UNKNOWN`, or a template's own values. */
  readonly context?: Readonly<Record<string, unknown>>;
  /** Gives a listener for the renderings of one host. With it, every host is rendered. */
  readonly observe?: (host: Host) => Observer;
  /** Renders only for the hosts of this earlier rendering, and gives their unknown conditions the answers that it did. */
  readonly like?: Pick<Rendering, "hosts" | "answers">;
  /** Makes the pillar that the template sees, where the user has given none. */
  readonly pillar?: () => Value;
  /** The version that the template sees, where that is not the one that the minions run today. */
  readonly saltVersion?: string;
}

export interface RenderRequest extends TemplateRequest {
  readonly sls: string;
  /** A reactor also sees the event, as `data` and `tag`. */
  readonly isReactor?: boolean;
}

const EVENT = { data: new Unknown("data"), tag: new Unknown("tag") };

/**
 * The ways in which an SLS file can come out, or `foreign` if it names a renderer other than Jinja and YAML.
 * The first one listed for a host is the closest to an empty pillar.
 */
export function renderFile(workspace: Workspace, request: RenderRequest): readonly Rendering[] | "foreign" {
  const renderer = rendererOf(workspace.file(request.path)?.text ?? "");
  if (renderer === "foreign") return renderer;
  if (renderer === "data") return unchanged(workspace, request.path);
  if (hasOtherSyntax(workspace, request.path)) return "foreign";
  return renderText(workspace, request.isReactor ? { ...request, context: EVENT } : request);
}

/** The ways in which any Jinja file can come out, such as a script that a state gives `template: jinja`. */
export function renderText(workspace: Workspace, request: TemplateRequest): readonly Rendering[] {
  const { path, observe, like } = request;
  const template = templateOf(workspace, path);
  if (template.tags.length === 0) return unchanged(workspace, path);
  const version = request.saltVersion ?? saltVersionOf(workspace, path);
  const is3006 = isBefore3008(version);
  const { exhaustive = false, pillar } = workspace.options;
  const setting: Omit<Setting, "observe"> = {
    roots: new Roots(workspace, request.roots, path),
    file: fileBelowRoot(request),
    sls: request.sls ?? "",
    is3006,
    exhaustive,
    recordingsOf: recordingsFor(workspace, is3006),
    pillar: pillar ? () => fromPlain(pillar) : request.pillar,
    context: request.context ?? {},
  };
  const renderOn = (host: Host, grainsFor: (guesser: Guesser, tape: Tape) => Dict): Rendered[] => {
    const own = { ...setting, observe: observe?.(host) };
    return renderTemplate(
      template,
      (guesser, tape) => new SaltEnvironment(own, grainsFor(guesser, tape), guesser, tape),
      {
        restoreNewline: true,
        answers: like && (like.answers?.get(host) ?? []),
      },
    );
  };
  const grains = workspace.options.grains && { ...workspace.options.grains, ...versionGrains(request.saltVersion) };
  const done: { host: Host; read: Set<string>; results: Rendered[] }[] = [];
  const resultsOn = (host: Host): Rendered[] => {
    if (grains) return renderOn(host, () => asDict(fromPlain(grains)));
    // No two hosts have equal lists for a grain.
    const agrees = (other: Host, name: string): boolean =>
      grainOf(BUILT_IN_HOSTS[host], name) === grainOf(BUILT_IN_HOSTS[other], name);
    const twin =
      observe || exhaustive
        ? undefined
        : done.find(
            (other) =>
              like?.answers?.get(other.host) === like?.answers?.get(host) &&
              [...other.read].every((name) => agrees(other.host, name)),
          );
    if (twin) return twin.results;
    const read = new Set<string>();
    const results = renderOn(host, (guesser, tape) => new Grains(BUILT_IN_HOSTS[host], version, read, guesser, tape));
    done.push({ host, read, results });
    return results;
  };
  return mergeRenderings((like?.hosts ?? hostsOf(workspace)).map((host) => [host, resultsOn(host)]));
}

function versionGrains(version: string | undefined): object {
  return version === undefined ? {} : { saltversion: version, saltversioninfo: partsOf(version) };
}

/** The recorded imports of a file, for each way of parsing it. They go when its text changes. */
const recordingsOfFile = query((workspace, path, _is3006: boolean) => {
  workspace.file(path);
  return new Map<Template, Recordings>();
});

function recordingsFor(workspace: Workspace, is3006: boolean): Reuse["recordingsOf"] {
  const found = new Map<Template, Recordings>();
  const find = (template: Template): Recordings =>
    getOrAdd(recordingsOfFile(workspace, template.path, is3006), template, () => new Recordings());
  return (template) => getOrAdd(found, template, find);
}

function unchanged(workspace: Workspace, path: string): Rendering[] {
  const text = workspace.file(path)?.text ?? "";
  return [{ text, map: SourceMap.identity(path, text.length), hosts: hostsOf(workspace), guessed: false, errors: [] }];
}

export function hostsOf({ options: { grains } }: Workspace): readonly Host[] {
  return grains ? [String(grains.os_family ?? HOSTS[0]) as Host] : HOSTS;
}

function fileBelowRoot({ path, roots, sls }: TemplateRequest): string {
  const stem = sls?.replaceAll(".", "/");
  const named = [`${stem}.sls`, `${stem}/init.sls`].find((file) => path.endsWith(`/${file}`));
  return named ?? roots.map((root) => pathBelow(root, path)).find((file) => file !== undefined) ?? basename(path);
}
