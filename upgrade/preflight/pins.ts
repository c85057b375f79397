import type { Facts } from "../host/protocol.ts";
import { describePinChange, type PinChange } from "../model/pin.ts";

/** What moving a host's pins would change, if it has any that keep the target out. */
export function pinChanges(facts: Facts): PinChange[] | undefined {
  const changes = facts.rows("pin").map((row): PinChange => {
    const [file = "", line, section, from = "", to = ""] = row;
    return { file, line: Number(line), ...(section && { section }), from, to };
  });
  return changes.length > 0 ? changes : undefined;
}

export function pinNotes(changes: readonly PinChange[] | undefined): string[] {
  if (!changes) return [];
  const lines = changes.map(describePinChange).join(" ");
  return [
    `The pin moves with the packages, and a rollback puts it back. ${lines} If a state manages the pin, change it too.`,
  ];
}
