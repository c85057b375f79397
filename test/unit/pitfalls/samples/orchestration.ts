import { command, named, RESTART, type Samples, sls, state, UPGRADE, upgradeOf } from "./sample.ts";

const orchestration = (...steps: string[]) => ({
  "orch/main.sls": sls(...steps),
  "restart.sls": RESTART,
  "wrapper.sls": "include: [restart]",
  "late.sls": command("systemd-run --on-active=120 systemctl restart salt-minion", "order: last"),
  "upgrade.sls": UPGRADE,
  "master.sls": upgradeOf("salt-master=3008.4"),
  "app.sls": "app: test.nop",
});
const apply = (name: string, ...args: string[]) => state(name, "salt.state", "tgt: web*", `sls: ${name}`, ...args);
const call = (id: string, fun: string, ...args: string[]) =>
  state(id, "salt.function", `name: ${fun}`, "tgt: web*", ...args);
const UNTIL = ["expect_minions: True", "retry: {attempts: 30, interval: 5}"];
const PING = call("ping", "test.ping", ...UNTIL);
const VERSION = call("version", "match.grain", "arg: ['saltversion:3008.4']", ...UNTIL);
const awaitStart = (...args: string[]) => state("wait", "salt.wait_for_event", "name: salt/minion/*/start", ...args);
const MASTER = state("master", "salt.state", "tgt: salt1", "sls: master");

export const orchestrations: Samples = {
  "wait-without-timeout": {
    "one minion": orchestration(
      apply("restart"),
      state("wait", "salt.runner", "name: state.event", "tagmatch: salt/minion/web1/start", "count: 1"),
    ),
    "the runner as the id": orchestration(
      apply("restart"),
      state("state.event", "salt.runner", "tagmatch: salt/minion/*/start", "require:\n  - salt: restart"),
    ),
    "another event (no fix)": orchestration(state("wait", "salt.runner", "name: state.event", "tagmatch: deploy/done")),
  },
  "wait-can-miss-event": {
    "after a restart": orchestration(apply("restart"), awaitStart("id_list: [web1, web2]", "timeout: 600")),
    "ids from pillar": orchestration(
      apply("restart"),
      awaitStart("id_list: {{ pillar.get('minions', ['web1']) | json }}"),
    ),
    "after a restart as a lone job": orchestration(
      call("restart", "service.restart", "arg: [salt-minion]"),
      awaitStart("id_list: [web1]"),
    ),
    "a pattern": orchestration(apply("late"), awaitStart("id_list: ['web*']")),
    "a plain string": orchestration(apply("late"), awaitStart("id_list: web1")),
  },
  "no-wait-after-restart": {
    "the next state": orchestration(apply("restart"), apply("app", "require:\n  - salt: restart")),
    "through an include": orchestration(apply("wrapper"), apply("app")),
    "a list of files": orchestration(state("both", "salt.state", "tgt: web*", "sls: [app, restart]"), apply("app")),
    "state.apply as a function": orchestration(call("restart", "state.apply", "arg: [restart]"), apply("app")),
    "state.sls with mods": orchestration(call("restart", "state.sls", "kwarg: {mods: restart}"), apply("app")),
    "a lone restart": orchestration(call("restart", "service.restart", "arg: [salt-minion]"), apply("app")),
    "a delayed reboot": orchestration(call("reboot", "system.reboot", "arg: [1]"), apply("app")),
    "in a loop": orchestration(
      "{% for id in pillar['minions'] %}",
      state("restart-{{ id }}", "salt.state", "tgt: {{ id }}", "sls: restart"),
      state("app-{{ id }}", "salt.state", "tgt: {{ id }}", "sls: app"),
      "{% endfor %}",
    ),
  },
  "upgrade-not-verified": {
    "nothing follows": orchestration(apply("upgrade")),
    "a ping follows": orchestration(apply("upgrade"), PING),
    "the version is only printed": orchestration(apply("upgrade"), call("print", "test.version", ...UNTIL)),
  },
  "silent-minions-pass": {
    "a poll": orchestration(apply("restart"), call("ping", "test.ping", "retry: {attempts: 30}")),
    "turned off": orchestration(
      apply("restart"),
      PING,
      call("check", "service.status", "arg: [nginx]", "expect_minions: False"),
    ),
  },
  "minions-before-master": { "the master comes second": orchestration(apply("upgrade"), VERSION, MASTER) },
  "unbatched-upgrade": { "every minion": orchestration(apply("upgrade").replace("web*", "'*'"), VERSION) },
  "reboot-in-run": {
    "system.reboot (no fix)": orchestration(call("reboot", "system.reboot")),
    "the step's timeout is no delay (no fix)": orchestration(call("reboot", "system.reboot", "timeout: 60")),
  },
  "restart-not-detached": {
    "a command as a lone job (no fix)": orchestration(
      call("restart", "cmd.run", "arg: [systemctl restart salt-minion]"),
    ),
  },
  "master-restart-in-run:error": {
    "a command on the master (no fix)": orchestration(
      state("restart", "cmd.run", named("systemctl restart salt-master")),
      apply("app"),
    ),
    "a lone job (no fix)": orchestration(call("restart", "service.restart", "arg: [salt-master]")),
  },
  quiet: {
    "a poll in between": orchestration(apply("restart"), PING, apply("app")),
    "other minions come next": orchestration(apply("restart"), apply("app").replace("web*", "db*")),
    "a dry run": orchestration(apply("restart", "test: True"), apply("app")),
    "a lone restart": orchestration(call("restart", "service.restart", "arg: [salt-minion]")),
    "a wait after a late restart": orchestration(apply("late"), awaitStart("id_list: [web1]")),
    "a wait after a delayed reboot": orchestration(
      call("reboot", "system.reboot", "kwarg: {at_time: 2}"),
      awaitStart("id_list: [web1]"),
    ),
    "a wait for another event": orchestration(
      state("wait", "salt.wait_for_event", "name: deploy/done", "id_list: [web1]"),
    ),
    "a poll for the version": orchestration(apply("upgrade"), VERSION),
    "a loop for the version": orchestration(
      apply("upgrade"),
      state(
        "wait",
        "loop.until_no_eval",
        "name: saltutil.runner",
        "args: [salt.execute]",
        "kwargs: {arg: [web1, grains.get, [saltversion]]}",
        "expected: {web1: '3008.4'}",
      ),
    ),
    "a command compares the version": orchestration(
      apply("upgrade"),
      call("check", "cmd.run", "arg: [salt-minion --version | grep 3008.4]", ...UNTIL),
    ),
    "the master comes first": orchestration(MASTER, apply("upgrade"), VERSION),
    "every minion, in batches": orchestration(apply("upgrade", "batch: 10%").replace("web*", "'*'"), VERSION),
    "a ping with no restart": orchestration(apply("app"), call("ping", "test.ping")),
  },
};
