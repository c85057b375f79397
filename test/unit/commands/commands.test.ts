import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../../server/base/text/unknown.ts";
import { effectsOfSaltCall, readScript, readWords } from "../../../server/syntax/commands/read.ts";
import { pathsCopied, pathsRemoved, pathsWritten, urlsFetched } from "../../../server/syntax/commands/words/files.ts";
import { installerOf } from "../../../server/syntax/commands/words/installers.ts";
import { lifelineOfPackage } from "../../../server/syntax/commands/words/names.ts";
import { pathKey } from "../../../server/syntax/commands/words/paths.ts";
import { summary } from "./summary.ts";

const commandIn = (text, program, options = {}) =>
  readScript(text, options).commands.find((command) => command.program === program);

describe("a command", () => {
  test("has its wrappers peeled off, and the range of what was written", () => {
    const text = "cd /srv; sudo sh -c 'puppet apply \"$1\" > out.log' - site.pp; date";
    const command = commandIn(text, "puppet");
    expect(command).toMatchObject({
      words: ["puppet", "apply", "site.pp"],
      wrappers: ["sudo", "sh"],
      redirects: ["/srv/out.log"],
    });
    expect(text.slice(command.range.start, command.range.end)).toMatch(/^sudo .* site.pp$/);
  });

  test.each([
    ["x", true],
    ["x; y", false],
    ["x && y", true],
    ["x || exit 1; y", true],
    ["x || true", false],
    ["if ! x; then y; fi; z", true],
    ["x\nrc=$?\ny", true],
    ["set -eu; x; y", true],
    ["#!/bin/sh -e\nx\ny", true],
    ["set -e; set +e; x; y", false],
    ["x | tee log", false],
    ["set -o pipefail; x | tee log", true],
    ["x &", false],
    ["out=$(x)", true],
    ["out=$(x); y", false],
    ["echo $(x)", false],
  ])("in %j has its status used: %s", (text, used) => {
    expect(commandIn(text, "x").statusUsed).toBe(used);
  });

  test.each([
    ["x", false],
    ["sleep 5 && cd /tmp && systemctl daemon-reload && x", false],
    ["grep -q a b && x", true],
    ["true || x", true],
    ["if a; then x; fi", true],
    ["cmp a b && exit 0; x", true],
    ["while kill -0 $PPID; do sleep 1; done; x", false],
  ])("in %j is conditional: %s", (text, conditional) => {
    expect(commandIn(text, "x").conditional).toBe(conditional);
  });

  test("that no shell runs has no operators", () => {
    expect(summary(readWords(["echo", "a", "&&", "reboot"]).effects)).toBe("");
    expect(summary(readWords(["sudo", "reboot"]).effects)).toBe("reboot host");
  });
});

describe("files that the run delivers", () => {
  const scripts = {
    "/usr/local/bin/bounce": { text: '#!/bin/sh\nsleep 5\nservice "$1" restart\n', path: "/tree/bounce.sh" },
    "/opt/loop.sh": { text: "/opt/loop.sh; /opt/loop.sh; /opt/loop.sh" },
    "/opt/tool": { text: "#!/usr/bin/python3\nreboot\n" },
    "c:/stage/up.bat": { text: "@echo off\r\n%~dp0setup.exe /S /default-config\r\n" },
  };
  const options = {
    findScript: (path) => scripts[pathKey(path)],
    sourceOf: (path) => (pathKey(path) === "c:/stage/setup.exe" ? "salt://Salt-Minion-3008.4-Setup.exe" : undefined),
  };

  test("are read with their arguments, and say where a command lies", () => {
    const { effects } = readScript("date; bounce salt-minion &", options);
    expect(summary(effects)).toBe("restart salt-minion child +5");
    expect(effects[0].command).toMatchObject({
      range: { start: 6, end: 24 },
      script: { path: "/tree/bounce.sh", range: { start: 18, end: 38 } },
    });
  });

  test("are known by their source", () => {
    const { effects } = readScript("up.bat", { ...options, directory: "C:\\Stage" });
    expect(effects).toMatchObject([
      { format: "exe", wipesConfig: "/default-config", packages: [{ name: "salt-minion", version: "3008.4" }] },
    ]);
  });

  test("are left alone in other languages, and may call themselves", () => {
    expect(readScript("/opt/tool; /opt/loop.sh", options).effects).toEqual([]);
  });
});

test("a transaction lists its packages and versions", () => {
  const [effect] = readScript(`apt-get install jq salt-common=3008.4 salt-minion=${UNKNOWN}`).effects;
  expect(effect).toMatchObject({ name: "salt-minion", format: "deb", platform: "unix" });
  expect(effect.packages).toEqual([
    { name: "jq" },
    { name: "salt-common", version: "3008.4" },
    { name: "salt-minion", version: UNKNOWN },
  ]);
  expect(lifelineOfPackage("salt-common")).toEqual({ lifeline: "salt-minion", shared: true });
  expect(installerOf("https://example.com/Salt-Minion-3006.5-Py3-AMD64.msi?x=1")).toMatchObject({ version: "3006.5" });
  expect(installerOf("C:\\Program Files\\Salt Project\\Salt\\salt-minion.exe")).toBeUndefined();
});

