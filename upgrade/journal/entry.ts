import type { Verb } from "../host/protocol.ts";
import type { Phase } from "../model/events.ts";
import type { Wave } from "../model/plan.ts";
import type { HostReport } from "../model/report.ts";
import type { Amount } from "../model/request.ts";

export type Entry =
  /** Written before the order is sent. */
  | { readonly type: "order"; readonly verb: Verb; readonly hosts: readonly string[] }
  /** Written before an orchestration is launched, and again once its job id is known. */
  | { readonly type: "launch"; readonly hosts: readonly string[]; readonly jid?: string }
  | { readonly type: "phase"; readonly host: string; readonly phase: Phase; readonly running: string | null }
  | { readonly type: "outcome"; readonly host: HostReport }
  | { readonly type: "waves"; readonly waves: readonly Wave[] }
  | { readonly type: "halted"; readonly reason: string }
  | { readonly type: "resumed"; readonly maxFailures?: Amount }
  | { readonly type: "ended" };

export type TimedEntry = Entry & { readonly at: number };

export interface Journal {
  /** Throws an `UpgradeError` if it can't be written. */
  append(entry: TimedEntry): void;
  close(): void;
}
