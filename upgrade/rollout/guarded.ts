import { Follower } from "./follow.ts";
import type { Reach } from "./reach.ts";
import { rollCall } from "./roll-call.ts";
import type { Method } from "./rollout.ts";
import type { Session } from "./session.ts";

/** The built-in upgrade, restart and reboot: the host script, with its guard. */
export function guardedMethod(session: Session, reach: Reach, serverProblem: Method["serverProblem"]): Method {
  return {
    rollCall: (hosts) => rollCall(session, reach, hosts),
    follow: (hosts, onOutcome) => new Follower(session, reach, hosts, onOutcome).run(),
    serverProblem,
  };
}
