import { orchestrationName } from "../../salt/editor/views/tree-summary.ts";
import type { Feature } from "../session/feature.ts";
import { type OwnCapabilities, RUN_ORCHESTRATION } from "../session/protocol.ts";

/** Offers to run an orchestration, in an editor that can. */
export const codeLens: Feature = {
  capabilities: { codeLensProvider: {} },

  register(connection, session) {
    const { belayCommands }: OwnCapabilities = session.client.experimental ?? {};
    connection.onCodeLens(
      session.inTurns(({ textDocument: { uri } }) => {
        const path = belayCommands && uri.startsWith("file:") ? session.pathOf(uri) : undefined;
        const sls = path && orchestrationName(session.workspace, path);
        if (!sls) return [];
        const command = { title: `Run ${sls} on a target…`, command: RUN_ORCHESTRATION, arguments: [uri] };
        return [{ range: session.range({ path, start: 0, end: 0 }), command }];
      }),
    );
  },
};
