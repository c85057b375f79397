import { MarkupKind } from "vscode-languageserver";
import { hoverAt } from "../../salt/editor/hover.ts";
import type { Feature } from "../feature.ts";

export const hover: Feature = {
  capabilities: { hoverProvider: true },

  register(connection, session) {
    connection.onHover((params) => {
      const cursor = session.cursor(params);
      const found = cursor && hoverAt(session.workspace, cursor.file.path, cursor.offset);
      if (!cursor || !found) return null;
      const range = session.range({ ...found.at, path: cursor.file.path });
      return { range, contents: { kind: MarkupKind.Markdown, value: found.markdown } };
    });
  },
};
