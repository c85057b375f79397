import { APPLIED } from "../support/applied.ts";
import type { Samples } from "../support/sample.ts";

export const samples: Samples = {
  "the next state": {
    "orch/main.sls": `
      restart:
        salt.state:
          - tgt: web*
          - sls: restart

      app:  # warning: "app" targets minions that "restart" has just taken down
        salt.state:
          - tgt: web*
          - sls: app
          - require:
            - salt: restart`,
    ...APPLIED,
  },
  "through an include": {
    "orch/main.sls": `
      wrapper:
        salt.state:
          - tgt: web*
          - sls: wrapper

      app:  # warning: "app" targets minions that "wrapper" has just taken down
        salt.state:
          - tgt: web*
          - sls: app`,
    ...APPLIED,
  },
  "a list of files": {
    "orch/main.sls": `
      both:
        salt.state:
          - tgt: web*
          - sls: [app, restart]

      app:  # warning: "app" targets minions that "both" has just taken down
        salt.state:
          - tgt: web*
          - sls: app`,
    ...APPLIED,
  },
  "state.apply as a function": {
    "orch/main.sls": `
      restart:
        salt.function:
          - name: state.apply
          - tgt: web*
          - arg: [restart]

      app:  # warning: "app" targets minions that "restart" has just taken down
        salt.state:
          - tgt: web*
          - sls: app`,
    ...APPLIED,
  },
  "state.sls with mods": {
    "orch/main.sls": `
      restart:
        salt.function:
          - name: state.sls
          - tgt: web*
          - kwarg: {mods: restart}

      app:  # warning: "app" targets minions that "restart" has just taken down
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
          - arg: [salt-minion]

      app:  # warning: "app" targets minions that "restart" has just taken down
        salt.state:
          - tgt: web*
          - sls: app`,
    ...APPLIED,
  },
  "a delayed reboot": {
    "orch/main.sls": `
      reboot:
        salt.function:
          - name: system.reboot
          - tgt: web*
          - arg: [1]

      app:  # warning: "app" targets minions that "reboot" has just taken down
        salt.state:
          - tgt: web*
          - sls: app`,
    ...APPLIED,
  },
  "in a loop": {
    "orch/main.sls": `
      {% for id in pillar['minions'] %}

      restart-{{ id }}:
        salt.state:
          - tgt: {{ id }}
          - sls: restart

      app-{{ id }}:  # warning: "app-…" targets minions that "restart-…" has just taken down
        salt.state:
          - tgt: {{ id }}
          - sls: app

      {% endfor %}`,
    ...APPLIED,
  },
};
