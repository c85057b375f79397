import { UNKNOWN } from "../../base/text/unknown.ts";
import { parentOf } from "../../base/workspace/paths.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { sameDecisions } from "../../syntax/jinja/guess/coverage.ts";
import type { YamlDocument } from "../../syntax/yaml/node.ts";
import { parseWellFormed, parseYaml } from "../../syntax/yaml/parse.ts";
import { readDocument } from "../compile/declarations.ts";
import type { Role, SlsDocument } from "../compile/model.ts";
import { type RenderRequest, renderFile } from "../render/render.ts";
import type { Host, Rendering } from "../render/rendering.ts";
import { saltVersionOf } from "../render/template.ts";
import { hasTopFile } from "./discover.ts";
import { placeOf, rootsOfTree, type SlsFile, type Tree } from "./layout.ts";
import { isSpareTop, isStrayPillar, roleOfData, roleOfText } from "./roles.ts";

/** A line that starts with an unknown value and has no key: what a macro or a `yaml` filter wrote there is not known. */
const UNKNOWN_LINE = new RegExp(`^( *)${UNKNOWN}(?![^\\n]*:(\\s|$))`, "gm");

/** Where such lines break the YAML they are read as comments, so that the states around them survive. */
function parseRendered(text: string, exhaustive = false): YamlDocument & { readonly hasGaps?: boolean } {
  const isSound = ({ errors }: YamlDocument): boolean => errors.every(({ firstKey }) => firstKey);
  // Finding the fault in a text is slow, and is not needed where the comments mend it.
  const quickly = (each: string): YamlDocument | undefined => (exhaustive ? undefined : parseWellFormed(each, "salt"));
  const quick = quickly(text);
  if (quick && isSound(quick)) return quick;
  const commented = text.replace(UNKNOWN_LINE, "$1#");
  const mended = commented === text ? undefined : quickly(commented);
  if (mended) return { ...mended, hasGaps: true };
  const yaml = quick ?? parseYaml(text, "salt", exhaustive);
  return commented === text || isSound(yaml) ? yaml : { ...parseYaml(commented, "salt", exhaustive), hasGaps: true };
}

/** Where a limit ended a rendering, its last state may lack the very argument that makes it safe. */
function wholeEntriesOf({ text, errors }: Rendering): string {
  if (errors.at(-1)?.kind !== "limit") return text;
  return text.slice(0, [...text.matchAll(/^[^\s#-]/gm)].at(-1)?.index ?? 0);
}

const documentsNamed = query((workspace, path, sls: string, root: string, tree: Tree): readonly SlsDocument[] =>
  readFile(workspace, { path, sls, root }, tree),
);

/** The renderings that a file would have on another version of Salt, since Jinja can ask for the version. */
export const documentsOn = query((workspace, path, saltVersion: string): readonly SlsDocument[] => {
  if (saltVersion === saltVersionOf(workspace, path)) return documentsOf(workspace, path);
  const place = placeOf(workspace, path);
  return readFile(workspace, place, place.tree, saltVersion);
});

function readFile(workspace: Workspace, { path, sls, root }: SlsFile, tree: Tree, saltVersion?: string): SlsDocument[] {
  const roots = rootsOfTree(tree);
  const file = workspace.file(path);
  if (!file) return [];
  const isTop = path.endsWith("/top.sls") ? hasTopFile(workspace, parentOf(path) ?? path) : isSpareTop(path, file.text);
  const fixed: Role | undefined = isTop ? "top" : placeOf(workspace, path).isPillar ? "pillar" : undefined;
  const expected = fixed ?? roleOfText(file.text);
  const renderings = renderFile(workspace, { path, sls, roots, saltVersion, isReactor: expected === "reactor" });
  if (renderings === "foreign") return [];
  const parsed = renderings.map((rendering) => ({
    rendering,
    yaml: parseRendered(wholeEntriesOf(rendering), workspace.options.exhaustive),
  }));
  const data = parsed.map(({ yaml }) => yaml.root);
  const shown = fixed ?? roleOfData(data, expected);
  const role = shown === "state" && isStrayPillar(path, data) ? "pillar" : shown;
  return parsed.map(({ rendering, yaml }) => readDocument({ path, sls, root, role, rendering }, yaml));
}

/** The renderings of a file as a tree loads it, perhaps under another of its names, such as `a/b` or `a.b.init`. */
export function documentsIn(workspace: Workspace, tree: Tree, { path, sls, root }: SlsFile): readonly SlsDocument[] {
  return documentsNamed(workspace, path, sls, root, tree);
}

/** What a file's present text gives on the hosts of an earlier rendering, with the same answers to unknown conditions. */
export function documentsLike(workspace: Workspace, tree: Tree, earlier: SlsDocument): readonly SlsDocument[] {
  const like = earlier.rendering;
  const hasSameAnswers = ({ rendering: { hosts, answers } }: SlsDocument): boolean =>
    like.hosts.every((host) => hosts.includes(host) && sameDecisions(answers?.get(host), like.answers?.get(host)));
  const present = documentsIn(workspace, tree, earlier);
  if (present.includes(earlier)) return [earlier];
  const usual = workspace.options.exhaustive ? undefined : present.find(hasSameAnswers);
  return usual?.role === earlier.role ? [usual] : readAgain(workspace, tree, earlier, { like });
}

/** What a state file gives on some hosts with a pillar, where all other unknown data is absent. */
export function documentsGiven(
  workspace: Workspace,
  path: string,
  hosts: readonly Host[],
  pillar: RenderRequest["pillar"],
): readonly SlsDocument[] {
  const place = placeOf(workspace, path);
  return readAgain(workspace, place.tree, { ...place, role: "state" }, { like: { hosts }, pillar });
}

function readAgain(
  workspace: Workspace,
  tree: Tree,
  { path, sls, root, role }: SlsFile & { readonly role: Role },
  given: Pick<RenderRequest, "like" | "pillar">,
): SlsDocument[] {
  const request = { path, sls, roots: rootsOfTree(tree), isReactor: role === "reactor", ...given };
  const renderings = renderFile(workspace, request);
  return (renderings === "foreign" ? [] : renderings).map((rendering) =>
    readDocument({ path, sls, root, role, rendering }, parseRendered(wholeEntriesOf(rendering))),
  );
}

/** The renderings of a file under its usual name. There are none if it is unreadable, or for another renderer. */
export const documentsOf = query((workspace, path): readonly SlsDocument[] => {
  const place = placeOf(workspace, path);
  return documentsIn(workspace, place.tree, place);
});
