import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../support/cache.ts";
import { type Host, saltConfig } from "./host.ts";
import type { Sandbox } from "./sandbox/sandbox.ts";
import { until } from "./shell.ts";

export const OPERATOR = "ops";
const API_PORT = 8000;
const EVENT_LOG = "/var/log/salt/events";
/** Salt resolves links in the path of PAM's Python, which would lead out of its virtual environment. */
const PAM_PYTHON = "/usr/local/bin/salt-python";

/** What each user of salt-api may do. `deploy` has the least that Belay needs. */
const PERMISSIONS = {
  deploy: [
    ...["test.version", "grains.item", "match.compound", "saltutil.running", "cmd.run_all"],
    {
      "@runner": [
        ...["jobs.list_job", "state.orchestrate", "state.orchestrate_show_sls", "state.soft_kill"],
        { "config.get": { args: ["(job_cache|nodegroups|minimum_auth_version|cachedir|hash_type)$"] } },
        { "salt.cmd": { args: ["(test\\.version|cp\\.hash_file|file\\.readdir)$"] } },
      ],
    },
    { "@wheel": ["key.list_all"] },
  ],
  admin: [".*", "@runner", "@wheel", "@jobs"],
  denied: ["test.ping"],
};

export interface MasterSettings {
  /** Further settings of the master. */
  masterConfig?: Record<string, unknown>;
  /** Users of salt-api to add or replace, with their permissions. */
  users?: Record<string, unknown[]>;
  /** False leaves salt-api off, for tests that don't need it. */
  api?: boolean;
}

export interface SaltEvent {
  tag: string;
  // biome-ignore lint/suspicious/noExplicitAny: whatever Salt sent
  data: any;
}

/** The lab's Salt master and salt-api, as seen from outside their host. */
export class SaltService {
  /** The same for every user. */
  readonly password = randomBytes(12).toString("hex");
  readonly caFile: string;
  /** salt-api, on this machine's loopback. */
  url = "";
  private readonly seen: SaltEvent[] = [];
  private bytesParsed = 0;

  constructor(
    private readonly sandbox: Sandbox,
    private readonly settings: MasterSettings,
  ) {
    this.caFile = join(sandbox.folder, "ca.pem");
  }

  async equip(host: Host) {
    const users = { ...PERMISSIONS, ...this.settings.users };
    const config = {
      auto_accept: true,
      worker_threads: 3,
      enable_fqdns_grains: false,
      fileserver_list_cache_time: 0,
      event_return: "rawfile_json",
      netapi_enable_clients: ["local", "local_async", "runner", "runner_async", "wheel"],
      external_auth: { pam: users },
      "auth.pam.python": PAM_PYTHON,
      rest_cherrypy: { port: API_PORT, ssl_crt: "/etc/salt/api.pem", ssl_key: "/etc/salt/api.key" },
    };
    await host.write("/etc/salt/master.d/lab.conf", saltConfig({ ...config, ...this.settings.masterConfig }));
    await host.disk.run(`mkdir -p /srv/salt /srv/pillar && install -o salt /dev/null ${EVENT_LOG}`);
    await host.disk.run(`useradd --create-home --shell /bin/bash ${OPERATOR}`);
    await host.write(`/etc/sudoers.d/${OPERATOR}`, `${OPERATOR} ALL=(ALL) NOPASSWD: ALL\n`, 0o440);
    if (this.settings.api === false) {
      await host.disk.run("systemctl --root=/ disable salt-api.service");
      return;
    }
    await host.writeAll(this.issueCertificate(host));
    await host.writeAll({ [PAM_PYTHON]: '#!/bin/sh\nexec /opt/saltstack/salt/bin/python3 "$@"\n' });
    for (const user of Object.keys(users)) {
      await host.disk.run(`id ${user} || useradd ${user}; echo ${user}:${this.password} | chpasswd -c SHA512`);
    }
    // The packaged master runs as `salt`, which must read password hashes for PAM.
    await host.disk.run("usermod --append --groups shadow salt");
    this.url = `https://127.0.0.1:${await this.sandbox.forward(host.address, API_PORT)}`;
  }

  private issueCertificate(host: Host) {
    const { folder } = this.sandbox;
    const issue = (name: string, ...more: string[]) => {
      const request = "req -x509 -days 365 -noenc -newkey ec -pkeyopt ec_paramgen_curve:P-256".split(" ");
      const files = ["-subj", `/CN=Belay lab ${name}`, "-keyout", `${name}.key`, "-out", `${name}.pem`];
      run("openssl", [...request, ...files, ...more], { cwd: folder });
    };
    issue("ca");
    const names = `subjectAltName=IP:127.0.0.1,IP:${host.address},DNS:salt,DNS:${host.name}`;
    issue("api", "-CA", "ca.pem", "-CAkey", "ca.key", "-addext", names, "-addext", "basicConstraints=CA:FALSE");
    const files = ["api.pem", "api.key", "ca.pem"];
    return Object.fromEntries(files.map((name) => [`/etc/salt/${name}`, readFileSync(join(folder, name), "utf8")]));
  }

  /** Waits until the master, and salt-api if it is on, listen. */
  async ready(host: Host) {
    const ports = [4505, 4506, ...(this.settings.api === false ? [] : [API_PORT])];
    await until("the master listens", async () => {
      const { stdout } = await host.attempt(["ss", "--listening", "--tcp", "--numeric"]);
      return ports.every((port) => stdout.includes(`:${port} `));
    });
  }

  /** Every event that the master has seen, oldest first. */
  events(host: Host): SaltEvent[] {
    const log = readFileSync(host.reach(EVENT_LOG));
    const end = log.lastIndexOf("\n") + 1;
    for (const line of log.toString("utf8", this.bytesParsed, end).split("\n"))
      if (line) this.seen.push(JSON.parse(line));
    this.bytesParsed = end;
    return [...this.seen];
  }
}
