import { APPLIED } from "../support/applied.ts";
import type { Samples } from "../support/sample.ts";

export const samples: Samples = {
  "a poll in between": {
    "orch/main.sls": `
      restart:
        salt.state:
          - tgt: web*
          - sls: restart

      ping:
        salt.function:
          - name: test.ping
          - tgt: web*
          - expect_minions: True
          - retry: {attempts: 30, interval: 5}

      app:
        salt.state:
          - tgt: web*
          - sls: app`,
    ...APPLIED,
  },
  "other minions come next": {
    "orch/main.sls": `
      restart:
        salt.state:
          - tgt: web*
          - sls: restart

      app:
        salt.state:
          - tgt: db*
          - sls: app`,
    ...APPLIED,
  },
  "a dry run": {
    "orch/main.sls": `
      restart:
        salt.state:
          - tgt: web*
          - sls: restart
          - test: True

      app:
        salt.state:
          - tgt: web*
          - sls: app`,
    ...APPLIED,
  },
  "a lone restart": {
    "orch/main.sls": `
      restart:
        salt.function:
          - name: service.restart
          - tgt: web*
          - arg: [salt-minion]`,
    ...APPLIED,
  },
  "a wait after a late restart": {
    "orch/main.sls": `
      late:
        salt.state:
          - tgt: web*
          - sls: late

      wait:
        salt.wait_for_event:
          - name: salt/minion/*/start
          - id_list: [web1]`,
    ...APPLIED,
  },
  "a wait after a delayed reboot": {
    "orch/main.sls": `
      reboot:
        salt.function:
          - name: system.reboot
          - tgt: web*
          - kwarg: {at_time: 2}

      wait:
        salt.wait_for_event:
          - name: salt/minion/*/start
          - id_list: [web1]`,
    ...APPLIED,
  },
  "a wait for another event": {
    "orch/main.sls": `
      wait:
        salt.wait_for_event:
          - name: deploy/done
          - id_list: [web1]`,
    ...APPLIED,
  },
  "a poll for the version": {
    "orch/main.sls": `
      upgrade:
        salt.state:
          - tgt: web*
          - sls: upgrade

      version:
        salt.function:
          - name: match.grain
          - tgt: web*
          - arg: ['saltversion:3008.4']
          - expect_minions: True
          - retry: {attempts: 30, interval: 5}`,
    ...APPLIED,
  },
  "a loop for the version": {
    "orch/main.sls": `
      upgrade:
        salt.state:
          - tgt: web*
          - sls: upgrade

      wait:
        loop.until_no_eval:
          - name: saltutil.runner
          - args: [salt.execute]
          - kwargs: {arg: [web1, grains.get, [saltversion]]}
          - expected: {web1: '3008.4'}`,
    ...APPLIED,
  },
  "a command compares the version": {
    "orch/main.sls": `
      upgrade:
        salt.state:
          - tgt: web*
          - sls: upgrade

      check:
        salt.function:
          - name: cmd.run
          - tgt: web*
          - arg: [salt-minion --version | grep 3008.4]
          - expect_minions: True
          - retry: {attempts: 30, interval: 5}`,
    ...APPLIED,
  },
  "the master comes first": {
    "orch/main.sls": `
      master:
        salt.state:
          - tgt: salt1
          - sls: master

      upgrade:
        salt.state:
          - tgt: web*
          - sls: upgrade

      version:
        salt.function:
          - name: match.grain
          - tgt: web*
          - arg: ['saltversion:3008.4']
          - expect_minions: True
          - retry: {attempts: 30, interval: 5}`,
    ...APPLIED,
  },
  "every minion, in batches": {
    "orch/main.sls": `
      upgrade:
        salt.state:
          - tgt: '*'
          - sls: upgrade
          - batch: 10%

      version:
        salt.function:
          - name: match.grain
          - tgt: web*
          - arg: ['saltversion:3008.4']
          - expect_minions: True
          - retry: {attempts: 30, interval: 5}`,
    ...APPLIED,
  },
  "a ping with no restart": {
    "orch/main.sls": `
      app:
        salt.state:
          - tgt: web*
          - sls: app

      ping:
        salt.function:
          - name: test.ping
          - tgt: web*`,
    ...APPLIED,
  },
};
