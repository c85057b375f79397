import { check } from "../../server/analysis/analyzer.ts";
import { Workspace } from "../../server/base/workspace/workspace.ts";

/** Each finding in a folder as one line, which holds all that a user sees of it but its fixes. */
function findingLines(files, folder, options) {
  const workspace = new Workspace(files, { folders: [folder], ...options });
  const placeOf = ({ path, start, end }) => {
    const { line = 0, character = 0 } = workspace.file(path)?.position(start) ?? {};
    return `${path.replace(`${folder}/`, "")}:${line + 1}:${character + 1}+${end - start}`;
  };
  return check(workspace, [folder]).findings.map(({ at, severity, rule, message, related }) =>
    [`${placeOf(at)} ${severity} ${rule} ${message}`, ...related.map((it) => `${placeOf(it.at)} ${it.message}`)].join(
      " | ",
    ),
  );
}

/** Checks a folder with and without the shortcuts. Gives the normal findings, and those that only one way has. */
export function compareModes(files, folder, options = {}) {
  const normal = findingLines(files, folder, options);
  const exhaustive = findingLines(files, folder, { ...options, exhaustive: true });
  const differences = [
    ...normal.filter((line) => !exhaustive.includes(line)).map((line) => `only normal: ${line}`),
    ...exhaustive.filter((line) => !normal.includes(line)).map((line) => `only exhaustive: ${line}`),
  ];
  return { normal, differences };
}
