// The minion's own configuration, as a state leaves it: what is written, and what is cleaned away.

import { hasUnknown, UNKNOWN } from "../../../../base/text/unknown.ts";
import { join } from "../../../../base/workspace/paths.ts";
import { pathKey } from "../../../../syntax/commands/words/paths.ts";
import type { YamlError, YamlNode } from "../../../../syntax/yaml/node.ts";
import { parseYaml } from "../../../../syntax/yaml/parse.ts";
import { argumentOf, textArgument, textsArgument } from "../../../effects/arguments.ts";
import { typedTextOf, type WholeText, wholeTextsOf } from "../../../effects/contents.ts";
import { inConfigFolder } from "../../../effects/host-files.ts";
import type { Step } from "../../../effects/step.ts";
import { rootsOf } from "../../../tree/layout.ts";
import { isExcluded } from "./cleaned.ts";

/** Settings that a state writes where the minion reads them. */
export interface WrittenConfig extends Omit<WholeText, "text"> {
  /** The file's name on the host. */
  readonly name: string;
  readonly data: YamlNode | undefined;
  /** Why Salt would refuse the file. */
  readonly fault?: { readonly line: number; readonly reason: string };
}

/** Salt sets a broken `_schedule.conf` aside by itself. */
const IS_READ = /^\/minion(\.d\/(?!\.|.*_schedule\.conf$)[^/]+\.conf)?$/;

export function configsWrittenBy(step: Step): WrittenConfig[] {
  const { state } = step;
  const place = state.module === "file" ? inConfigFolder(pathKey(state.name)) : undefined;
  if (place === undefined) return [];
  if (state.fun === "recurse") return place === "/minion.d" ? copiedBy(step) : [];
  if (!IS_READ.test(place)) return [];
  const name = place.slice(1);
  if (state.fun === "managed") return wholeTextsOf(step).map((whole) => parsed(name, whole));
  const data = argumentOf(state, "dataset") ?? argumentOf(state, "key_values") ?? editedIn(step);
  return data ? [{ name, data, typed: typedTextOf(step) }] : [];
}

function copiedBy(step: Step): WrittenConfig[] {
  const { workspace, document, state } = step;
  const folder = /^salt:\/\/(.+)/.exec(textArgument(state, "source") ?? "")?.[1];
  if (folder === undefined || state.arguments.has("include_pat")) return [];
  const names = rootsOf(workspace, document.path).flatMap((root) => [...workspace.list(join(root, folder)).keys()]);
  return [...new Set(names)]
    .filter((name) => IS_READ.test(`/minion.d/${name}`) && !isExcluded(step, name))
    .flatMap((name) => wholeTextsOf(step, `/${name}`).map((whole) => parsed(`minion.d/${name}`, whole)));
}

/** The lines that an edit puts in. What lies around them is not known. */
function editedIn({ state }: Step): YamlNode | undefined {
  if (textArgument(state, "mode") === "delete") return undefined;
  const lines = ["text", "content", "repl"].flatMap((name) => textsArgument(state, name)).join("\n");
  // A key with no value may be waiting for the lines below it.
  return hasUnknown(lines) ? parseYaml(lines, "salt").root : undefined;
}

function parsed(name: string, { text, ...source }: WholeText): WrittenConfig {
  const { root, errors } = parseYaml(text, "salt");
  const [error] = errors;
  const lineOf = (offset: number): number => text.slice(0, offset).split("\n").length;
  const config = { name, ...source };
  if (error) {
    const fault = isSure(error, text) ? { line: lineOf(error.start), reason: error.message } : undefined;
    return { ...config, data: undefined, fault };
  }
  const isEmpty = !root || (root.kind === "scalar" ? !root.value : root.kind === "list" && root.items.length === 0);
  if (isEmpty || root.kind === "map" || hasUnknown(text)) return { ...config, data: root };
  return {
    ...config,
    data: undefined,
    fault: { line: lineOf(root.start), reason: 'It must hold "key: value" lines.' },
  };
}

/** An unknown value may be any YAML, or nothing. So each must stand as a plain value, and the text be wrong without them. */
function isSure(error: YamlError, text: string): boolean {
  if (error.isLimit || !hasUnknown(text)) return !error.isLimit;
  const values = text.replace(new RegExp(`(: +|- +)(["']?)[^\\n'"[{]*${UNKNOWN}[^\\n'"]*\\2$`, "gm"), "$1");
  return !hasUnknown(values) && parseYaml(values, "salt").errors.length > 0;
}
