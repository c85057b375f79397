import type { Span } from "../../../../base/text/span.ts";
import { textOf, type YamlNode } from "../../../../syntax/yaml/node.ts";
import type { ModuleKind } from "../../../catalog/removals.ts";
import type { SlsDocument } from "../../../compile/model.ts";

/** A place that names one of Salt's loadable modules. */
export interface Use {
  readonly kind: ModuleKind;
  /** `module.function`, or just the module where Salt picks the function. */
  readonly name: string;
  readonly at: Span;
  /** What fails if it is missing. */
  readonly by: "state" | "template" | "step" | "reaction" | "setting" | "python";
  readonly keywords?: readonly { readonly name: string; readonly at: Span }[];
  /** The rendering that has it, if it is a state's. */
  readonly document?: SlsDocument;
}

/** Whether a name is worth a `Use`. Nearly none is, and finding a name's place costs more than asking. */
export type Concerns = (kind: ModuleKind, name: string) => boolean;

/** Collects the uses in one YAML text. */
export class Uses {
  readonly found: Use[] = [];

  constructor(
    readonly concerns: Concerns,
    private readonly locate: (node: YamlNode) => Span,
    private readonly document?: SlsDocument,
  ) {}

  /** The name is the node's text, unless it is given. */
  add(kind: ModuleKind, by: Use["by"], node: YamlNode | undefined, name = textOf(node), keys?: () => YamlNode[]): void {
    if (!node || !name || !this.concerns(kind, name)) return;
    const keywords = keys?.().map((key) => ({ name: textOf(key) ?? "", at: this.locate(key) }));
    this.found.push({ kind, name, by, at: this.locate(node), keywords, document: this.document });
  }
}
