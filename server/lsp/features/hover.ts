import { MarkupKind } from "vscode-languageserver";
import { schemaHover } from "../../analysis/editor/settings-help.ts";
import { hoverAt } from "../../salt/editor/hover.ts";
import type { Feature } from "../session/feature.ts";

export const hover: Feature = {
  capabilities: { hoverProvider: true },

  register(connection, session) {
    connection.onHover(
      session.inTurns((params) => {
        const cursor = session.cursor(params);
        if (!cursor) return null;
        const { path } = cursor.file;
        const found =
          schemaHover(session.workspace, path, cursor.offset) ?? hoverAt(session.workspace, path, cursor.offset);
        if (!found) return null;
        const range = session.range({ ...found.at, path });
        return { range, contents: { kind: MarkupKind.Markdown, value: found.markdown } };
      }),
    );
  },
};
