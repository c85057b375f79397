// Upgrades from Python 3.10 to 3.14, on hosts whose Salt bundles its own.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { cached, run } from "../../support/cache.ts";
import { pythonPackage } from "../../support/packages.ts";
import { publishPython } from "../../support/python-index.ts";
import type { Host } from "../host.ts";
import { bundledCommon } from "../images/bundled.ts";
import type { Lab } from "../lab.ts";
import { SANDBOX_ADDRESS } from "../sandbox/sandbox.ts";
import { until } from "../shell.ts";
import { logOf, NEW, OLD, upgrade } from "./belay.ts";
import { faultsOf, type Play } from "./play.ts";
import { assertTrue, installsOn } from "./truth.ts";

const PYTHONS = ["3.10", "3.14"];
/** A real package with compiled code. */
const PUBLIC = { name: "ujson", version: "5.11.0" };
const RELOCATED = "/srv/salt-extras";

/** A grain that the daemon itself computes from both packages. */
const GRAIN = `def extras():
    try:
        import acme, ujson
    except ImportError:
        return {"extras": "none"}
    return {"extras": ujson.loads(ujson.dumps(acme.ABOUT))}
`;

const indexOf = (host: Host, name: string) => `http://${SANDBOX_ADDRESS}/pip/${host.name}/${name}`;

/** The default index has the public package, and a stranger's under the private one's name. */
function openIndexes(lab: Lab, host: Host) {
  const wheels = cached(`lab-wheels-${PUBLIC.name}-${PUBLIC.version}`, (folder) => {
    const pip = `${pythonPackage("uv", "0.13.15")}/bin/pip`;
    const words = ["download", "--no-deps", "--dest", folder, `${PUBLIC.name}==${PUBLIC.version}`];
    for (const python of PYTHONS) run(pip, [...words, "--python-version", python]);
  });
  const folder = join(lab.folder, "www/pip", host.name);
  const acme = (version: string, maker: string) => PYTHONS.map((python) => ({ name: "acme", version, python, maker }));
  cpSync(wheels, join(folder, "public", PUBLIC.name), { recursive: true });
  publishPython(join(folder, "public"), [...acme("1.0", "a stranger"), ...acme("9.0", "a stranger")]);
  publishPython(join(folder, "private"), acme("1.0", "us"));
}

/** Gives a host the releases that have a Python of their own, and leaves its minion stopped. */
export async function bundlePython(host: Host) {
  host.apt.publish([bundledCommon(OLD), bundledCommon(NEW)]);
  await host.run(
    `systemctl stop salt-minion && apt-get update -qq && apt-get install -qy --reinstall salt-common=${OLD}`,
  );
}

/** `others`: the indexes that pip's settings name besides the default one. */
async function equip(lab: Lab, host: Host, others: string[], env: Record<string, string> = {}) {
  openIndexes(lab, host);
  const settings = {
    "index-url": indexOf(host, "public"),
    "extra-index-url": others.map((name) => indexOf(host, name)).join(" "),
    "trusted-host": SANDBOX_ADDRESS,
  };
  const lines = (values: object, before = "") =>
    Object.entries(values)
      .map(([name, value]) => `${before}${name}=${value}\n`)
      .join("");
  await host.writeAll({
    "/etc/pip.conf": `[global]\n${lines(settings)}`,
    "/etc/salt/minion.d/grains.conf": "grains_dirs: [/srv/grains]\n",
    "/srv/grains/extras.py": GRAIN,
    "/etc/default/salt-setup": lines(env),
    "/etc/systemd/system/salt-minion.service.d/extras.conf": `[Service]\n${lines(env, "Environment=")}`,
  });
  await bundlePython(host);
  const target = env.SALT_EXTRAS_DIR ? [`--target=${env.SALT_EXTRAS_DIR}`] : [];
  await host.run(["salt-pip", "install", ...target, PUBLIC.name]);
  const privately = ["env", "PIP_CONFIG_FILE=/dev/null", "salt-pip", "install", "--trusted-host", SANDBOX_ADDRESS];
  await host.run([...privately, ...target, "--index-url", indexOf(host, "private"), "acme"]);
  await host.run("systemctl daemon-reload && systemctl start salt-minion");
  await assertDaemonSees(lab, host, "3.10", "acme 1.0 3.10 by us");
}

