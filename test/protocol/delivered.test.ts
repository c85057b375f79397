// A file that a state delivers with `template: jinja` knows the state's context.
import { expect, test } from "vitest";
import { atCursor } from "./cursor.ts";

const STATE = `/etc/site.conf:
  file.managed:
    - source: salt://web/files/site.yml
    - template: jinja
    - defaults: {workers: 2, site: {}}
    - context:
        site: {port: 8080, root: /srv}
`;

const inTemplate = (text: string) =>
  atCursor({ "salt/top.sls": "base: {'*': [web]}", "salt/web/init.sls": STATE, "salt/web/files/site.yml": text });

async function labels(text: string) {
  const { ask } = await inTemplate(text);
  return (await ask("completion")).items.map(({ label }) => label);
}

test("completion offers its variables, and their keys", async () => {
  expect(await labels("listen: {{ ‸ }}")).toEqual(expect.arrayContaining(["site", "workers", "grains"]));
  expect(await labels("listen: {{ site.‸ }}")).toEqual(expect.arrayContaining(["port", "root"]));
});

test("a hover shows the value, and the context wins over the defaults", async () => {
  const { ask } = await inTemplate("listen: {{ site.po‸rt }}");
  expect((await ask("hover")).contents.value).toBe("**Every host**: `8080`");
});
