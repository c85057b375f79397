import { join, parentOf } from "../../../base/workspace/paths.ts";
import { importsIn } from "../support/readiness/in-python.ts";
import { type ReadinessRule, UPGRADE_IN_SIGHT } from "../support/readiness/rule.ts";

/** What to write in place of the imports that custom modules use most. */
const SUCCESSORS: readonly (readonly [RegExp, string])[] = [
  [/^salt\.ext\.tornado\b/, 'Import "tornado" itself, which comes with Salt 3008.'],
  [/^distutils\.version\b/, 'Use "salt.utils.versions" or "packaging.version" instead.'],
  [/^distutils\.spawn\b/, 'Use "shutil.which" instead.'],
  [/^pipes\b/, 'Use "shlex.quote" instead.'],
  [/^imp\b/, 'Use "importlib" instead.'],
  [/^crypt\b/, 'Use "salt.utils.pycrypto" instead.'],
];

const example = (line: string): Record<string, string> => ({
  ...UPGRADE_IN_SIGHT,
  "_modules/backup.py": `${line}\n\n\ndef command(path):\n    return "tar -cz " + quote(path)`,
});

export const removedImport: ReadinessRule = {
  id: "salt/removed-import",
  severity: "warning",
  summary: "A custom module imports something that a newer Salt, or its Python, no longer has.",
  explanation: `
    Salt skips a custom module that fails to import, and every function in it is then "not available". Salt 3008 has
    dropped many of its own Python modules, such as \`salt.ext.tornado\`. Its official packages also bring a newer
    Python, whose standard library has lost \`distutils\`, \`pipes\`, \`imp\` and others.

    The rule reads the Python files in \`_modules\`, \`_states\` and the other folders that Salt syncs, and SLS files for
    the \`py\` renderer, where \`upgradeTo\`, \`--upgrade-to\` or \`saltVersion\` is 3008 or later. It is quiet about an
    import under \`if\`, and about one in a \`try\` that catches the failure.`,
  basis: "The list comes from real installs of both releases, each on the Python that its packages bundle.",
  fixable: false,
  bad: example("from pipes import quote"),
  good: example("from shlex import quote"),

  foresee({ workspace, path, target: { removals, isStated } }) {
    return (isStated ? importsIn(workspace, path) : []).flatMap(({ name, start, end, isAtLoad }) => {
      const gone = removals.importIn(name);
      // Salt puts a module's own folder on Python's path.
      if (!gone || workspace.isFile(join(parentOf(path) ?? path, `${gone}.py`))) return [];
      const salt = `Salt ${removals.series}`;
      const home = gone.startsWith("salt.") ? salt : `Python ${removals.python}, which ${salt} bundles,`;
      const outcome = isAtLoad ? "this file fails to load" : "this function fails";
      const remedy =
        SUCCESSORS.find(([pattern]) => pattern.test(name))?.[1] ?? "Replace it, or bring a copy of your own.";
      return {
        at: { path, start, end },
        message: `${home} has no "${gone}", so ${outcome}. ${remedy}`,
        lacks: [{ what: "Python import", name: gone }],
      };
    });
  },
};
