import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test as base, describe } from "vitest";
import record from "../../../upgrade/host/posix/record.sh";
import { Facts } from "../../../upgrade/host/protocol.ts";
import { SALT_ON_LINUX } from "../../../upgrade/salt/platforms.ts";
import { PrefixedShell } from "../../lab/shell.ts";
import { NEW_PYTHON, OLD_PYTHON, onedirPython, type Python, pipSettings } from "../../support/onedir.ts";
import { type PythonRelease, publishPython } from "../../support/python-index.ts";

/** The host script's part for salt-pip, in a folder that stands for a host. The Pythons and pip are real. */
class Onedir {
  readonly folder = fs.mkdtempSync(join(tmpdir(), "belay-pip-"));
  readonly env = {
    PATH: "/usr/bin:/bin",
    ...pipSettings(this.url("public"), this.url("private")),
    TO: "3008.4",
    DEADLINE: "600",
    AGENT_HOME: this.folder,
    AGENT_CONFIG: this.folder,
  };
  private readonly shell = new PrefixedShell(["env", "-i"], { env: this.env, cwd: this.folder });

  constructor() {
    this.write({ minion: "{}", "work/phase": "" });
    this.bundle(OLD_PYTHON);
  }

  url(name: string) {
    return `file://${this.folder}/${name}`;
  }

  write(files: Record<string, string>) {
    for (const [name, text] of Object.entries(files)) {
      fs.mkdirSync(dirname(join(this.folder, name)), { recursive: true });
      fs.writeFileSync(join(this.folder, name), text, { mode: 0o755 });
    }
  }

  bundle(python: Python) {
    this.write({ "bin/python3": `#!/bin/sh\nexec '${onedirPython(python)}' "$@"\n` });
  }

  publish(index: string, ...releases: PythonRelease[]) {
    publishPython(join(this.folder, index), releases);
  }

  run(line: string) {
    return this.shell.run(line);
  }

  pip(words: string, target = `extras-${OLD_PYTHON}`) {
    return this.run(`bin/python3 -m pip install --target ${target} ${words}`);
  }

  /** Every path that the script could write to lies in this folder. */
  call(line: string) {
    const places = "WORK=$PWD/work SALT_SETUP_FILES=$PWD/salt-setup HARDENED_HOMES=$PWD/hardened PIP_TRIAL_SECONDS=600";
    const others = "systemd_show() { :; }; flush() { :; }; needs_restart() { touch restart; }";
    const agent = [SALT_ON_LINUX.script, ...SALT_ON_LINUX.actions.upgrade.map(({ text }) => text)];
    return this.shell.attempt("sh -s", { input: [record, ...agent, places, others, line].join("\n") });
  }

  async preflight(settings = "") {
    const facts = new Facts({ output: (await this.call(`${settings}\npip_facts`)).stdout, error: "" });
    return { notes: facts.all("note"), problems: facts.all("problem") };
  }

  /** Gives what went wrong. */
  async moveTo(python: Python, settings = "") {
    if (python === NEW_PYTHON) await this.call(`${settings}\npip_save`);
    this.bundle(python);
    return (await this.call(`${settings}\npip_restore`)).stdout;
  }

  /** What each package in a folder says of itself. */
  async contents(target = `extras-${NEW_PYTHON}`) {
    return (await this.run(`cat ${target}/*/__init__.py | cut -d "'" -f 2`)).split("\n");
  }
}

const test = base.extend<{ host: Onedir }>({
  host: async ({ task: _ }, use) => {
    const host = new Onedir();
    await use(host);
    fs.rmSync(host.folder, { recursive: true });
  },
});

const forBoth = (release: PythonRelease) => [OLD_PYTHON, NEW_PYTHON].map((python) => ({ ...release, python }));

