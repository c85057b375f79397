// A fleet that goes from 3006 to 3008 by the commands of docs/upgrade-3008.md, and by nothing else.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cached, run } from "../../support/cache.ts";
import { pythonPackage } from "../../support/packages.ts";
import { type Host, PROJECT } from "../host.ts";
import type { Lab } from "../lab.ts";
import { SANDBOX_ADDRESS } from "../sandbox/sandbox.ts";
import { Belay, logOf, NEW, OLD } from "./belay.ts";
import { bundlePython } from "./pip-faults.ts";
import type { RunFault } from "./play.ts";
import { all, assertHolds } from "./truth.ts";

const EXTENSION = { name: "saltext-apache", version: "1.0.1" };

const TREE = {
  "/srv/pillar/top.sls": "base: {'web*': [salt]}\n",
  "/srv/pillar/salt.sls": `salt_version: '${OLD}'\nschedule:\n  highstate: {function: state.apply, hours: 1}\n`,
  "/srv/salt/top.sls": "base: {'web*': [minion, web]}\n",
  "/srv/salt/minion.sls": `salt-packages:
  pkg.installed:
    - pkgs:
      - salt-common: '{{ pillar.salt_version }}'
      - salt-minion: '{{ pillar.salt_version }}'
`,
  "/srv/salt/web.sls": `rewrite: apache_module.enabled
shop-pager:
  alternatives.install:
    - link: /usr/local/bin/shop-pager
    - path: /bin/cat
    - priority: 10
`,
};

/** The commands under each heading. */
function stepsOfGuide() {
  const sections = readFileSync(join(PROJECT, "docs/upgrade-3008.md"), "utf8").split(/^## /m).slice(1);
  return sections.map((text) => ({
    title: text.split("\n")[0],
    commands: [...text.matchAll(/^```sh\n(.*?)\n```/gms)].flatMap(([, block]) => block.split("\n")),
  }));
}

async function addWebHost(lab: Lab, name: string) {
  const settings = `[global]\nindex-url=http://${SANDBOX_ADDRESS}/pip/guide\ntrusted-host=${SANDBOX_ADDRESS}\n`;
  const host = await lab.addHost(name, { version: OLD, packages: ["apache2"], files: { "/etc/pip.conf": settings } });
  await bundlePython(host);
  await host.run("systemctl start salt-minion");
  assert.ok(await lab.answers(name, 300));
  return host;
}

async function assertHighstatePasses(lab: Lab, hosts: Host[]) {
  const results = await lab.salt(
    hosts.map(({ name }) => name).join(","),
    "-L",
    "--timeout=300",
    "state.apply",
    "queue=True",
  );
  for (const { name } of hosts) {
    const passed = Object.values(results[name] ?? {}).map((state) => state.result);
    assert.deepEqual(passed, [true, true, true], JSON.stringify(results));
  }
}

async function assertBlockedForEachCause(lab: Lab) {
  const words = ["*", "--to", NEW, "--include-master", "--move-pin", "--dry-run"];
  const { hosts } = await new Belay(lab, "api", words).report();
  assert.deepEqual(
    hosts.map(({ outcome }) => outcome),
    ["planned", "blocked", "blocked"],
  );
  const causes = [
    /^Its highstate uses apache_module.enabled \(the state "rewrite" in web\), which 3008.4 lacks: pass --pip saltext-apache,/,
    /^Its highstate uses alternatives.install \(the state "shop-pager" in web\), which 3008.4 lacks: no extension/,
    /^Its highstate would move Salt to 3006.25 after the upgrade, with no guard \(the state "salt-packages" in minion\)/,
  ];
  for (const { reason } of hosts.slice(1)) {
    const sentences = reason?.split(/(?<=\.) (?=Its)/) ?? [];
    assert.equal(sentences.length, causes.length, reason ?? "");
    for (const [index, cause] of causes.entries()) assert.match(sentences[index], cause);
  }
}

/** As typed, but for the answer to "Start?". */
async function follow(lab: Lab, command: string) {
  const isUpgrade = command.startsWith("belay upgrade");
  const { status, stdout, stderr } = await lab.operator.attempt(`${command}${isUpgrade ? " --yes" : ""}`, {
    timeout: 1800,
  });
  const said = `${command}\n${stderr}${stdout}`;
  if (command.startsWith("belay check")) {
    assert.match(stdout, /Extensions to install:\s+- saltext-apache.*no known successor:\s+- .*alternatives/s, said);
  } else if (command.includes("--dry-run")) {
    const causes = [...stdout.matchAll(/Left out, blocked: web1, web2\. (\w+ \w+ \w+)/g)].map(([, start]) => start);
    assert.deepEqual(causes, ["A pin keeps", "Its highstate uses", "Its highstate would"], said);
  } else {
    assert.equal(status, 0, `${said}\n${[...lab.hosts.values()].map((host) => logOf(host).slice(-1500)).join("\n")}`);
  }
}

export const GUIDE: RunFault = {
  lab: { master: { role: "master+minion", version: OLD, files: TREE } },
  async run(lab) {
    const wheels = cached(`lab-wheels-${EXTENSION.name}-${EXTENSION.version}`, (folder) => {
      const pip = `${pythonPackage("uv", "0.13.15")}/bin/pip`;
      run(pip, ["download", "--no-deps", "--dest", folder, `${EXTENSION.name}==${EXTENSION.version}`]);
    });
    cpSync(wheels, join(lab.folder, "www/pip/guide", EXTENSION.name), { recursive: true });
    const [web1, web2] = await all(["web1", "web2"].map((name) => addWebHost(lab, name)));
    await assertHighstatePasses(lab, [web1, web2]);
    await assertBlockedForEachCause(lab);

    const steps = stepsOfGuide();
    const back = steps.pop();
    assert.equal(back?.title, "The way back");
    for (const command of steps.flatMap(({ commands }) => commands)) await follow(lab, command);
    await assertHighstatePasses(lab, [web1, web2]);
    await assertHighstatePasses(lab, [web1, web2]);
    await all([lab.master, web1, web2].map((host) => assertHolds(lab, host, NEW, logOf(host))));
    const { web1: schedule } = await lab.salt("web1", "schedule.list", "return_yaml=False");
    assert.deepEqual(Object.keys(schedule ?? {}), ["highstate"]);

    for (const command of back.commands) await follow(lab, command);
    await assertHolds(lab, web2, OLD, logOf(web2));
    return [
      {
        fault:
          "A fleet with a pin, an hourly highstate, the version in pillar and two dropped modules follows [the guide](upgrade-3008.md)",
        result:
          "`blocked` for each cause, then `upgraded`. Two highstates later it is on 3008.4 with every state passing, and the way back works",
      },
    ];
  },
};
