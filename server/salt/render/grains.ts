import type { Guesser } from "../../syntax/jinja/guess/guesser.ts";
import type { Tape } from "../../syntax/jinja/run/tape.ts";
import { fromPlain } from "../../syntax/jinja/values/convert.ts";
import { Unknown } from "../../syntax/jinja/values/unknown.ts";
import { ABSENT, LiveDict, type Value } from "../../syntax/jinja/values/value.ts";
import type { SaltEnvironment } from "./environment.ts";
import { BUILT_IN_HOSTS, type BuiltInHost, UNIVERSAL_GRAINS } from "./hosts.ts";

/** Noted as read where a template went through all the grains. */
const ALL = "*";

/** A value that is usual but not sure. A condition on it is tried again with `other`, which stands for any value. */
export function typically(usual: Value, other: Unknown, guesser: Guesser): Value {
  const subject = new Unknown(`unusual ${other.id}`);
  return guesser.assumeNot({ kind: "true", subject, harmless: true }) ? usual : other;
}

export function grainOf(host: BuiltInHost, name: string): unknown {
  if (name === ALL) return host;
  return Object.hasOwn(host.fixed, name)
    ? host.fixed[name]
    : Object.hasOwn(host.typical, name)
      ? host.typical[name]
      : undefined;
}

/** The grains of a built-in host. It fills itself as it is read, and notes which were. */
export class Grains extends LiveDict {
  override rest: Unknown = new Unknown("grains");

  constructor(
    private readonly host: BuiltInHost,
    private readonly saltVersion: string | undefined,
    private readonly read: Set<string>,
    private readonly guesser: Guesser,
    private readonly tape: Tape,
  ) {
    super();
  }

  override get size(): number {
    return this.entries().length;
  }

  override get(key: Value): Value | undefined {
    const value = this.usual(key);
    if (typeof key !== "string" || value === undefined || !this.varies(key)) return value;
    const range = key === "os" ? this.host.systems : undefined;
    return typically(value, new Unknown(`grains:${key}`, { range }), this.guesser);
  }

  /** A grain as it is on the typical release: lookup tables are more use with that than with an unknown. */
  usual(key: Value): Value | undefined {
    if (typeof key !== "string") return super.get(key);
    this.noteRead(key);
    if (super.get(key) === undefined) {
      const value = this.initial(key);
      if (value !== undefined) super.set(key, value);
    }
    return super.get(key);
  }

  override entries(): [Value, Value][] {
    this.noteRead(ALL);
    for (const name of [...Object.keys({ ...this.host.typical, ...this.host.fixed }), ...UNIVERSAL_GRAINS])
      this.usual(name);
    return super.entries();
  }

  override set(key: Value, value: Value): void {
    this.tape.isVoid = true;
    super.set(key, value);
  }

  override defers(key: string): boolean {
    return !this.tape.isVoid && grainOf(BUILT_IN_HOSTS.Debian, key) !== undefined && key !== ALL;
  }

  override initially(key: string): Value {
    const unchanged = this.tape.isVoid
      ? new Grains(this.host, this.saltVersion, this.read, this.guesser, this.tape)
      : this;
    return unchanged.get(key) ?? this.rest.child(key, ABSENT);
  }

  /** Whether hosts of this kind differ in a grain. */
  varies(name: string): boolean {
    return Object.hasOwn(this.host.typical, name) && !Object.hasOwn(this.host.fixed, name);
  }

  private noteRead(name: string): unknown {
    this.read.add(name);
    const answer = name.startsWith("saltversion") ? this.saltVersion : grainOf(this.host, name);
    return this.tape.note(
      answer,
      ({ environment }) => ((environment as SaltEnvironment).grains as Grains).noteRead(name),
      `grain ${name}`,
    );
  }

  private initial(name: string): Value | undefined {
    const { saltVersion } = this;
    if (saltVersion && name === "saltversion") return saltVersion;
    if (saltVersion && name === "saltversioninfo") return /^\d+(\.\d+)*/.exec(saltVersion)?.[0].split(".").map(Number);
    const data = name === ALL ? undefined : grainOf(this.host, name);
    if (data !== undefined) return fromPlain(data);
    return UNIVERSAL_GRAINS.includes(name) ? new Unknown(`grains:${name}`) : undefined;
  }
}
