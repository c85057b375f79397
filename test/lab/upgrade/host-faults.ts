import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Outcome } from "../../../upgrade/model/report.ts";
import { APT_PIN, aptPin, type Host, type HostOptions } from "../host.ts";
import { badRelease, simpleDeb } from "../images/debs.ts";
import type { Release } from "../images/parts.ts";
import type { Lab } from "../lab.ts";
import { until } from "../shell.ts";
import { type Belay, logOf, NEW, OLD, timeOf } from "./belay.ts";

/** Seconds. Long enough for several installs at once on a busy machine. */
export const DEADLINE = 120;
export const VERIFY = 'if [ -e /etc/unhealthy ]; then echo "it\'s $(cat /etc/unhealthy)"; exit 3; fi';

interface Scene {
  lab: Lab;
  host: Host;
}

/** Something that goes wrong on one host. Several run at once, on the hosts of one fleet. */
export interface HostFault {
  title: string;
  options?: HostOptions;
  /** Boots the host, where `options` can't describe it. */
  boot?(lab: Lab, name: string): Promise<Host>;
  /** Leaves out `--move-pin`, which all others get. */
  keepsPin?: boolean;
  /** In place of `DEADLINE`. */
  deadline?: number;
  before?(scene: Scene): unknown;
  during?(scene: Scene & { belay: Belay }): Promise<unknown>;
  after?(scene: Scene): Promise<unknown>;
  outcomes: Outcome[];
  reason?: RegExp;
}

const release =
  (edit: string) =>
  (scene: Pick<Scene, "lab" | "host">, version: Release = NEW) =>
    scene.host.apt.publish(badRelease(version, { "salt-minion": edit }));
const ship = (path: string, text: string) =>
  `mkdir -p $(dirname ${path}); rm -f ${path}; printf '${text}' >${path}; chmod 755 ${path}`;
export const crashingRelease = release(ship("usr/bin/salt-minion", "#!/bin/sh\\nexit 1\\n"));

const LOCK = `import fcntl, time; lock = open("/var/lib/dpkg/lock-frontend", "w"); fcntl.lockf(lock, fcntl.LOCK_EX); time.sleep(9999)`;
const lockDpkg = ({ host }: Scene) => host.run(["systemd-run", "--unit=locker", "python3", "-c", LOCK]);
const ownDisk = ({ host }: Scene) =>
  host.run("mount -t tmpfs -o size=700m disk /mnt && cp -a /opt/saltstack/. /mnt && mount --bind /mnt /opt/saltstack");
const FILLER = "/opt/saltstack/filler";
const fillDisk = ({ host }: Scene) => host.attempt(`cat /dev/zero >>${FILLER}`);
const killWorker = (host: Host, whom: string) => host.run(`systemctl kill --kill-whom=${whom} --signal=KILL 'belay-*'`);
const UNPACKING = "Unpacking salt-common";

