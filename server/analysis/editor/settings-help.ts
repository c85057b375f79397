import belaySchema from "../../../schemas/belay.schema.json" with { type: "json" };
import connectionsSchema from "../../../schemas/connections.schema.json" with { type: "json" };
import gatesSchema from "../../../schemas/gates.schema.json" with { type: "json" };
import { contains } from "../../base/text/span.ts";
import { basename } from "../../base/workspace/paths.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { SETTINGS_FILE, settingsFor } from "../../config/settings/settings.ts";
import { type Completion, labelOnly, named, type Suggestion } from "../../salt/editor/completion/suggestion.ts";
import { beginsLine, typingAt } from "../../salt/editor/completion/typing.ts";
import type { Hover } from "../../salt/editor/reference/markdown.ts";
import { keysIn, lineageOf, type Part, partsBelow, scalarIn, sketch } from "../../salt/editor/source/sketch.ts";
import { entryOf } from "../../syntax/jinja/library/builtin.ts";
import { allRules } from "../rules/index.ts";

/** As much of JSON Schema as Belay's own schemas use. */
interface Schema {
  readonly $id?: string;
  readonly $ref?: string;
  readonly description?: string;
  readonly type?: string;
  readonly const?: unknown;
  readonly enum?: readonly unknown[];
  readonly examples?: readonly unknown[];
  readonly properties?: Readonly<Record<string, Schema | boolean>>;
  readonly additionalProperties?: Schema | boolean;
  readonly items?: Schema;
  readonly allOf?: readonly Schema[];
  readonly if?: Schema;
  readonly then?: Schema;
  readonly definitions?: Readonly<Record<string, Schema>>;
}

/** A schema, with the document that its references count from. */
type Placed = Schema & { readonly home: Schema };

const DOCUMENTS = [belaySchema, connectionsSchema, gatesSchema] as Schema[];

export function schemaCompletion(workspace: Workspace, path: string, offset: number): Completion | undefined {
  const document = schemaFor(workspace, path);
  const text = workspace.file(path)?.text ?? "";
  const typing = document && typingAt(text, offset);
  if (!document || !typing?.part.parent) return undefined;
  const { part, word, key } = typing;
  const holder = typing.part.parent;
  const schemas = schemasOf(document, holder);
  const values = schemas.flatMap((schema) => schema.enum ?? (schema.type === "boolean" ? [true, false] : []));
  const isQuoted = /["']/.test(text[part.start - 1] ?? "");
  const examples = schemas.flatMap(({ examples = [] }) =>
    examples.map((each) => (isQuoted ? String(each) : JSON.stringify(each))),
  );
  const isBesideKey = holder.kind === "key" && !part.inFlow && !beginsLine(text, part);
  const given = keysIn(holder).map((each) => each.text);
  const keys = (isBesideKey ? [] : keysOf(document, holder, schemas)).filter(({ label }) => !given.includes(label));
  return {
    replaces: key ?? word,
    isClosed: examples.length === 0,
    suggestions: [
      ...named("value", new Set([...values.map(String), ...examples])),
      ...(key ? keys.map(labelOnly) : keys),
    ],
  };
}

export function schemaHover(workspace: Workspace, path: string, offset: number): Hover | undefined {
  const document = schemaFor(workspace, path);
  const parts = document ? partsBelow(sketch(workspace.file(path)?.text ?? "")) : [];
  const part = parts.find((each) => each.kind === "key" && contains(each, offset));
  if (!document || !part) return undefined;
  const markdown = allRules.find(({ id }) => id === part.text)?.summary ?? descriptionIn(schemasOf(document, part));
  return markdown === undefined ? undefined : { at: part, markdown };
}

export function schemaFor(workspace: Workspace, path: string): Schema | undefined {
  if (basename(path) === SETTINGS_FILE) return belaySchema as Schema;
  if (!/\.ya?ml$/.test(path)) return undefined;
  const isGates = settingsFor(workspace, path).gates.includes(path) || looksLikeGates(workspace, path);
  return isGates ? (gatesSchema as Schema) : undefined;
}

/** The name alone won't do: Kubernetes has its `feature-gates.yaml`. */
function looksLikeGates(workspace: Workspace, path: string): boolean {
  if (!/(^|[.-])gates\.ya?ml$/.test(basename(path))) return false;
  const keys = keysIn(sketch(workspace.file(path)?.text ?? ""));
  return keys.length > 0 ? keys.some(({ text }) => text === "gates") : basename(path).startsWith("gates.");
}

function keysOf(document: Schema, holder: Part, schemas: readonly Placed[]): Suggestion[] {
  if (document === (belaySchema as Schema) && holder.text === "rules" && holder.parent?.kind === "root")
    return allRules.map(({ id, summary }) => ({
      label: id,
      kind: "key",
      documentation: summary,
      snippet: `${id}: $0`,
      leadsOn: true,
    }));
  const names = new Set(schemas.flatMap(({ properties = {} }) => Object.keys(properties)));
  return [...names]
    .filter((name) => !name.startsWith("$"))
    .map((label) => {
      const own = schemas.flatMap((schema) => below(schema, label, undefined));
      const type = own.find((schema) => schema.type)?.type;
      const indent = holder.kind === "item" ? "\n    " : "\n  ";
      const opening = type === "array" ? `${indent}- ` : type === "object" ? indent : " ";
      return { label, kind: "key", documentation: descriptionIn(own), snippet: `${label}:${opening}$0`, leadsOn: true };
    });
}

function descriptionIn(schemas: readonly Schema[]): string | undefined {
  return schemas.find(({ description }) => description)?.description;
}

/** All that hold for the value of a key or an item. */
function schemasOf(document: Schema, part: Part): Placed[] {
  return lineageOf(part).reduce(
    (schemas, step) => schemas.flatMap((schema) => below(schema, step.kind === "item" ? undefined : step.text, step)),
    expanded(document, document, undefined),
  );
}

/** With no `key`, for an item. `part` holds the data that conditions are tried on. */
function below(schema: Placed, key: string | undefined, part: Part | undefined): Placed[] {
  const inner = key === undefined ? schema.items : (entryOf(schema.properties, key) ?? schema.additionalProperties);
  return typeof inner === "object" ? expanded(inner, schema.home, part) : [];
}

function expanded(schema: Schema, home: Schema, part: Part | undefined): Placed[] {
  const [file, name] = schema.$ref?.split("#/definitions/") ?? [];
  const document = DOCUMENTS.find(({ $id }) => file && $id === file) ?? home;
  const referred = file === undefined ? undefined : name ? document.definitions?.[name] : document;
  const holds = ([key, wanted]: [string, Schema | boolean]): boolean => {
    const value = scalarIn(keysIn(part).find(({ text }) => text === key))?.text;
    return typeof wanted === "object" && (wanted.enum ?? [wanted.const]).includes(value);
  };
  const consequence = schema.then && Object.entries(schema.if?.properties ?? {}).every(holds) ? [schema.then] : [];
  return [
    { ...schema, home },
    ...(referred ? expanded(referred, document, part) : []),
    ...[...(schema.allOf ?? []), ...consequence].flatMap((each) => expanded(each, home, part)),
  ];
}
