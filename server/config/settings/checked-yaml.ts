import { Ajv, type ErrorObject, type SchemaObject, type ValidateFunction } from "ajv";
import { type Document, isMap, isNode, isScalar, parseDocument } from "yaml";
import type { SourceFile } from "../../base/text/source-file.ts";
import type { Span } from "../../base/text/span.ts";
import { strayNear } from "../../base/text/stray-characters.ts";
import { didYouMean } from "../../base/text/suggest.ts";
import type { Problem } from "../../model/finding.ts";

export interface CheckedYaml<T> {
  /** `undefined` if there are problems. */
  readonly data: T | undefined;
  readonly problems: readonly Problem[];
  /** Where the last key of a path is written. */
  keyAt(path: readonly string[]): Span;
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: "a list",
  object: "a mapping",
  string: "text",
  boolean: "true or false",
  number: "a number",
  integer: "a whole number",
};

/** Makes a reader of YAML 1.2 files that must fit a JSON Schema. Its problems point at the line. */
export function checkedYaml<T>(
  schema: SchemaObject,
  ...referenced: SchemaObject[]
): (file: SourceFile) => CheckedYaml<T> {
  let validate: ValidateFunction<T> | undefined;
  return (file) => {
    const document = parseDocument(file.text, { prettyErrors: false, logLevel: "error" });
    const span = (start = 0, end = 0): Span => ({ path: file.path, start, end: Math.min(end, file.endOfLine(start)) });
    const keyAt = (path: readonly string[]): Span => span(...rangeOfKey(document, path));
    const failed = (problems: Problem[]): CheckedYaml<T> => ({ data: undefined, problems, keyAt });
    const [syntaxError] = document.errors;
    const stray = syntaxError && strayNear(file.text, syntaxError.pos[0]);
    if (stray) return failed([{ at: span(stray.start, stray.end), message: stray.message }]);
    if (syntaxError) return failed([{ at: span(...syntaxError.pos), message: `${syntaxError.message}.` }]);
    let data: unknown;
    try {
      data = document.toJS() ?? {};
    } catch (error) {
      return failed([{ at: span(), message: `${(error as Error).message}.` }]);
    }
    const options = { allErrors: true, verbose: true, discriminator: true, validateSchema: false, strict: false };
    validate ??= new Ajv({ ...options, schemas: referenced }).compile<T>(schema);
    if (validate(data)) return { data, problems: [], keyAt };
    const errors = (validate.errors ?? []).filter((error) => error.keyword !== "if");
    return failed(
      errors.map((error) => {
        const path = error.instancePath.split("/").slice(1);
        const keys = path.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
        const extra: string | undefined = error.params.additionalProperty;
        const written = document.getIn(keys, true);
        const message = explain(error, keys.join(".") || "The file", isScalar(written) ? written.source : undefined);
        return { at: keyAt(extra === undefined ? keys : [...keys, extra]), message };
      }),
    );
  };
}

function rangeOfKey(document: Document, path: readonly string[]): [number?, number?] {
  const parent = document.getIn(path.slice(0, -1), true);
  const pair = isMap(parent) ? parent.items.find(({ key }) => String(key) === path.at(-1)) : undefined;
  const node = pair?.key ?? document.getIn(path, true);
  return isNode(node) ? [node.range?.[0], node.range?.[1]] : [];
}

function explain(error: ErrorObject, place: string, written: string | undefined): string {
  const { keyword, params, parentSchema, data } = error;
  switch (keyword) {
    case "additionalProperties": {
      const known = Object.keys(parentSchema?.properties ?? {});
      const advice = didYouMean(params.additionalProperty, known) || ` The settings here are ${known.join(", ")}.`;
      return `"${params.additionalProperty}" is not a setting.${advice}`;
    }
    case "type":
      return params.type === "string" && typeof data === "number"
        ? `${place} is read as a number. Write it in quotes: "${written}".`
        : `${place} must be ${TYPE_NAMES[params.type] ?? params.type}.`;
    case "enum":
      return `${place} must be one of ${params.allowedValues.join(", ")}.`;
    case "required":
      return `${place} needs "${params.missingProperty}".`;
    case "discriminator":
      return `${place} has an unknown "${params.tag}".`;
    case "pattern": {
      const example: unknown = parentSchema?.examples?.[0];
      return `${place} can't be ${JSON.stringify(data)}.${example ? ` Write it like ${JSON.stringify(example)}.` : ""}`;
    }
    default:
      return `${place} ${error.message}.`;
  }
}
