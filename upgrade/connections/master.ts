import type { Target } from "../model/request.ts";

export interface Call {
  readonly function: string;
  /** Plain words only: Salt reads them as YAML. Anything else goes in `keywords`, which arrive unchanged. */
  readonly words?: readonly string[];
  readonly keywords?: Readonly<Record<string, unknown>>;
}

export interface Published {
  readonly jid: string;
  /** The master's guess at who will answer, by its own keys and cached grains. */
  expected(): Promise<readonly string[]>;
}

/** A Salt master, however it is reached. A call that can't be made throws an `UpgradeError`. */
export interface SaltMaster {
  /** Waits for no minion. `undefined` if the target matches nothing. */
  publish(target: Target, call: Call): Promise<Published | undefined>;
  runner(call: Call): Promise<unknown>;
  /** Starts a runner that outlives us, under this job id if it can choose one. Gives the id that it got. */
  startRunner(call: Call, jid: string): Promise<string>;
  acceptedKeys(): Promise<string[]>;
  /** Passes on the events of runners until the signal fires. Events can be missed. */
  listen(onEvent: (tag: string, data: unknown) => void, signal: AbortSignal): Promise<void>;
}
