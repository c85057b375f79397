/**
 * Stands in a string for a part that can't be known before the run, such as absent pillar.
 * It is a Unicode noncharacter, so it passes through YAML and shell parsing as an ordinary letter.
 */
export const UNKNOWN = "\uFDD0";

export function hasUnknown(text: string): boolean {
  return text.includes(UNKNOWN);
}

/** The text as a message shows it. */
export function showUnknown(text: string): string {
  return text.replaceAll(UNKNOWN, "…");
}
