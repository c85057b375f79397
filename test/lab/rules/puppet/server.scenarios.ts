import assert from "node:assert/strict";
import { NO_MASTER } from "../../lab.ts";
import { until } from "../../shell.ts";
import type { Scenario, Trial } from "../harness/scenario.ts";
import { agentFor, agentRun, exists, SITE, SLOW, serverFor, serves, VERSION } from "./site.ts";

const onOwnServer = { version: VERSION, lab: NO_MASTER };
const WEBSERVER = "/etc/puppet/puppetserver/conf.d/webserver.conf";

/** The server's own agent applies the trial's tree. */
async function selfServedRun(trial: Trial) {
  const server = await serverFor(trial);
  return { server, ...(await agentRun(server, `--environment=${trial.name}`)) };
}

const restartThenFetch = (restart: string, order: string) => ({
  [SITE]: `
    file { '/etc/server-setting': content => 'new' }
    ~> service { 'puppetserver': ensure => running, ${restart} }

    file { '/etc/motd': source => 'puppet:///modules/base/motd', ${order} }`,
  "modules/base/files/motd": "Managed\n",
});
const EARLY_RETURN = "restart => '/bin/systemctl restart --no-block puppetserver && /bin/sleep 5'";

const validation = (path: string) => `/usr/bin/hocon -i ${path} get webserver`;

const brokenSettings = (check: string) => ({
  [SITE]: `
    file { '${WEBSERVER}':
      content => "webserver: {\\n  ssl-port: 8140\\n",
      ${check}
    }
    ~> service { 'puppetserver': ensure => running }`,
});

const signing = (line: string) => ({
  [SITE]: `
    node 'puppet' {
      file { '/etc/puppet/autosign.conf': content => "${line}\\n" }
    }

    node default {
      file { '/var/tmp/secret': content => 'only for known hosts' }
    }`,
});

async function strangerGetsCatalog(trial: Trial) {
  const { status, log } = await selfServedRun(trial);
  assert.equal(status, 2, log);
  const stranger = await agentFor(trial, "stranger");
  return { ...(await agentRun(stranger)), gotSecret: await exists(stranger, "/var/tmp/secret") };
}

export const scenarios: Scenario[] = [
  {
    ...onOwnServer,
    rule: "puppet/server-restart-in-run",
    name: "A restart that returns before the server is ready",
    files: restartThenFetch(EARLY_RETURN, ""),
    remedy: restartThenFetch(EARLY_RETURN, "before => Service['puppetserver']"),
    async bad(trial) {
      const { server, log } = await selfServedRun(trial);
      assert.match(log, /File\[\/etc\/motd\].*Connection refused/);
      assert.notEqual((await server.attempt("cat /etc/motd")).stdout, "Managed\n");
      return "The file could not be fetched: the server refused the connection.";
    },
    async fixed(trial) {
      const { server, log } = await selfServedRun(trial);
      assert.equal(await server.run("cat /etc/motd"), "Managed", log);
      assert.match(log, /Service\[puppetserver\]: Triggered 'refresh'/);
      return "The file arrived before the restart.";
    },
  },
  {
    ...onOwnServer,
    rule: "puppet/self-served-server",
    name: "`webserver.conf` loses a brace",
    files: brokenSettings(""),
    remedy: brokenSettings(`validate_cmd => '${validation("%")}',`),
    async bad(trial) {
      const server = await serverFor(trial);
      // The run waits for minutes while the unit tries to start, and ends with the host.
      selfServedRun(trial).catch(() => {});
      const isRefused = () => server.succeeds("journalctl -u puppetserver | grep -q 'Exception.*webserver.conf'");
      await until("the server fails on its settings", isRefused, SLOW);
      assert.ok(!(await serves(server)));
      return "The server did not come back, so no run could fetch a repair.";
    },
    async fixed(trial) {
      const { server, log } = await selfServedRun(trial);
      assert.match(log, /Hocon::ConfigError/);
      assert.ok(await serves(server), log);
      assert.ok(await server.succeeds(validation(WEBSERVER)), "The check refuses good settings too.");
      return "The file was refused, and the server kept serving.";
    },
  },
  {
    ...onOwnServer,
    rule: "puppet/autosign-all",
    name: "A lone `*` in `autosign.conf`",
    files: signing("*"),
    remedy: signing("*.build.example.com"),
    async bad(trial) {
      const { gotSecret, log } = await strangerGetsCatalog(trial);
      assert.ok(gotSecret, log);
      return "A host that nobody had approved got a certificate and a catalog.";
    },
    async fixed(trial) {
      const { gotSecret, log } = await strangerGetsCatalog(trial);
      assert.ok(!gotSecret);
      assert.match(log, /has not been signed yet/);
      return "Its request was left unsigned.";
    },
  },
];
