import { allRules } from "../rules/index.ts";
import type { Feature } from "./feature.ts";
import { CheckedRequest, RulesRequest } from "./protocol.ts";

/** Belay's own requests, which feed the extension's views. */
export const views: Feature = {
  capabilities: {},

  register(connection, session) {
    connection.onRequest(RulesRequest, () => allRules.map(({ id, severity, summary }) => ({ id, severity, summary })));
    connection.onRequest(CheckedRequest, () => session.checker.settled());
  },
};
