import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../support/cache.ts";
import type { Host } from "./host.ts";
import type { Sandbox } from "./sandbox/sandbox.ts";
import { shellQuote } from "./shell.ts";

/** A lab's ssh keys, and an `ssh` that knows the lab's hosts and reaches no other. */
export class LabSsh {
  private readonly folder: string;

  constructor(
    private readonly sandbox: Sandbox,
    programs: string,
  ) {
    this.folder = join(sandbox.folder, "ssh");
    mkdirSync(this.folder, { mode: 0o700 });
    for (const key of ["user", "host"]) run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", this.path(key)]);
    writeFileSync(this.path("known_hosts"), `* ${this.text("host.pub")}`);
    writeFileSync(this.path("hosts"), "");
    const settings = [
      `Include "${this.path("hosts")}"`,
      "User deploy",
      `IdentityFile "${this.path("user")}"`,
      "IdentitiesOnly yes",
      `UserKnownHostsFile "${this.path("known_hosts")}"`,
      `ProxyCommand sh -c 'echo "ssh: Could not resolve hostname %h: not in this lab" >&2'`,
    ];
    writeFileSync(this.path("config"), `${settings.join("\n")}\n`);
    for (const program of ["ssh", "scp", "sftp"]) {
      const script = `#!/bin/sh\nexec /usr/bin/${program} -F ${shellQuote(this.path("config"))} "$@"\n`;
      writeFileSync(join(programs, program), script, { mode: 0o755 });
    }
  }

  private path(name: string) {
    return join(this.folder, name);
  }

  private text(name: string) {
    return readFileSync(this.path(name), "utf8");
  }

  /** Lets the host's root log in to the lab's other hosts. */
  async equipClient(host: Host) {
    await host.write("/root/.ssh/id_ed25519", this.text("user"), 0o600);
    await host.write("/etc/ssh/ssh_known_hosts", this.text("known_hosts"));
  }

  async equipServer(host: Host) {
    await host.write("/etc/ssh/ssh_host_ed25519_key", this.text("host"), 0o600);
    await host.writeAll({
      "/etc/ssh/authorized_keys": this.text("user.pub"),
      "/etc/ssh/sshd_config.d/lab.conf": "AuthorizedKeysFile /etc/ssh/authorized_keys\n",
      "/etc/sudoers.d/deploy": "deploy ALL=(ALL) NOPASSWD: ALL\n",
    });
    await host.disk.run("useradd --create-home --shell /bin/bash deploy && systemctl --root=/ enable ssh.service");
    const port = await this.sandbox.forward(host.address, 22);
    appendFileSync(this.path("hosts"), `Host ${host.name}\nHostName 127.0.0.1\nPort ${port}\nProxyCommand none\n`);
  }
}
