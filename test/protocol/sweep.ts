import { LSPErrorCodes } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";

const WHOLE_FILE = ["documentSymbol", "foldingRange", "codeLens"];
const VIEWS = ["belay/runOrder", "belay/rendered", "belay/tree"];
const AT_CURSOR = ["completion", "hover", "definition", "references", "prepareRename", "rename", "codeAction"];

/** Gives an open file this text, and makes every request at each offset. Returns what went wrong, and how many were made. */
export async function sweep(client, name: string, text: string, offsets: number[]) {
  await client.change(name, text);
  const uri = client.uri(name);
  const document = TextDocument.create(uri, "sls", 0, text);
  const context = { includeDeclaration: true, diagnostics: [] };
  const requests = [
    ...WHOLE_FILE.map((method) => [`textDocument/${method}`, { textDocument: { uri } }]),
    ...VIEWS.map((method) => [method, { uri }]),
    ...offsets.flatMap((offset) => {
      const position = document.positionAt(offset);
      const range = { start: position, end: position };
      const params = { textDocument: { uri }, position, range, context, newName: "renamed" };
      return AT_CURSOR.map((method) => [`textDocument/${method}`, params]);
    }),
  ];
  const faults = [];
  for (const [method, params] of requests) {
    const found = await client.request(method, params).then(
      (answer) => faultsIn(client, answer, document, params.position),
      (error) => (error.code === LSPErrorCodes.RequestFailed && /rename/i.test(method) ? [] : [error.message]),
    );
    faults.push(...found.map((fault) => ({ name, method, position: params.position, fault, end: text.slice(-60) })));
  }
  return { faults, requests: requests.length };
}

/** Every range in an answer must lie in its text, and keep the rules by which an editor would refuse it. */
function faultsIn(client, value, outer: TextDocument, cursor): string[] {
  if (typeof value !== "object" || value === null) return [];
  const documentAt = (uri: string) =>
    uri === outer.uri ? outer : TextDocument.create(uri, "sls", 0, client.text(client.nameOf(uri)));
  const document = value.uri ? documentAt(value.uri) : outer;
  const offset = (position) => document.offsetAt(position);
  const exists = (position) => {
    const { line, character } = document.positionAt(offset(position));
    return line === position.line && character === position.character;
  };
  const holds = (range, { start, end }) => offset(range.start) <= offset(start) && offset(end) <= offset(range.end);
  const { start, end, startLine, endLine, range, selectionRange, textEdit } = value;
  const broken = {
    "outside the text": start?.line !== undefined && !(exists(start) && exists(end) && offset(start) <= offset(end)),
    "a fold outside the text": startLine !== undefined && !(startLine < endLine && endLine < document.lineCount),
    "a name outside its symbol": selectionRange && !holds(range, selectionRange),
    "a symbol with no name": selectionRange && !value.name.trim(),
    "a completion away from the cursor":
      textEdit &&
      (textEdit.range.start.line !== textEdit.range.end.line || !holds(textEdit.range, { start: cursor, end: cursor })),
  };
  const faults = Object.keys(broken).filter((fault) => broken[fault]);
  if (faults.length > 0) return faults;
  const below = Object.entries(value).flatMap(([key, inner]) =>
    faultsIn(client, inner, key.startsWith("file:") ? documentAt(key) : document, cursor),
  );
  return [...new Set(below)];
}
