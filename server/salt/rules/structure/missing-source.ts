import { posix } from "node:path";
import { hasUnknown } from "../../../base/text/unknown.ts";
import { ancestorsOf, join } from "../../../base/workspace/paths.ts";
import { itemsOf, textOf } from "../../../syntax/yaml/node.ts";
import type { Argument } from "../../compile/model.ts";
import { asGuess, fixOf, respell } from "../../fixes/edit/rendered-text.ts";
import { namesFolderOfTree, resolveSaltUrl } from "../../tree/layout.ts";
import { allArgumentsOf } from "../../tree/outline.ts";
import type { Subject } from "../support/file-rule.ts";
import { asSlip, type RenderedProblem, stateRule } from "../support/structure/certain-problems.ts";
import { nearMissOf } from "../support/structure/near-files.ts";

const example = (source: string): Record<string, string> => ({
  "chrony/init.sls": `/etc/chrony.conf:\n  file.managed:\n    - source: salt://${source}`,
  "chrony/files/chrony.conf": "pool ntp.example.org",
});

export const missingSource = stateRule(
  {
    id: "salt/missing-source",
    severity: "warning",
    summary: "A `salt://` source is not in the roots, but a file that is nearly it is.",
    explanation: `
      The state fails with "Source file not found", and so does every state that requires it.

      Keys, packages and generated files are often kept out of a repository, so a file that is only absent is not
      reported. There must be one that was plainly meant: its name is a slip away, differs only by an ending such as
      \`.jinja\`, or lies one folder higher or deeper. A list of sources is quiet, since Salt takes the first that exists,
      and so is a source in another environment. The fix respells a slip, and the editor offers the other two.`,
    basis: "The tests run each kind of mistake on real Salt 3006 and 3008.",
    fixable: true,
    bad: example("chrony/files/chorny.conf"),
    good: example("chrony/files/chrony.conf"),
  },
  (document, subject) =>
    document.declarations
      .flatMap(allArgumentsOf)
      .flatMap((argument) => (argument.name === "source" && problemOf(argument, subject)) || []),
);

function problemOf(
  { value, declaration: { document, arguments: given } }: Argument,
  subject: Subject,
): RenderedProblem | undefined {
  const { workspace, place } = subject;
  const [source, ...fallbacks] = itemsOf(value);
  const url = textOf(source) ?? "";
  const relative = /^salt:\/\/([^?|]+)$/.exec(url)?.[1];
  if (!source || !relative || fallbacks.length > 0 || hasUnknown(url)) return undefined;
  if (resolveSaltUrl(workspace, place.path, url) || namesFolderOfTree(workspace, place.path, url)) return undefined;
  const near = given.some(({ name }) => name === "saltenv") ? undefined : nearMissOf(workspace, place.tree, relative);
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
