import { ansible } from "../../ansible/front-end.ts";
import type { FrontEnd } from "../../model/front-end.ts";
import { puppet } from "../../puppet/front-end.ts";
import { salt, saltCompanions } from "../../salt/front-end.ts";

export const frontEnds: readonly FrontEnd[] = [salt, puppet, ansible, saltCompanions];

export function frontEndOf(path: string): FrontEnd | undefined {
  return frontEnds.find((frontEnd) => frontEnd.claims(path));
}
