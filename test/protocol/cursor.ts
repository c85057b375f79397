import { TextDocument } from "vscode-languageserver-textdocument";
import { dedent } from "../../server/base/text/dedent.ts";
import { connect } from "./client.ts";

/** Marks the cursor in a test's file. A bar would clash with Jinja's filters. */
const CURSOR = "‸";

/** A client with the cursor in the one file that marks it, which is open. */
export async function atCursor(marked: Record<string, string>, options = {}) {
  const texts = Object.entries(marked).map(([name, text]) => [name, text[0] === "\n" ? dedent(text) : text]);
  const [name, text] = texts.find(([, each]) => each.includes(CURSOR));
  const client = await connect(Object.fromEntries(texts.map(([at, each]) => [at, each.replace(CURSOR, "")])), options);
  await client.open(name);
  const documentOf = (file: string) => TextDocument.create(file, "sls", 0, client.text(file));
  const where = {
    textDocument: { uri: client.uri(name) },
    position: documentOf(name).positionAt(text.indexOf(CURSOR)),
  };
  return {
    client,
    name,
    where,
    ask: (method: string, params = {}) => client.request(`textDocument/${method}`, { ...where, ...params }),

    /** A location in short: `file:line text`, with lines from 1. */
    shown({ uri, range }) {
      const file = client.nameOf(uri);
      return `${file}:${range.start.line + 1} ${documentOf(file).getText(range)}`.trimEnd();
    },
  };
}
