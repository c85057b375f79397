import { type Diagnostic, type ExtensionContext, Uri } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import type { OwnCapabilities } from "../server/lsp/session/protocol.ts";
import { EXPLAIN_RULE } from "./rule-pages.ts";
import { tabCompletion } from "./typing.ts";

/** By name, so that it does not matter which extension gives a file its language. Templates count while unsaved too. */
const CHECKED_FILES = "**/*.{sls,jinja,j2,tmpl,pp,yml,yaml,sh,ps1}";

export function createLanguageClient(context: ExtensionContext): LanguageClient {
  const module = context.asAbsolutePath("dist/belay.js");
  const client = new LanguageClient(
    "belay",
    "Belay",
    { module, args: ["lsp"], transport: TransportKind.stdio },
    {
      documentSelector: [
        { scheme: "file", pattern: CHECKED_FILES },
        { scheme: "file", language: "sls" },
        { scheme: "file", language: "salt-jinja" },
        { scheme: "untitled", language: "sls" },
      ],
      middleware: {
        ...tabCompletion,
        handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(linkToPreview)),
      },
    },
  );
  client.registerFeature({
    fillClientCapabilities(capabilities) {
      capabilities.experimental = { belayCommands: true } satisfies OwnCapabilities;
    },
    initialize() {},
    clear() {},
    getState: () => ({ kind: "static" }),
  });
  return client;
}

/** The server links to the page's Markdown source, which any editor can open. This one can render it. */
function linkToPreview(diagnostic: Diagnostic): Diagnostic {
  if (typeof diagnostic.code === "object") {
    const query = JSON.stringify([diagnostic.code.value]);
    diagnostic.code.target = Uri.from({ scheme: "command", path: EXPLAIN_RULE, query });
  }
  return diagnostic;
}