test.each([
  ["service.restart", ["salt-minion"], {}, "restart salt-minion"],
  ["service.stop", [], { m_name: "salt-master" }, "stop salt-master"],
  ["minion.kill", [], {}, "kill salt-minion"],
  ["pkg.install", [], { pkgs: ["jq", { "salt-minion": "3008.4" }] }, "upgrade salt-minion"],
  ["pkg.upgrade", [], { refresh: true }, "upgrade host"],
  ["system.reboot", [], { at_time: 5 }, "reboot host shutdown +300"],
  ["system.reboot", [], { timeout: 30, in_seconds: true }, "reboot host shutdown +30"],
  ["cmd.run", ["sleep 9; reboot"], { bg: true }, "reboot host child +9"],
  ["cmd.run", [], { cmd: "Restart-Service salt-minion", shell: "powershell" }, "restart salt-minion"],
  ["service.restart", [{ odd: 1 }], {}, ""],
  ["test.ping", [], {}, ""],
])("Salt's %s with %j and %j", (fun, args, kwargs, expected) => {
  expect(summary(effectsOfSaltCall(fun, args, kwargs))).toBe(expected);
});

test.each([
  [pathsRemoved, "cd /etc/salt && rm -rf pki minion_id", ["/etc/salt/pki", "/etc/salt/minion_id"]],
  [pathsRemoved, "rmdir /s /q C:\\salt", ["C:\\salt"]],
  [pathsRemoved, "Remove-Item -Recurse -Path C:\\salt\\conf", ["C:\\salt\\conf"]],
  [pathsRemoved, "mv /etc/salt /root/old", ["/etc/salt"]],
  [pathsCopied, "xcopy /e /i /y C:\\salt\\conf C:\\keep", [{ from: "C:\\salt\\conf", to: "C:\\keep" }]],
  [pathsCopied, "tar czf /root/k.tgz -C /etc salt", [{ from: "/etc/salt", to: "/root/k.tgz" }]],
  [pathsWritten, "hostname > /etc/salt/minion_id 2>/dev/null", ["/etc/salt/minion_id"]],
  [pathsWritten, "echo a | sudo tee -a /usr/sbin/policy-rc.d", ["/usr/sbin/policy-rc.d"]],
  [pathsWritten, "sed -i.bak 's/a/b/' /etc/salt/minion_id; sed s/a/b/ /etc/hosts", ["/etc/salt/minion_id"]],
  [pathsWritten, "Set-Content C:\\salt\\conf\\minion_id web1", ["C:\\salt\\conf\\minion_id"]],
  [urlsFetched, "wget -qO- https://example.com/a | sh; echo https://example.com/b", ["https://example.com/a"]],
  [urlsFetched, "rpm --import https://example.com/key", ["https://example.com/key"]],
])("files and addresses, case %#", (helper, text, expected) => {
  expect(readScript(text).commands.flatMap((command) => helper(command))).toEqual(expected);
});

const words = (count: number) => Array.from({ length: count }, (_, n) => `w${n}`);

test.each([
  ["sh", `for s in ${words(2000).join(" ")} salt-minion; do systemctl restart "$s"; done`],
  ["cmd", `for %%s in (${words(2000).join(" ")} salt-minion) do net stop %%s`],
  ["powershell", `foreach ($s in "${words(2000).join('","')}","salt-minion") { Restart-Service $s }`],
])("a loop in %s is followed to its last word", (dialect, text) => {
  expect(readScript(text, { dialect })).toMatchObject({ effects: [{ lifeline: "salt-minion" }], limit: undefined });
});

test.each([
  "retry() { ping -c1 db || retry; test -f /a || retry; }; retry; reboot",
  'walk() { for f in $(ls "$1"); do walk "$1/$f"; done; }; walk /srv; reboot',
  'each() { systemctl restart "$1"; shift; [ -n "$1" ] && each "$@"; }; each a b c salt-minion',
  `echo '[ -w / ] || sudo /tmp/me "$@"' > /tmp/me; /tmp/me; reboot`,
])("the recursion in %j passes no limit", (text) => {
  const { effects, limit } = readScript(text, { dialect: "sh" });
  expect([effects.length, limit]).toEqual([1, undefined]);
});

test.each([
  ["# steps", `l="${words(100).join(" ")}"; for a in $l; do for b in $l; do for c in $l; do :; done; done; done`],
  ["nested more than", `${"( ".repeat(150)}ls${" )".repeat(150)}`],
  ["scripts more than", 'f() { f "x$1"; }; f a'],
  ["through more than", `${"sudo ".repeat(60)}ls`],
  ["a value of more than", `a=x; ${"a=$a$a;".repeat(30)}`],
])("a reading says that it passed the limit %j", (excess, text) => {
  expect(readScript(text, { dialect: "sh" }).limit?.excess).toContain(excess);
});

describe.each(["sh", "cmd", "powershell"])("bad %s", (dialect) => {
  const pieces = `( ) { } [ ] " ' \` $ $( @( @{ @" @' % ^ \\ | || & && ; < > << # <# = , . -c /c if else for do done
    function param switch try sh cmd eval sudo start at sleep reboot salt-minion ${UNKNOWN}`.split(/\s+/);

  test("is read without an exception, and with ranges inside the text", () => {
    const texts = fc.array(fc.constantFrom(...pieces, " ", " ", " ", "\n"), { maxLength: 40, size: "max" });
    fc.assert(
      fc.property(texts, (parts) => {
        const text = parts.join("");
        return readScript(text, { dialect }).commands.every(
          ({ range }) => range.start >= 0 && range.end <= text.length,
        );
      }),
      { seed: 1, numRuns: 1500 },
    );
  });

  test("ends however long or deep it is", () => {
    for (const piece of [...pieces, "if a ", "sudo ", "eval ", " ", "\n", "a=$a$a;"]) {
      const { effects } = readScript(`systemctl restart salt-minion\na=b;${piece.repeat(4000)}`, { dialect });
      expect(effects[0]?.action, piece).toBe("restart");
    }
  });
});
