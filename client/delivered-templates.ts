import { Disposable, languages, type TextDocument, workspace } from "vscode";
import {
  CodeActionRequest,
  CompletionRequest,
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  HoverRequest,
  type LanguageClient,
  State,
  TextDocumentSyncKind,
} from "vscode-languageclient/node";
import { IsDeliveredRequest } from "../server/lsp/session/protocol.ts";

/** A template such as `nginx.conf` can have any name and language, so the server hears of one only if a state delivers it. */
export function deliveredTemplates(client: LanguageClient): Disposable {
  const followed = new Set<string>();

  const consider = async (document: TextDocument): Promise<void> => {
    const { uri } = document;
    const isOurs = languages.match(client.protocol2CodeConverter.asDocumentSelector(selectorOf(client)), document) > 0;
    if (uri.scheme !== "file" || isOurs || followed.has(uri.fsPath) || !client.isRunning()) return;
    const isDelivered = await client.sendRequest(IsDeliveredRequest, { uri: uri.toString() }).catch(() => false);
    if (!isDelivered || followed.has(uri.fsPath)) return;
    followed.add(uri.fsPath);
    follow(client, uri.fsPath);
  };
  const considerAll = (): void => {
    for (const document of workspace.textDocuments) void consider(document);
  };

  considerAll();
  return Disposable.from(
    workspace.onDidOpenTextDocument(consider),
    // A state that was just saved may deliver a file that is open already.
    workspace.onDidSaveTextDocument(({ uri }) => uri.path.endsWith(".sls") && considerAll()),
    client.onDidChangeState(({ newState }) => {
      followed.clear();
      if (newState === State.Running) setImmediate(considerAll);
    }),
  );
}

function selectorOf({ clientOptions }: LanguageClient): NonNullable<typeof clientOptions.documentSelector> {
  return clientOptions.documentSelector ?? [];
}

function follow(client: LanguageClient, path: string): void {
  const pattern = path.replaceAll("\\", "/").replace(/[[\]{}*?]/g, "[$&]");
  const data = <T extends object>(
    options: T,
  ): { id: string; registerOptions: T & { documentSelector: [{ scheme: string; pattern: string }] } } => ({
    id: path,
    registerOptions: { ...options, documentSelector: [{ scheme: "file", pattern }] },
  });
  const capabilities = client.initializeResult?.capabilities;
  client.getFeature(DidOpenTextDocumentNotification.method).register(data({}));
  client
    .getFeature(DidChangeTextDocumentNotification.method)
    .register(data({ syncKind: TextDocumentSyncKind.Incremental }));
  client.getFeature(DidCloseTextDocumentNotification.method).register(data({}));
  client.getFeature(CompletionRequest.method).register(data({ ...capabilities?.completionProvider }));
  client.getFeature(HoverRequest.method).register(data({}));
  client.getFeature(CodeActionRequest.method).register(data({ ...Object(capabilities?.codeActionProvider) }));
}
