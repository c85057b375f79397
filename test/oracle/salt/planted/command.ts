// Plants everyday mistakes in a tree, asks real Salt which of them fail, and counts how many of those Belay reports.

import { execFileSync } from "node:child_process";
import { readFileSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { check } from "../../../../server/analysis/analyzer.ts";
import { Workspace } from "../../../../server/base/workspace/workspace.ts";
import { diskFiles } from "../../../../server/disk/files.ts";
import { placeOf, slsFilesOf } from "../../../../server/salt/tree/layout.ts";
import { mainRootsOf } from "../../../../server/salt/tree/main-roots.ts";
import type { Host } from "../../../lab/host.ts";
import { startLab } from "../../../lab/lab.ts";
import { Dice } from "../../../support/dice.ts";
import { SALT_RELEASES } from "../../../support/salt.ts";
import { APPLY_SCRIPT, grainsOf, resultsIn } from "../real-salt.ts";
import { type Planted, plant, type Target } from "./mistakes.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    each: { type: "string", default: "5" },
    salt: { type: "string", default: SALT_RELEASES[0] },
  },
});
if (positionals.length === 0) {
  console.error("Usage: npm run compare:mistakes -- [--seed N] [--each N] [--salt RELEASE] REPOSITORY...");
  process.exit(2);
}

const DELIVERED =
  /source: salt:\/\/([\w./-]+)\n(?: +- .*\n)*? +- template: jinja|template: jinja\n(?: +- .*\n)*? +- source: salt:\/\/([\w./-]+)$/gm;

/** Copies a repository to the host, and gives a way to ask Salt about jobs there. */
async function saltFor(host: Host, repository: string, root: string, pillarRoots: readonly string[]) {
  const archive = execFileSync("tar", ["-c", "--exclude=.git", "-C", repository, "."], { maxBuffer: 1 << 30 });
  await host.run("rm -rf /srv/tree && mkdir -p /srv/tree && tar -x -C /srv/tree", { input: archive });
  const there = (path: string) => `/srv/tree${path.slice(repository.length)}`;
  return async (jobs: readonly Partial<Target>[]) => {
    const request = { root: there(root), pillarRoots: pillarRoots.map(there), grains: grainsOf(values.salt), jobs };
    const python = ["/opt/saltstack/salt/bin/python3", "-W", "ignore", "/srv/rehearse.py"];
    return resultsIn(await host.run(python, { input: JSON.stringify(request), timeout: 3600 }));
  };
}

/** The files that Salt compiles as they are, the templates that those deliver, and the top file. */
function targetsIn(workspace: Workspace, root: string, names: readonly string[]): Target[] {
  const targetOf = (file: string, kind: Target["kind"], sls?: string) => {
    const text = workspace.file(`${root}/${file}`)?.text;
    return text === undefined ? [] : [{ file, text, kind, sls }];
  };
  const states = names.flatMap((sls) =>
    [".sls", "/init.sls"].flatMap((end) => targetOf(sls.replaceAll(".", "/") + end, "state", sls)).slice(0, 1),
  );
  const templates = states.flatMap(({ text, sls }) =>
    [...text.matchAll(DELIVERED)].flatMap(([, first, second]) => targetOf(first ?? second, "template", sls)),
  );
  return [...states, ...new Map(templates.map((each) => [each.file, each])).values(), ...targetOf("top.sls", "top")];
}

async function judge(host: Host, repository: string) {
  const workspace = new Workspace(diskFiles, { folders: [repository] });
  const { files } = check(workspace, [repository]);
  const {
    roots: [root = repository],
    pillarRoots,
  } = mainRootsOf(workspace, files);
  const ask = await saltFor(host, repository, root, pillarRoots);
  const names = [...new Set(slsFilesOf(workspace, `${root}/init.sls`).map((path) => placeOf(workspace, path).sls))];
  const asTheyAre = await ask([...names, undefined].map((sls) => ({ sls })));
  const before = new Map([...names, undefined].map((sls, index) => [sls, asTheyAre[index]]));
  const sound = names.filter((sls) => !before.get(sls).refused);
  const planted = plant(targetsIn(workspace, root, sound), Number(values.each), new Dice(Number(values.seed)));
  const failing = (await ask(planted)).flatMap(({ objections }, index) => {
    const old = before.get(planted[index].sls).objections;
    const fresh = Object.keys(objections).find((key) => !Object.hasOwn(old, key));
    return fresh === undefined ? [] : { ...planted[index], objection: objections[fresh].split("\n")[0].slice(0, 160) };
  });

  const alarms = () => check(workspace, [repository]).findings.filter(({ severity }) => severity !== "info");
  const keyOf = ({ rule, at, message }) => `${rule} ${at.path} ${message}`;
  const known = new Set(alarms().map(keyOf));
  const isReported = ({ file, text }: Planted) =>
    workspace.supposing([[`${root}/${file}`, text]], () => alarms().some((finding) => !known.has(keyOf(finding))));
  const missed = failing.filter((each) => !isReported(each));
  console.log(
    `${repository}: Salt ${values.salt} compiles ${sound.length} of ${names.length} files. Of ${planted.length} mistakes planted there it objects to ${failing.length}, and Belay reports ${failing.length - missed.length} of those.`,
  );
  for (const { mistake, file, line, change, objection } of missed)
    console.log(`  ${file}:${line}: ${mistake}, ${change}. ${JSON.stringify(objection)}`);
  return { failing: failing.length, missed: missed.length };
}

const lab = await startLab({ master: false });
try {
  const host = await lab.addHost("salt", { version: values.salt, network: false });
  await host.write("/srv/apply.py", readFileSync(APPLY_SCRIPT, "utf8"));
  await host.write("/srv/rehearse.py", readFileSync(new URL("rehearse.py", import.meta.url), "utf8"));
  const total = { failing: 0, missed: 0 };
  for (const repository of positionals) {
    const { failing, missed } = await judge(host, realpathSync(resolve(process.env.INIT_CWD ?? ".", repository)));
    total.failing += failing;
    total.missed += missed;
  }
  console.log(`In all, Belay reports ${total.failing - total.missed} of the ${total.failing} that Salt objects to.`);
  if (total.failing === 0 || total.missed * 10 > total.failing) process.exitCode = 1;
} finally {
  await lab.stop();
}
