import { posix } from "node:path";
import { hasUnknown } from "../../../base/text/unknown.ts";
import { ancestorsOf, join } from "../../../base/workspace/paths.ts";
import { itemsOf, textOf, type YamlNode } from "../../../syntax/yaml/node.ts";
import type { Declaration, SlsDocument } from "../../compile/model.ts";
import { asGuess, fixOf, respell } from "../../fixes/edit/rendered-text.ts";
import { namesFolderOfTree, resolveSaltUrl } from "../../tree/layout.ts";
import { allArgumentsOf } from "../../tree/outline.ts";
import type { FileRule, Subject } from "../support/file-rule.ts";
import { asSlip, certainProblems, holdsStates, type RenderedProblem } from "../support/structure/certain-problems.ts";
import { problemsFromPillar } from "../support/structure/from-pillar.ts";
import { nearMissOf } from "../support/structure/near-files.ts";

const example = (source: string): Record<string, string> => ({
  "chrony/init.sls": `/etc/chrony.conf:\n  file.managed:\n    - source: salt://${source}`,
  "chrony/files/chrony.conf": "pool ntp.example.org",
});

export const missingSource: FileRule = {
  id: "salt/missing-source",
  severity: "warning",
  summary: "A `salt://` source is not in the roots, but a file that is nearly it is.",
  explanation: `
    The state fails with "Source file not found", and so does every state that requires it.

    Keys, packages and generated files are often kept out of a repository, so a file that is only absent is not
    reported. There must be one that was plainly meant: its name is a slip away, differs only by an ending such as
    \`.jinja\`, or lies one folder higher or deeper. A list of sources is quiet, since Salt takes the first that exists,
    and so is a source in another environment. The fix respells a slip, and the editor offers the other two.

    The rule also reports a file that is there under an address that Salt can't read, such as \`salt:/a\` or
    \`salt://srv/salt/a\`, a folder that is given to \`file.managed\`, and a file that is given to \`file.recurse\`.`,
  basis: "The tests run each kind of mistake on real Salt 3006 and 3008.",
  fixable: true,
  bad: example("chrony/files/chorny.conf"),
  good: example("chrony/files/chrony.conf"),

  check: (subject) => [
    ...certainProblems(subject, holdsStates, problemsIn),
    ...problemsFromPillar(subject, problemsIn),
  ],
};

/** An argument's only source. */
interface Source {
  readonly node: YamlNode;
  readonly url: string;
  readonly declaration: Declaration;
}

function problemsIn({ declarations }: SlsDocument, subject: Subject): RenderedProblem[] {
  const sources = declarations.flatMap((each) => allArgumentsOf(each).filter(({ name }) => name === "source"));
  return sources.flatMap(({ value, declaration }) => {
    const [node, fallback] = itemsOf(value);
    const url = textOf(node) ?? "";
    if (!node || fallback || hasUnknown(url) || declaration.arguments.some((it) => it.name === "saltenv")) return [];
    const source = { node, url, declaration };
    const found = foundAt(url, subject);
    if (found.isFile || found.isFolder) return wrongKind(source, found) ?? [];
    return wrongAddress(source, subject) ?? nearMiss(source, subject) ?? [];
  });
}

/** One root can have a file where another has a folder. */
interface Found {
  readonly isFile: boolean;
  readonly isFolder: boolean;
}

function foundAt(url: string, { workspace, place }: Subject): Found {
  return {
    isFile: resolveSaltUrl(workspace, place.path, url) !== undefined,
    isFolder: namesFolderOfTree(workspace, place.path, url),
  };
}

function wrongKind({ node, url, declaration }: Source, { isFile, isFolder }: Found): RenderedProblem | undefined {
  const name = `${declaration.module}.${declaration.fun}`;
  if (!/^file\.(managed|recurse)$/.test(name) || url.includes("?")) return undefined;
  const [isWrong, kind, other] =
    name === "file.managed" ? [isFolder && !isFile, "folder", "recurse"] : [isFile && !isFolder, "file", "managed"];
  // A tag that printed nothing may have left a file's folder.
  if (!isWrong || !declaration.document.rendering.map.exact(node)) return undefined;
  return { at: node, message: `"${url}" is a ${kind}, so "${name}" fails. Deliver it with "file.${other}".` };
}

/** What stands where `salt://` should: a slip for it, the master's own path, or both. */
const WRONG_START = /^(?:salt:\/\/\/?srv\/salt\/|(?:salt|slat|sal|sat)(?:[:;]\/*|\/\/))/i;

function wrongAddress({ node, url, declaration }: Source, subject: Subject): RenderedProblem | undefined {
  const start = WRONG_START.exec(url)?.[0];
  const meant = url.replace(WRONG_START, "salt://");
  const { isFile, isFolder } = foundAt(meant, subject);
  if (!start || !(isFile || isFolder)) return undefined;
  const { document } = declaration;
  return {
    at: node,
    message: `Salt finds nothing at "${url}", so this state fails. Did you mean "${meant}"?`,
    fix: fixOf(document, `Deliver "${meant}"`, respell(document, node, start, "salt://")),
  };
}

function nearMiss(
  { node: source, url, declaration: { document } }: Source,
  subject: Subject,
): RenderedProblem | undefined {
  const { workspace, place } = subject;
  const relative = /^salt:\/\/([^?|]+)$/.exec(url)?.[1];
  if (!relative) return undefined;
  const near = nearMissOf(workspace, place.tree, relative);
  // The root is a guess, and a folder further in that has the very file may be the true one.
  if (near?.isSlip && ancestorsOf(place.path).some((folder) => workspace.isFile(join(folder, relative))))
    return undefined;
  // Whoever delivers both means two files.
  if (!near || document.rendering.text.split(/[\s"']+/).includes(`salt://${near.name}`)) return undefined;
  const fix = fixOf(document, `Deliver "${near.name}"`, respell(document, source, relative, near.name));
  return {
    at: source,
    ...(near.isSlip && asSlip(document, source, relative, near.name)),
    message: `There is no file "${relative}" in the roots, so this state fails. Did you mean "${near.name}"?`,
    // With another ending it may be the template from which a build makes the missing file.
    fix: near.isSlip && posix.extname(near.name) === posix.extname(relative) ? fix : asGuess(fix),
  };
}