async function assertDaemonSees(lab: Lab, host: Host, python: string, extras: string) {
  const ask = async () => (await lab.salt(host.name, "grains.item", "pythonversion", "extras"))[host.name];
  const grains = await until(`${host.name} gives its grains`, async () => {
    const answer = await ask();
    return typeof answer === "object" && (answer as { pythonversion: number[]; extras: string });
  });
  assert.deepEqual([grains.pythonversion.slice(0, 2).join("."), grains.extras], [python, extras], logOf(host));
}

const PLAYS: Record<string, Play> = {
  pip: {
    title:
      "Python changes under a public and a private salt-pip package, and the default index has a stranger's under the private name",
    minions: [OLD],
    async run(lab, [host]) {
      await equip(lab, host, ["private"]);
      await assertTrue(lab, await upgrade(lab, "api", [host]).report(), host, "upgraded");
      await assertDaemonSees(lab, host, "3.14", "acme 1.0 3.14 by us");
      return "`upgraded`, and the daemon loads both, from their own indexes";
    },
  },
  "pip-blocked": {
    title: "The same, but pip's settings don't name the private index",
    minions: [OLD],
    async run(lab, [host]) {
      await equip(lab, host, []);
      const { reason } = await assertTrue(lab, await upgrade(lab, "api", [host]).report(), host, "blocked");
      assert.match(reason ?? "", /acme 1\.0 is not the package that http.*public has under that name/);
      assert.deepEqual([await installsOn(host), logOf(host)], [0, ""]);
      await assertDaemonSees(lab, host, "3.10", "acme 1.0 3.10 by us");
      return `\`blocked\`: ${reason}`;
    },
  },
  "pip-skip": {
    title: "The host can reach no index, and `--skip-salt-pip` is given",
    minions: [OLD],
    async run(lab, [host]) {
      await equip(lab, host, ["private"]);
      await host.write("/etc/pip.conf", `[global]\nindex-url=http://${SANDBOX_ADDRESS}:81/\n`);
      await assertTrue(lab, await upgrade(lab, "api", [host]).report(), host, "blocked");
      const belay = upgrade(lab, "api", [host], "--skip-salt-pip");
      await assertTrue(lab, await belay.report(), host, "upgraded");
      assert.match(belay.said, /without\s+salt-pip's\s+acme,\s+ujson/);
      await assertDaemonSees(lab, host, "3.14", "none");
      return "`blocked` without the flag. With it `upgraded`, and the plan names what is left out";
    },
  },
  "pip-relocated": {
    title: "`SALT_EXTRAS_DIR` puts the packages in one folder for both Pythons, and `--verify` fails the first time",
    minions: [OLD],
    async run(lab, [host]) {
      // relenv drops a folder outside the bundle from the path, unless PYTHONPATH has it.
      await equip(lab, host, ["private"], { SALT_EXTRAS_DIR: RELOCATED, PYTHONPATH: RELOCATED });
      await assertTrue(lab, await upgrade(lab, "api", [host], "--verify", "false").report(), host, "rolled-back");
      await assertDaemonSees(lab, host, "3.10", "acme 1.0 3.10 by us");
      await assertTrue(lab, await upgrade(lab, "api", [host]).report(), host, "upgraded");
      await assertDaemonSees(lab, host, "3.14", "acme 1.0 3.14 by us");
      return "`rolled-back` with the old builds, then `upgraded` with the new";
    },
  },
};

export const PIP_FAULTS = faultsOf(PLAYS);