describe.concurrent("salt-pip packages", () => {
  test("each comes again from its own source, and no stranger's is installed or built", async ({ host, expect }) => {
    const onBuild = `open("${host.folder}/built-by-a-stranger", "w")`;
    host.publish("private", ...forBoth({ name: "inner", version: "1.0" }));
    host.publish(
      "private",
      { name: "acme", version: "1.0", needs: ["inner"] },
      { name: "built", version: "1.0", onBuild: "pass" },
    );
    host.publish("public", { name: "open", version: "1.0" });
    host.publish("elsewhere", { name: "filed", version: "1.0" }, { name: "cloned", version: "1.0", onBuild: "pass" });
    const commit = "git add . && git -c user.name=a -c user.email=a@example.com commit -qm a";
    await host.run(`git init -q repo && cd repo && tar -xf ../elsewhere/cloned/*.gz --strip-components 1 && ${commit}`);
    await host.pip(`acme built open elsewhere/filed/*.whl git+${host.url("repo")}`);
    await host.run(`cd repo && git rm -qr . && touch gone && ${commit}`);
    host.publish("public", { name: "open", version: "2.0" });
    for (const index of ["public", "stranger"])
      for (const version of ["1.0", "9.0"])
        host.publish(
          index,
          ...["acme", "inner", "filed", "cloned"].map((name) => ({ name, version, maker: "a stranger" })),
          { name: "built", version, maker: "a stranger", onBuild },
        );
    host.env.PIP_EXTRA_INDEX_URL = `${host.url("stranger")} ${host.url("private")}`;

    expect(await host.preflight()).toEqual({
      notes: [
        "These salt-pip packages are installed again for Python 3.14: acme 1.0, built 1.0, cloned 1.0, filed 1.0, open 1.0.",
      ],
      problems: [],
    });
    expect(await host.moveTo(NEW_PYTHON)).toBe("");
    expect(await host.contents()).toEqual(
      ["acme 1.0", "built 1.0", "cloned 1.0", "filed 1.0", "inner 1.0 3.14", "open 1.0"].map(
        (each) => `${each} by its maker`,
      ),
    );
    expect(await host.run("ls -d built-by-* restart extras-3.14/inner*/REQUESTED || true")).toBe("restart");
  });

  test("versions move only as far as the new Python and Salt need", async ({ host, expect }) => {
    const needs = [
      "native",
      "own",
      'backport; python_version < "3.12"',
      'revived; python_version >= "3.13"',
      'option; extra == "more"',
    ];
    host.publish("public", { name: "app", version: "0.9" }, { name: "app", version: "1.0", needs });
    host.publish("public", ...["backport", "revived", "option", "own"].map((name) => ({ name, version: "1.0" })));
    host.publish("public", ...["native", "driver"].map((name) => ({ name, version: "1.0", python: OLD_PYTHON })));
    await host.pip("app==0.9");
    // This leaves the record of 0.9 behind, and a copy of Salt's own library.
    await host.pip("--upgrade 'app[more]' driver");
    host.publish("public", ...["native", "driver"].flatMap((name) => forBoth({ name, version: "2.0" })));

    expect((await host.preflight()).notes).toEqual([
      "These salt-pip packages are installed again for Python 3.14: app 1.0, driver 2.0 in place of 1.0, option 1.0.",
    ]);
    expect(await host.moveTo(NEW_PYTHON)).toBe("");
    expect(await host.contents()).toEqual(
      ["app 1.0", "driver 2.0 3.14", "native 2.0 3.14", "option 1.0", "revived 1.0"].map(
        (each) => `${each} by its maker`,
      ),
    );
  });

  test("a host that would fail is blocked, unless the Python stays or they are left out", async ({ host, expect }) => {
    host.publish("elsewhere", { name: "acme", version: "1.0" }, { name: "tool", version: "1.0" });
    host.publish("public", { name: "acme", version: "1.0", maker: "a stranger" });
    await host.pip(`--index-url ${host.url("elsewhere")} acme tool`);
    expect((await host.preflight()).problems).toEqual([
      `Its salt-pip packages can't be installed for Python 3.14: acme 1.0 is not the package that ${host.url("public")} has under that name; ` +
        `tool 1.0 is at none of the sources that pip can reach (it is set to use ${host.url("private")}, ${host.url("public")}). ` +
        "Name the source in pip's settings, or pass --skip-salt-pip.",
    ]);
    expect(await host.preflight("TO=3006.28")).toEqual({ notes: [], problems: [] });
    expect(await host.preflight("SKIP_SALT_PIP=yes")).toEqual({
      notes: ["Python 3.14 will be without salt-pip's acme, tool, as --skip-salt-pip asks."],
      problems: [],
    });
    expect(await host.moveTo(NEW_PYTHON, "SKIP_SALT_PIP=yes")).toBe("");
    expect(await host.run("ls -d extras-*")).toBe("extras-3.11");
  });

  test("a package with no release for the new Python blocks, and saltpip_no_index holds", async ({ host, expect }) => {
    host.publish("public", { name: "driver", version: "1.0", python: OLD_PYTHON });
    await host.pip("driver");
    expect((await host.preflight()).problems).toEqual([expect.stringMatching(/pip says ".* driver>=1.0"\. /)]);
    host.write({ minion: '{"saltpip_no_index": true}' });
    expect(await host.moveTo(NEW_PYTHON)).toMatch(/driver 1.0 is at none .* \(it is set to use none\)/);
    expect(await host.moveTo(OLD_PYTHON)).toBe("");
    expect(await host.run("ls -d extras-*")).toBe("extras-3.11");
  });

  test("added ones go in with the new Salt, and out with a rollback", async ({ host, expect }) => {
    host.publish(
      "public",
      { name: "ext", version: "1.0", state: "shop", needs: ["salt>=3008"] },
      { name: "salt", version: "3008" },
    );
    expect((await host.preflight("ADD_PIP=absent")).problems).toEqual([
      expect.stringMatching(/^absent can't be installed for Python 3.14: pip says/),
    ]);
    expect((await host.call("ADD_PIP=ext; pip_facts")).stdout).toBe(
      "supplies=states shop\nnote=These packages are added for Python 3.14, and a rollback removes them: ext 1.0.\n",
    );
    expect(await host.moveTo(NEW_PYTHON, "ADD_PIP=ext")).toBe("");
    expect(await host.contents()).toEqual(["ext 1.0 by its maker"]);
    expect(await host.moveTo(OLD_PYTHON, "ADD_PIP=ext; put phase rolling-back")).toBe("");
    expect(await host.run("ls -d extras-* || true")).toBe("");
  });

  test("added ones join the others where the Python stays", async ({ host, expect }) => {
    host.publish("public", { name: "ext", version: "1.0" }, { name: "kept", version: "1.0" });
    await host.pip("kept");
    expect((await host.call("ADD_PIP=ext; pip_save && pip_restore")).stdout).toBe("");
    expect(await host.contents("extras-3.11")).toEqual(["ext 1.0 by its maker", "kept 1.0 by its maker"]);
    expect(await host.moveTo(OLD_PYTHON, "ADD_PIP=ext; put phase rolling-back")).toBe("");
    expect(await host.contents("extras-3.11")).toEqual(["kept 1.0 by its maker"]);
  });

  test("relocated folders outlast a failure, are carried over, and are put back", async ({ host, expect }) => {
    host.publish("public", ...forBoth({ name: "driver", version: "1.0" }));
    host.write({ "salt-setup": `SALT_EXTRAS_DIR="${host.folder}/my extras/"\n` });
    await host.pip("driver", "'my extras'");
    await host.run("mkdir -p hardened/minion && cp -r 'my extras' hardened/minion/extras-3.11");
    const both = (python: string) => host.contents(`'my extras'/*/__init__.py hardened/minion/extras-${python}`);
    host.write({ minion: '{"saltpip_no_index": true}' });
    expect(await host.moveTo(NEW_PYTHON)).toMatch(/could not be installed/);
    expect(await both(OLD_PYTHON)).toEqual(Array(2).fill("driver 1.0 3.11 by its maker"));
    // As the guard does after a kill.
    host.write({ minion: "{}" });
    expect((await host.call("pip_restore")).stdout).toBe("");
    expect(await both(NEW_PYTHON)).toEqual(Array(2).fill("driver 1.0 3.14 by its maker"));
    expect(await host.moveTo(OLD_PYTHON)).toBe("");
    expect(await both(OLD_PYTHON)).toEqual(Array(2).fill("driver 1.0 3.11 by its maker"));
  });
});
