import type { FrontEnd } from "./model/front-end.ts";

export const frontEnds: readonly FrontEnd[] = [];

export function frontEndOf(path: string): FrontEnd | undefined {
  return frontEnds.find((frontEnd) => frontEnd.claims(path));
}
