import { counted, printable, someOf } from "../../server/base/text/words.ts";
import { groupBy } from "../../upgrade/base/collections.ts";
import { describePinChange } from "../../upgrade/model/pin.ts";
import { type Plan, pinnedHosts } from "../../upgrade/model/plan.ts";
import { fitted, widthOf } from "../shared/wrap.ts";
import { canAsk, wants } from "./prompts.ts";

/** Shows what `--move-pin` would change on the hosts that only a pin blocks, and asks. False if there are none. */
export async function wantsPinsMoved(plan: Plan): Promise<boolean> {
  const pinned = pinnedHosts(plan);
  if (pinned.length === 0 || !canAsk()) return false;
  const lines = [...groupBy(pinned, ({ pins = [] }) => pins.map(describePinChange).join(" "))].map(
    ([changes, hosts]) => `  ${someOf(hosts.map(({ id }) => id))}: ${changes}`,
  );
  const heading = `A pin keeps ${plan.request.to ?? "the earlier version"} off ${counted(pinned.length, "host")}. It can move with the packages:`;
  process.stderr.write(fitted([heading, ...lines].map(printable), widthOf(process.stderr)));
  return wants("Move it, as --move-pin does?");
}
