// Masters as larger fleets have them: with a job cache in PostgreSQL, below a syndic, or side by side.
import { type Host, type HostOptions, saltConfig } from "./host.ts";
import type { Lab, LabOptions } from "./lab.ts";
import { until } from "./shell.ts";

/** The columns that Salt's returner pgjsonb writes. */
const TABLES = `
  CREATE TABLE jids (jid text PRIMARY KEY, load jsonb NOT NULL);
  CREATE TABLE salt_returns (fun text, jid text, return jsonb, id text, success text, full_ret jsonb, alter_time timestamptz);`;

export const WITH_POSTGRES: LabOptions = { master: { packages: ["postgresql", "python3-psycopg2"] } };

/** Moves the job cache of a master that was booted `WITH_POSTGRES` into its database. */
export async function keepJobsInPostgres({ master, api }: Lab) {
  await until("PostgreSQL is up", () => master.succeeds("pg_isready"));
  const sql = `CREATE USER salt PASSWORD 'salt'; CREATE DATABASE salt OWNER salt;\n\\connect salt\nSET ROLE salt;${TABLES}`;
  await master.run("runuser -u postgres -- psql --set ON_ERROR_STOP=1", { input: sql, cwd: "/" });
  const login = { host: "127.0.0.1", port: 5432, user: "salt", pass: "salt", db: "salt" };
  const settings = Object.entries(login).map(([name, value]) => [`returner.pgjsonb.${name}`, value]);
  await master.write(
    "/etc/salt/master.d/jobs.conf",
    saltConfig({ master_job_cache: "pgjsonb", ...Object.fromEntries(settings) }),
  );
  await master.run("ln -s /usr/lib/python3/dist-packages/psycopg2 /opt/saltstack/salt/lib/python3*/site-packages/");
  await master.run("systemctl restart salt-master salt-api");
  await api.ready(master);
}

/** Boots a further master, without salt-api. */
export async function addMaster(lab: Lab, name: string, config: object = {}, options: HostOptions = {}) {
  const settings = { auto_accept: true, worker_threads: 3, enable_fqdns_grains: false, ...config };
  const host = await lab.addHost(name, {
    ...options,
    role: "master",
    files: { "/etc/salt/master.d/lab.conf": saltConfig(settings), ...options.files },
    setup: "systemctl --root=/ disable salt-api.service",
  });
  await until(`${name} listens`, async () => (await host.run("ss --listening --tcp --numeric")).includes(":4506 "));
  return host;
}

const SYNDIC_UNIT = "[Service]\nExecStart=/opt/saltstack/salt/salt-syndic\n";

/**
 * Boots a master with a syndic and no minion, below a lab's master that has `order_masters`. It runs 3006.25:
 * in the lab, the syndic of 3008.4 waits a minute for the reply to each thing that it forwards.
 */
export async function addSyndic(lab: Lab, name: string): Promise<Host> {
  const files = {
    "/etc/salt/minion": saltConfig({ id: name }),
    "/etc/systemd/system/salt-syndic.service": SYNDIC_UNIT,
  };
  const host = await addMaster(lab, name, { syndic_master: "salt" }, { version: "3006.25", files });
  await host.run("install -d -o salt /etc/salt/pki/minion /etc/salt/minion.d && systemctl start salt-syndic");
  await until("the syndic has signed in", () =>
    lab.events().some(({ tag, data }) => tag === "syndic_start" && data.id === name),
  );
  return host;
}
