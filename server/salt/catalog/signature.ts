export interface Parameter {
  readonly name: string;
  /** As Python prints it; `undefined` if the parameter is required. */
  readonly default: string | undefined;
}

export interface Signature {
  readonly parameters: readonly Parameter[];
  /** It has `**kwargs`. */
  readonly takesAnything: boolean;
}

export type Functions = ReadonlyMap<string, Signature>;

/** Modules as scripts/catalog.ts packs them: a line for each function, with tabs between its name and parameters. */
export class Catalog {
  private readonly unpacked = new Map<string, Functions>();

  constructor(private readonly packed: Readonly<Record<string, string>>) {}

  get moduleNames(): string[] {
    return Object.keys(this.packed);
  }

  has(module: string): boolean {
    return Object.hasOwn(this.packed, module);
  }

  functionsOf(module: string): Functions | undefined {
    let functions = this.unpacked.get(module);
    if (!functions && this.has(module)) {
      functions = new Map(this.packed[module]?.split("\n").map(unpack));
      this.unpacked.set(module, functions);
    }
    return functions;
  }
}

function unpack(line: string): [string, Signature] {
  const [name = "", ...words] = line.split("\t");
  const parameters = words
    .filter((word) => !word.startsWith("*"))
    .map((word): Parameter => {
      const cut = word.indexOf("=");
      return cut < 0 ? { name: word, default: undefined } : { name: word.slice(0, cut), default: word.slice(cut + 1) };
    });
  return [name, { parameters, takesAnything: words.some((word) => word.startsWith("**")) }];
}
