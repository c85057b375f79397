import { expect, test } from "vitest";
import { project } from "./belay.ts";

const TREE = {
  "a.sls": `{% if grains.os_family == 'Debian' and salt['pillar.get']('nginx:enabled') %}
nginx: pkg.instaled
{% endif %}
{% set users = pillar.get('users', {}) %}
`,
};
const GRAINS = { id: "web1", os: "Debian", os_family: "Debian", kernel: "Linux", dns: { domain: "" } };
const PILLAR = { nginx: { enabled: true } };
const json = (value) => `${JSON.stringify(value, null, 4)}\n`;

function checked(flag, text, tree = TREE) {
  const { belay } = project({ ...tree, data: text });
  const { status, stdout, stderr } = belay(["check", flag, "data"]);
  return [status, stdout + stderr];
}

test.each([
  ["--grains", json(GRAINS)],
  ["--grains", json({ local: GRAINS })],
  ["--grains", json({ web1: GRAINS })],
  ["--grains", json({ return: [{ web1: GRAINS }] })],
  ["--grains", "\uFEFFos:\r\n  os_family: Debian\r\n  os: Debian\r\n"],
  ["--pillar", json(PILLAR)],
  ["--pillar", json({ local: PILLAR })],
  ["--pillar", json({ "web1.example.com": PILLAR })],
  ["--pillar", "web1:\n  nginx:\n    enabled: true\n"],
  ["--pillar", json({ nginx: { enabled: true, users: [] } })],
  ["--pillar", json({ ...PILLAR, motd: "The service is not available." })],
])("%s reads %j as one host's data", (flag, text) => {
  expect(checked(flag, text)).toEqual([1, expect.stringContaining("salt/unknown-function")]);
});

test.each([
  ["--grains", json({ web1: { ...GRAINS, os_family: "RedHat" } })],
  ["--pillar", json({ web1: { nginx: { enabled: false } } })],
  ["--pillar", json({ other: { key: 1 } })],
  ["--pillar", ""],
])("with %s %j the branch is not taken", (flag, text) => {
  expect(checked(flag, text)).toEqual([0, "No findings in 1 file.\n"]);
});

test("a formula reads the key that is named after its folder", () => {
  const tree = {
    "nginx/init.sls":
      "{% set root = sls %}{% if salt['config.get'](root, {}).get('enabled') %}a: pkg.instaled{% endif %}",
    "top.sls": "base: {'*': [nginx]}",
  };
  for (const pillar of [PILLAR, { web1: PILLAR }]) expect(checked("--pillar", json(pillar), tree)[0]).toBe(1);
});

test("the host's own id settles a doubt", () => {
  const { belay } = project({ ...TREE, g: json({ ...GRAINS, id: "nginx" }), p: json({ nginx: PILLAR }) });
  expect(belay(["check", "--grains", "g", "--pillar", "p"]).status).toBe(1);
});

test.each([
  ["--grains", "", "holds no grains"],
  ["--grains", json({ local: {} }), "holds no grains"],
  ["--grains", json({ web1: false }), "holds no grains"],
  ["--grains", json({ web1: GRAINS, web2: GRAINS }), "holds 2 minions: web1, web2"],
  ["--grains", json({ web1: GRAINS }) + json({ web2: GRAINS }), "holds several minions"],
  ["--grains", json({ web1: "Minion did not return. [No response]" }), "Minion did not return"],
  ["--grains", json({ web1: { roles: ["web"] } }), `Can't tell whether "web1"`],
  ["--grains", "local:\n    ----------\n    os:\n        Debian\n", "--out=json"],
  ["--pillar", json({ web1: PILLAR, web2: PILLAR }), "holds 2 minions"],
  ["--pillar", "web1:\n    Minion did not return. [Not connected]\n", "Minion did not return"],
  ["--pillar", JSON.stringify({ web1: "Minion did not return. [No response]" }), "Minion did not return"],
  ["--pillar", "No minions matched the target. No command was sent, no jid was assigned.\n", "No minions matched"],
  ["--pillar", json({ local: { _errors: ["Rendering SLS 'a' failed."] } }), "Rendering SLS 'a' failed."],
  ["--pillar", json({ nginx: PILLAR }), `Can't tell whether "nginx"`],
])("%s %j is refused: %s", (flag, text, words) => {
  expect(checked(flag, text)).toEqual([2, expect.stringContaining(words)]);
});
