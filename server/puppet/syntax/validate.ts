import type { Range } from "../../base/text/span.ts";
import { type Attribute, type Block, type Definition, type Expression, type SyntaxFault, walk } from "./ast.ts";

type Report = (at: Range, message: string) => void;

const VARIABLE_NAME = /^(?:0|[1-9]\d*|(?:::)?(?:[a-z]\w*::)*[a-z_]\w*)$/;
const DEFINITION_NAME = /^[a-z]\w*(?:::[a-z]\w*)*$/;
const PURE = new Set("literal default name type variable regex string array hash unary access selector".split(" "));

/** What the grammar allows and `puppet parser validate` still refuses. */
export function validate(body: Block): SyntaxFault[] {
  const faults: SyntaxFault[] = [];
  const report: Report = ({ start, end }, message) => faults.push({ start, end, message });
  checkBlock(body, false, report);
  walk(body, (node, parent) => check(node, parent, report));
  return faults;
}

function check(node: Expression, parent: Expression | undefined, report: Report): void {
  switch (node.kind) {
    case "variable":
      if (!VARIABLE_NAME.test(node.name)) report(node, 'A variable\'s name starts with a small letter or "_".');
      break;
    case "assignment":
      if (node.operator !== "=") report(node, `Puppet has no "${node.operator}". Assign to a new variable.`);
      else if (!isAssignable(node.left)) report(node.left, "Only a variable of this scope can be assigned to.");
      break;
    case "call": {
      const { kind } = node.callee.kind === "access" ? node.callee.target : node.callee;
      if (kind !== "type" && node.callee.kind !== "name") report(node.callee, "This is not a function's name.");
      if (node.lambda) checkBlock(node.lambda.body, false, report);
      break;
    }
    case "if":
    case "case":
    case "selector": {
      for (const { body } of node.branches) checkBlock(body, false, report);
      const [, second] = node.branches.flatMap(({ tests }) => tests).filter(({ kind }) => kind === "default");
      if (second && node.kind !== "if") report(second, `This ${node.kind} has a "default" already.`);
      break;
    }
    case "resource":
      for (const { attributes } of node.bodies) checkAttributes(attributes, report);
      break;
    case "amendment":
      if (node.target.kind === "type") checkAttributes(node.attributes, report);
      break;
    case "collector":
      if (node.type.kind !== "type") report(node.type, "A collector starts with a type, which has a capital letter.");
      if (node.query && !isQuery(node.query)) report(node.query, 'A query is made of "==", "!=", "and" and "or".');
      break;
    case "definition":
      checkDefinition(node, parent, report);
  }
}

function checkDefinition(node: Definition, parent: Expression | undefined, report: Report): void {
  const { keyword, nameAt } = node;
  const isGlobal = keyword === "function" || keyword === "type";
  if (parent && (isGlobal || parent.kind !== "definition" || parent.keyword !== "class")) {
    report(nameAt, `A ${keyword} can only be defined at the top of a file${isGlobal ? "" : " or of a class"}.`);
  }
  if (keyword !== "node" && !DEFINITION_NAME.test(node.name)) {
    report(nameAt, `The name of a ${keyword} holds only letters, digits, "_" and "::".`);
  }
  const declaresResources = !isGlobal && keyword !== "plan";
  const seen = new Set<string>();
  for (const parameter of node.parameters) {
    const { name } = parameter;
    if (!/^[a-z_]\w*$/.test(name)) report(parameter, `$${name} can't be the name of a parameter.`);
    else if (seen.has(name)) report(parameter, `There is a parameter $${name} already.`);
    else if (declaresResources && (name === "name" || name === "title")) {
      report(parameter, `Every ${keyword} has $${name} already. Choose another name.`);
    } else if (declaresResources && parameter.capturesRest) {
      report(parameter, `A ${keyword} can't gather its parameters with "*".`);
    }
    seen.add(name);
  }
  checkBlock(node.body, declaresResources, report);
}

function checkAttributes(attributes: readonly Attribute[], report: Report): void {
  for (const attribute of attributes) {
    if (attribute.operator === "+>") report(attribute, '"+>" works only in an override or a collector. Write "=>".');
  }
}

function checkBlock(body: Block, hasNoValue: boolean, report: Report): void {
  const idle = (hasNoValue ? body : body.slice(0, -1)).find(hasNoEffect);
  if (idle) report(idle, "Nothing uses this value, so Puppet refuses it. Something before or after it is missing.");
}

function hasNoEffect(node: Expression): boolean {
  switch (node.kind) {
    case "group":
      return hasNoEffect(node.inner);
    case "binary":
      return !node.operator.endsWith("~");
    case "if":
    case "case": {
      const isIdle = node.branches.every(({ tests, body }) => tests.every(hasNoEffect) && body.every(hasNoEffect));
      return isIdle && (node.kind === "if" || hasNoEffect(node.subject));
    }
    default:
      return PURE.has(node.kind);
  }
}

function isAssignable(node: Expression): boolean {
  if (node.kind === "array") return node.items.every(isAssignable);
  return node.kind === "variable" && !/^\d+$|::/.test(node.name);
}

function isQuery(node: Expression): boolean {
  if (node.kind === "group") return isQuery(node.inner);
  return node.kind !== "binary" || ["==", "!=", "and", "or"].includes(node.operator);
}
