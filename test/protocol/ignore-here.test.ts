import { expect, test } from "vitest";
import { connect } from "./client.ts";

const OLD = "grains['saltversion'] >= '3006.9'";
const USES_MAP = { "a.sls": "{% from 'map.jinja' import new %}{% import_yaml 'os.yaml' as os %}\na: test.nop\n" };
const TEMPLATES = { "map.jinja": "{% set new = 1 %}", "os.yaml": "a: 1" };
const RESTART = "cmd.run:\n    - name: systemctl restart salt-minion\nz: test.nop\n";

/** `‸` marks where the comment must go. */
test.each([
  ["a.sls", `‸{% set new =\n  ${OLD}\n%}\na: test.nop\n`, "{# … -#}"],
  ["a.sls", `a: test.nop\n‸{%- if true and\n  ${OLD} %}\nb: test.nop\n{% endif %}\n`, "{#- … #}"],
  ["a.sls", `‸{% set a = [\n] %}{% set b = [\n  ${OLD}] %}\n`, "{# … -#}"],
  ["a.sls", `‸a:\n  test.nop:\n    - name: {{ 1 if\n        ${OLD} else 2 }}\n    - order: 1\n`, "# …"],
  ["a.sls", `{% if true -%}\n  ‸a:\n  ${RESTART}{% endif %}`, "{# … -#}\n  "],
  ["map.jinja", `‸{% set new = {\n  'a': ${OLD},\n} %}\n`, "{# … -#}"],
  ["os.yaml", `a: |\n  ‸{{ ${OLD} }}\n`, "{# … -#}\n  "],
  ["run.sh", "#!/bin/sh\nset -e\n‸cd /srv && \\\n  puppet apply site.pp\necho done\n", "# …"],
])('"ignore here" in %s goes above the whole of %j', async (name, marked, comment) => {
  const client = await connect({ ...USES_MAP, ...TEMPLATES, [name]: marked.replace("‸", "") });
  const [{ range, code }] = (await client.diagnostics())[name];
  const params = { textDocument: { uri: client.uri(name) }, range, context: { diagnostics: [] } };
  const actions = await client.request("textDocument/codeAction", params);
  await client.apply(actions.find(({ title }) => title.startsWith("Ignore")).edit);
  const line = comment.replace("…", `belay: ignore ${code}`);
  expect(client.text(name)).toBe(marked.replace("‸", line.includes("\n") ? line : `${line}\n`));
  expect(await client.problems()).toEqual([]);
});
