import type { TextDocumentPositionParams } from "vscode-languageserver";
import type { Mention } from "../../salt/editor/mentions.ts";
import { distinctSpans, mentionAt, referencesTo } from "../../salt/editor/navigation.ts";
import type { Feature } from "../session/feature.ts";

export const navigation: Feature = {
  capabilities: { definitionProvider: true, referencesProvider: true },

  register(connection, session) {
    const mentionFor = (params: TextDocumentPositionParams): Mention | undefined => {
      const cursor = session.cursor(params);
      return cursor && mentionAt(session.workspace, cursor.file.path, cursor.offset);
    };

    connection.onDefinition(
      session.inTurns((params) => {
        const mention = mentionFor(params);
        if (!mention) return null;
        const locations = distinctSpans(mention.definitions()).map((at) => session.location(at));
        if (!session.client.textDocument?.definition?.linkSupport) return locations;
        // With a link, the editor underlines a whole address or dotted name, not one word of it.
        const originSelectionRange = session.range(mention);
        return locations.map(({ uri, range }) => ({
          originSelectionRange,
          targetUri: uri,
          targetRange: range,
          targetSelectionRange: range,
        }));
      }),
    );

    connection.onReferences(
      session.inTurns((params) => {
        const mention = mentionFor(params);
        const spans = mention && referencesTo(session.workspace, mention, params.context.includeDeclaration);
        return spans?.map((at) => session.location(at)) ?? null;
      }),
    );
  },
};
