import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { connect } from "node:net";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Host, PROJECT } from "./host.ts";
import { repack, simpleDeb } from "./images/debs.ts";
import { type Lab, startLab } from "./lab.ts";
import { cgroupOf } from "./sandbox/sandbox.ts";
import { thisMachine, until } from "./shell.ts";

const BARE = { role: "bare", offers: [] } as const;

describe("a host", () => {
  let lab: Lab;
  let host: Host;
  let peer: Host;
  beforeAll(async () => {
    lab = await startLab({ master: false });
    [host, peer] = await Promise.all([lab.addHost("one", { ...BARE, ssh: true }), lab.addHost("two", BARE)]);
  });
  afterAll(() => lab.stop());

  const reachable = () => peer.succeeds("ssh -o ConnectTimeout=5 deploy@one true");

  test("is reached over ssh, from this machine and from its peers", async () => {
    expect(await lab.outside.run("ssh one sudo hostname")).toBe("one");
    expect(await reachable()).toBe(true);
    expect((await lab.outside.attempt("ssh elsewhere true")).stderr).toContain("not in this lab");
  });

  test("keeps its disk and loses its memory in a power cut", async () => {
    await host.writeAll({ "/srv/kept": "disk", "/run/lost": "memory" });
    await host.cutPower();
    expect((await host.attempt("true")).stderr).toBe("one is not running.\n");
    expect(await host.read("/srv/kept")).toBe("disk");
    await host.boot();
    expect([await host.read("/srv/kept"), await host.read("/run/lost")]).toEqual(["disk", undefined]);
  });

  test("comes back from a reboot and from a shutdown", async () => {
    await host.write("/run/lost", "");
    await host.attempt("systemctl reboot");
    await until("it has rebooted", () => host.succeeds("test ! -e /run/lost && systemctl is-active ssh"));
    await host.stop();
    expect(await host.succeeds("true")).toBe(false);
    await host.boot();
    await until("it is reachable", reachable);
  });

  test("is silent while frozen or off the network", async () => {
    await host.freeze();
    expect(await reachable()).toBe(false);
    host.thaw();
    await host.dropNetwork();
    expect(await reachable()).toBe(false);
    await host.restoreNetwork();
    await until("it is reachable", reachable);
  });

  test("can have a loopback alone", async () => {
    const island = await lab.addHost("island", { ...BARE, network: false });
    expect(await island.run("ls /sys/class/net")).toBe("lo");
  });

  test("has a package source of its own", async () => {
    const good = simpleDeb("lab-sample", "1.0", { "srv/sample": "good" });
    lab.publish([good]);
    host.apt.publish([repack(good, "printf bad >srv/sample")]);
    for (const each of [host, peer]) await each.run("apt-get update && apt-get install -y lab-sample");
    expect([await host.read("/srv/sample"), await peer.read("/srv/sample")]).toEqual(["bad", "good"]);
    host.apt.withdraw("1.0");
    expect(await host.run("apt-get update -qq && apt-cache madison lab-sample")).toBe("");
  });
});

describe("nothing is left", () => {
  const OWNER = `
    const { startLab } = await import("./test/lab/lab.ts");
    const lab = await startLab({ master: false });
    const host = await lab.addHost("one", { role: "bare", offers: [] });
    const namespace = await host.run(["readlink", "/proc/1/ns/pid"]);
    const port = await lab.forward(host, 22);
    await host.freeze();
    console.log(JSON.stringify({ folder: lab.folder, namespace, port }));
    process.stdin.resume().on("end", () => { throw new Error("A test failed."); });`;

  async function startOwner() {
    const args = ["--import=tsx", "--input-type=module", "--eval", OWNER];
    const owner = spawn(process.execPath, args, { cwd: PROJECT, detached: true });
    const [line] = await once(owner.stdout, "data");
    const { folder, namespace, port } = JSON.parse(line);
    const isInside = (pid: string) => {
      try {
        return readlinkSync(`/proc/${pid}/ns/pid`) === namespace;
      } catch {
        return false;
      }
    };
    const listens = () => {
      const socket = connect(port, "127.0.0.1");
      return once(socket, "connect")
        .then(Boolean, () => false)
        .finally(() => socket.destroy());
    };
    const traces = async () => ({
      folder: existsSync(folder),
      cgroup: existsSync(cgroupOf(folder)),
      processes: readdirSync("/proc").some(isInside),
      port: await listens(),
    });
    expect(await traces()).toEqual({ folder: true, cgroup: true, processes: true, port: true });
    expect(readFileSync("/proc/self/mountinfo", "utf8")).not.toContain("/run/hosts");
    return { owner, pid: owner.pid as number, folder, traces };
  }

  const NOTHING = { folder: false, cgroup: false, processes: false, port: false };

  test.each([
    ["a failure", ({ owner }) => owner.stdin.end()],
    ["Ctrl-C", ({ pid }) => process.kill(-pid, "SIGINT")],
    ["a kill", ({ pid }) => process.kill(-pid, "SIGKILL")],
  ] as [string, (lab: Awaited<ReturnType<typeof startOwner>>) => void][])("after %s", async (_, end) => {
    const lab = await startOwner();
    end(lab);
    await until("the lab is gone", () => !existsSync(lab.folder), { timeout: 60 });
    expect(await lab.traces()).toEqual(NOTHING);
  });

  test("of a lab whose keeper was killed too, once another starts; living labs stay", async () => {
    const [dead, living] = await Promise.all([startOwner(), startOwner()]);
    try {
      const keeper = await thisMachine.run(["pgrep", "--parent", String(dead.pid), "--full", "keep.sh"]);
      process.kill(-Number(keeper), "SIGKILL");
      process.kill(-dead.pid, "SIGKILL");
      await once(dead.owner, "exit");
      await (await startLab({ master: false })).stop();
      expect(await dead.traces()).toEqual(NOTHING);
      expect(Object.values(await living.traces())).not.toContain(false);
    } finally {
      living.owner.kill();
    }
  });
});
