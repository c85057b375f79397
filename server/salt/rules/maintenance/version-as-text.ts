import { query } from "../../../base/workspace/workspace.ts";
import type { Problem } from "../../../model/finding.ts";
import type { Fix } from "../../../model/fix.ts";
import type { Compare, Expression, Template } from "../../../syntax/jinja/syntax/ast.ts";
import { walk } from "../../../syntax/jinja/syntax/walk.ts";
import { rendererOf, templateOf } from "../../render/template.ts";
import { templatesUsedBy } from "../../tree/templates.ts";
import type { FileRule } from "../support/file-rule.ts";

/** Signs of the platforms whose `pkg` module has no `version_cmp`. */
const LACKS_VERSION_CMP = /windows|powershell|\bwin_|\b[a-z]:\\|-py3\b|\.(exe|msi)\b|macos|darwin/i;

const NAMES_VERSION = /saltversion(?!info)|test\W+version/;

const example = (test: string): Record<string, string> => ({
  "compat.sls": `
      {% if ${test} %}
      /etc/salt/minion.d/old-release.conf:
        file.absent: []
      {% endif %}`,
});

export const versionAsText: FileRule = {
  id: "salt/version-as-text",
  severity: "warning",
  summary: "`saltversion` is compared as text.",
  explanation: `
    Jinja compares text letter by letter, so "3006.9" comes after "3006.25", and the branch is taken on the wrong hosts:
    an upgrade is skipped where it is due. Tests for equality are sound, and quiet. So are those for the start of a
    series, such as \`>= "3007"\`, and those against a release from before 3000.

    The fix compares \`saltversioninfo\` with a list of numbers, or calls \`pkg.version_cmp\` where the other side is no
    literal. Windows and macOS lack that, so a file that shows signs of them gets \`pkg_resource.version_compare\`.`,
  fixable: true,
  bad: example("grains['saltversion'] >= '3006.9'"),
  good: example("grains['saltversioninfo'] >= [3006, 9]"),

  check({ workspace, place: { path } }) {
    const text = workspace.file(path)?.text ?? "";
    const templates = rendererOf(text) === "jinja" ? templatesUsedBy(workspace, path) : [];
    return templates.flatMap((template) => problemsOfTemplate(workspace, template));
  },
};

const problemsOfTemplate = query((workspace, path): readonly Problem[] => {
  const template = templateOf(workspace, path);
  return workspace.options.exhaustive || NAMES_VERSION.test(template.text) ? [...problemsIn(template)] : [];
});

function* problemsIn(template: Template): Iterable<Problem> {
  const aliases = new Set<string>();
  const comparisons = new Map<Compare, ReadonlySet<string>>();
  walk(template.body, (node) => {
    if (node.kind === "compare") comparisons.set(node, new Set(aliases));
    if (node.kind !== "set" || node.target.kind !== "name") return;
    if (isSaltVersion(node.value, aliases)) aliases.add(node.target.name);
    // As in `set v = v.split('.')[0] | int`. Any other new value may lie in a branch.
    else if (reads(node.value, node.target.name)) aliases.delete(node.target.name);
  });
  for (const [comparison, known] of comparisons) {
    const { operators, operands } = comparison;
    const isVersion = (index: number): boolean =>
      operands[index] !== undefined && isSaltVersion(operands[index], known);
    const misleads = (operator: string, index: number): boolean =>
      /^[<>]/.test(operator) &&
      ((isVersion(index) && !sortsRight(operands[index + 1], /^(<|>=)$/.test(operator))) ||
        (isVersion(index + 1) && !sortsRight(operands[index], /^(>|<=)$/.test(operator))));
    if (!operators.some(misleads)) continue;
    yield {
      at: { path: template.path, start: comparison.start, end: comparison.end },
      message:
        'This compares saltversion as text, where "3006.9" is greater than "3006.25". Compare saltversioninfo with a list of numbers, or use pkg.version_cmp.',
      fixes: operators.length === 1 ? [compareNumbers(template, comparison, isVersion(0) ? 0 : 1)] : [],
    };
  }
}

/** Today's releases all sort after a dated one, and a whole series sorts on one side of its own start. */
function sortsRight(bound: Expression | undefined, cutsBefore: boolean): boolean {
  const text = bound?.kind === "literal" && typeof bound.value === "string" ? bound.value : "";
  return /^20\d\d(\.\d+)*$/.test(text) || (cutsBefore && /^3\d{3}(\.0)?$/.test(text));
}

function isSaltVersion(node: Expression, aliases: ReadonlySet<string>): boolean {
  switch (node.kind) {
    case "name":
      return aliases.has(node.name);
    case "filter":
      return ["string", "default", "trim"].includes(node.name) && isSaltVersion(node.subject, aliases);
    case "call": {
      const [key] = node.args;
      const callee = dotted(node.callee);
      const readsGrain =
        /^(salt\.)?(grains|config)\.get$/.test(callee) && key?.kind === "literal" && key.value === "saltversion";
      return readsGrain || callee === "salt.test.version";
    }
    default:
      return dotted(node) === "grains.saltversion";
  }
}

function reads(expression: Expression, name: string): boolean {
  let isRead = false;
  walk([expression], (node) => {
    isRead ||= node.kind === "name" && node.name === name;
  });
  return isRead;
}

/** `a.b`, however it is spelt. */
function dotted(node: Expression): string {
  if (node.kind === "name") return node.name;
  if (node.kind === "attribute") return `${dotted(node.object)}.${node.name}`;
  return node.kind === "item" && node.key.kind === "literal" ? `${dotted(node.object)}.${node.key.value}` : "?";
}

function compareNumbers({ path, text }: Template, comparison: Compare, versionSide: number): Fix {
  const [operator] = comparison.operators;
  const other = comparison.operands[1 - versionSide];
  const literal = other?.kind === "literal" ? text.slice(other.start, other.end).replace(/["']/g, "") : "";
  const sides = comparison.operands.map(({ start, end }) => text.slice(start, end));
  const numbers = ["grains['saltversioninfo']", `[${literal.split(".").map(Number).join(", ")}]`];
  // A branch may give a variable another version than the grain's.
  const isSetTwice = text.split(/\bset +/).filter((rest) => /^\w+/.exec(rest)?.[0] === sides[versionSide]).length > 1;
  const replacement =
    /^\d+(\.\d+)*$/.test(literal) && !isSetTwice
      ? (versionSide === 0 ? numbers : numbers.toReversed()).join(` ${operator} `)
      : LACKS_VERSION_CMP.test(text)
        ? `salt['pkg_resource.version_compare'](${sides.join(`, '${operator}', `)})`
        : `salt['pkg.version_cmp'](${sides.join(", ")}) ${operator} 0`;
  return {
    title: "Compare the versions as numbers",
    edits: [{ at: { path, start: comparison.start, end: comparison.end }, text: replacement }],
  };
}
