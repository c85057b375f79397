import { LSPErrorCodes, ResponseError, type TextDocumentPositionParams } from "vscode-languageserver";
import { type Renameable, RenameRefused, rename, renameableAt } from "../../salt/editor/rename/rename.ts";
import type { Feature } from "../session/feature.ts";

export const renaming: Feature = {
  capabilities: { renameProvider: { prepareProvider: true } },

  register(connection, session) {
    function answer<T>(params: TextDocumentPositionParams, work: (state: Renameable) => T): T | null | ResponseError {
      const cursor = session.cursor(params);
      // In a file of another language, its own extension has the word.
      if (!cursor?.file.path.endsWith(".sls")) return null;
      try {
        return work(renameableAt(session.workspace, cursor.file.path, cursor.offset));
      } catch (error) {
        if (error instanceof RenameRefused) return new ResponseError(LSPErrorCodes.RequestFailed, error.message);
        throw error;
      }
    }

    connection.onPrepareRename(
      session.inTurns((params) => answer(params, ({ at, id }) => ({ range: session.range(at), placeholder: id }))),
    );
    connection.onRenameRequest(
      session.inTurns((params) =>
        answer(params, (state) => session.workspaceEdit(rename(session.workspace, state, params.newName))),
      ),
    );
  },
};