export const DEB_FAULTS: Record<string, HostFault> = {
  crash: {
    title: "The new release crashes at start",
    before: crashingRelease,
    outcomes: ["rolled-back"],
    reason: /post-installation script|does not stay up/,
  },
  silent: {
    title: "The new release starts, but never reaches the master",
    before: release(ship("etc/salt/minion.d/zz.conf", "master: 127.0.0.1\\n")),
    outcomes: ["rolled-back"],
    reason: /did not reach its server|does not stay up/,
  },
  dying: {
    title: "The new release crashes a moment after it starts",
    before: release(ship("usr/bin/salt-minion", "#!/bin/sh\\nsystemd-notify --ready\\nsleep 2\\nexit 1\\n")),
    outcomes: ["rolled-back"],
    reason: /does not stay up/,
  },
  hollow: {
    title: "The new daemon hangs and ignores TERM, while `salt-call` works",
    before: release(ship("usr/bin/salt-minion", '#!/bin/sh\\ntrap "" TERM\\nsystemd-notify --ready\\nsleep 9999\\n')),
    outcomes: ["rolled-back"],
    reason: /did not reach its server/,
  },
  postinst: {
    title: "The new release fails in its install script",
    before: release("sed -i '1a exit 1' DEBIAN/postinst"),
    outcomes: ["rolled-back"],
    reason: /The install failed/,
  },
  keyless: {
    title: "The new release deletes the minion's key and settings",
    before: release("sed -i '1a rm -f /etc/salt/pki/minion/minion.p* /etc/salt/minion.d/lab.conf' DEBIAN/preinst"),
    outcomes: ["upgraded"],
  },
  absent: {
    title: "The new release isn't in the repository",
    options: { offers: [OLD] },
    outcomes: ["blocked"],
    reason: /does not offer salt-minion 3008.4/,
  },
  oneway: {
    title: "The old release is no longer in the repository",
    options: { offers: [NEW] },
    outcomes: ["blocked"],
    reason: /no way back/,
  },
  pinned: {
    title: "It has the install guide's apt pin, and `--move-pin` is not given",
    keepsPin: true,
    outcomes: ["blocked"],
    reason:
      /^A pin keeps out salt-minion 3008.4, in \S+salt-pin-1001, line 2 \(Pin: version 3006.\*\): pass --move-pin/,
  },
  "pin-moved": {
    title: "It has the install guide's apt pin, which `--move-pin` moves",
    after: async ({ host }) => assert.equal(await host.read(APT_PIN), aptPin("3008.*")),
    outcomes: ["upgraded"],
  },
  "pin-exact": {
    title: "Its apt pin names one release, as bootstrap-salt.sh writes it",
    options: { pin: OLD },
    after: async ({ host }) => assert.equal(await host.read(APT_PIN), aptPin(NEW)),
    outcomes: ["upgraded"],
  },
  "pin-and-source": {
    title: "It has an apt pin, its source lacks the target, and its unit is masked",
    options: { offers: [OLD] },
    keepsPin: true,
    before: ({ host }) => host.run("systemctl mask salt-minion"),
    outcomes: ["blocked"],
    reason: /does not offer salt-minion 3008.4.*pass --move-pin.*is masked/,
  },
  "dead-source": {
    title: "Its apt source is gone",
    before: ({ host }) => host.run("sed -i 's|/apt/|/gone/|' /etc/apt/sources.list"),
    outcomes: ["blocked"],
    reason: /^No package source offers salt-minion there, and its package manager says: E: Failed to fetch \S+ 404/,
  },
  bundle: {
    title: "Its minion is `venv-salt-minion`, beside a `salt-minion` that is stopped",
    async before({ lab, host }) {
      const unit = "/lib/systemd/system/venv-salt-minion.service";
      const starts = lab.starts(host.name);
      host.apt.publish([simpleDeb("venv-salt-minion", "3006.0-1")]);
      await host.run(`apt-get update -qq && apt-get install -y venv-salt-minion && systemctl disable --now salt-minion &&
        cp /lib/systemd/system/salt-minion.service ${unit} && systemctl start venv-salt-minion`);
      await until("the minion is back", () => lab.starts(host.name) > starts);
    },
    outcomes: ["blocked"],
    reason: /^Its minion is the package venv-salt-minion 3006.0-1/,
  },
  held: {
    title: "The packages are held, grains are cached, and the clock is an hour ahead",
    options: {
      config: { grains_cache: true },
      files: { "/usr/local/bin/date": '#!/bin/sh\nexec /usr/bin/date -d "+1 hour" "$@"\n' },
    },
    before: ({ host }) => host.run("apt-mark hold salt-minion salt-common"),
    after: async ({ host }) => assert.equal(await host.run("apt-mark showhold"), "salt-common\nsalt-minion"),
    outcomes: ["upgraded"],
  },
  unhealthy: {
    title: "`--verify` fails",
    options: { files: { "/etc/unhealthy": "sick" } },
    outcomes: ["rolled-back"],
    reason: /status 3. it's sick/,
  },
  power: {
    title: "The host loses power during the install, and boots again",
    async during({ host, belay }) {
      await belay.logs(host, UNPACKING);
      await sleep(1500);
      await host.cutPower();
      await host.boot();
    },
    outcomes: ["rolled-back"],
    reason: /interrupted/,
  },
  reboot: {
    title: "The host loses power before the proof, on a release that never reaches the master",
    before: release(ship("etc/salt/minion.d/zz.conf", "master: 127.0.0.1\\n")),
    async during({ host, belay }) {
      await belay.logs(host, "phase verifying");
      await host.cutPower();
      await host.boot();
    },
    outcomes: ["rolled-back"],
  },
  orphan: {
    title: "The worker and the guard are killed during the install",
    during: ({ host, belay }) => belay.logs(host, UNPACKING).then(() => killWorker(host, "main")),
    outcomes: ["upgraded"],
  },
  massacre: {
    title: "The worker, the guard and dpkg are killed during the install",
    during: ({ host, belay }) => belay.logs(host, UNPACKING).then(() => killWorker(host, "all")),
    outcomes: ["rolled-back"],
  },
  network: {
    title: "Its network drops for a minute during the install",
    async during({ host, belay }) {
      await belay.logs(host, "phase installing");
      await host.dropNetwork();
      await sleep(60_000);
      await host.restoreNetwork();
    },
    outcomes: ["upgraded"],
  },
  full: {
    title: "Its disk is full",
    before: (scene) => ownDisk(scene).then(() => fillDisk(scene)),
    outcomes: ["blocked"],
    reason: /0 MB free/,
  },
  filling: {
    title: "Its disk fills up during the install",
    async before(scene) {
      await ownDisk(scene);
      // From outside, the disk could fill too late.
      const hook = `DPkg::Pre-Invoke { "test -e ${FILLER} || cat /dev/zero >${FILLER} || true"; };\n`;
      await scene.host.write("/etc/apt/apt.conf.d/99fill", hook);
    },
    outcomes: ["failed", "rolled-back"],
  },
  locked: {
    title: "dpkg is locked",
    before: lockDpkg,
    outcomes: ["blocked"],
    reason: /locked by process \d+ \(python3\)/,
  },
  contended: {
    title: "dpkg gets locked after the plan, for a while",
    async during(scene) {
      await scene.belay.logs(scene.host, "phase accepted");
      await lockDpkg(scene);
      await sleep(25_000);
      assert.doesNotMatch(logOf(scene.host), /Unpacking/);
      await scene.host.run("systemctl stop locker");
    },
    outcomes: ["upgraded"],
  },
  highstate: {
    title: "A highstate is running",
    async before({ lab, host }) {
      const wait = "touch /tmp/began; until grep -qs 'phase waiting' /var/log/belay/*; do sleep 1; done; sleep 5";
      const states = { slow: { "cmd.run": [{ name: wait }] }, last: { "cmd.run": [{ name: "date +%s >/tmp/ended" }] } };
      await lab.master.writeAll({
        "/srv/salt/top.sls": `base: {${host.name}: [slow]}`,
        "/srv/salt/slow.sls": JSON.stringify(states),
      });
      await lab.operator.run(["salt", "--async", host.name, "state.highstate"]);
      await until("the highstate runs", () => host.succeeds("test -e /tmp/began"));
    },
    after: async ({ host }) => assert.ok(Number(await host.read("/tmp/ended")) <= timeOf(host, "installing")),
    outcomes: ["upgraded"],
  },
  frozen: {
    title: "It is frozen before the order arrives, and wakes after the deadline",
    async during({ lab, host, belay }) {
      const isInspected = () =>
        lab.events().some(({ data }) => data.id === host.name && data.return?.stdout?.includes("surveyed="));
      await belay.says("Rendering the highstate");
      // Belay is held between preflight's last question and the order, so that the freeze falls between them.
      await belay.sees("preflight is sent", () =>
        lab
          .events()
          .some(
            ({ data }) => data.minions?.includes(host.name) && JSON.stringify(data.arg ?? "").includes("belay_states"),
          ),
      );
      belay.signal("SIGSTOP");
      await belay.sees("preflight is answered", isInspected);
      await host.freeze();
      belay.signal("SIGCONT");
      await belay.says(`${host.name}: ordered`);
      await sleep((DEADLINE + 10) * 1000);
      host.thaw();
    },
    after: async ({ host }) => assert.doesNotMatch(logOf(host), /phase accepted/),
    outcomes: ["failed"],
    reason: /too late|in time/,
  },
  dozing: {
    title: "It is frozen during the install, and wakes after the deadline",
    async during({ host, belay }) {
      await belay.logs(host, UNPACKING);
      await host.freeze();
      await sleep((DEADLINE + 10) * 1000);
      host.thaw();
    },
    outcomes: ["upgraded"],
  },
  plain: { title: "It has no systemd", before: withoutSystemd, outcomes: ["upgraded"] },
  "plain-crash": {
    title: "It has no systemd, and the new release crashes at start",
    before: (scene) => withoutSystemd(scene).then(() => crashingRelease(scene)),
    outcomes: ["rolled-back"],
  },
};

/** Packages and Belay both go by this folder to tell whether systemd runs. */
export async function withoutSystemd({ lab, host }: Pick<Scene, "lab" | "host">) {
  const starts = lab.starts(host.name);
  await host.run("systemctl disable --now salt-minion && rm -r /run/systemd/system && salt-minion -d >/dev/null 2>&1");
  await until("the minion is back", () => lab.starts(host.name) > starts);
}
