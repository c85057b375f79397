import { CONF, LATER, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  "a require": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            salt-call --local service.restart salt-minion  # warning: "act" restarts the minion before "after" can run
        - bg: True
        - order: last
        - onchanges:
          - file: conf

    after:
      test.nop:
        - require:
          - cmd: act`,
  ),
  "its own require_in": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            salt-call --local service.restart salt-minion  # warning: "act" restarts the minion before "later" can run
        - bg: True
        - order: last
        - require_in:
          - test: later
        - onchanges:
          - file: conf`,
    LATER,
  ),
  onchanges: sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            salt-call --local service.restart salt-minion  # warning: "act" restarts the minion before "after" can run
        - bg: True
        - order: last
        - onchanges:
          - file: conf

    after:
      test.nop:
        - onchanges:
          - act`,
  ),
  "a require of its whole file": {
    "minion.sls": sls(
      CONF,
      `
      act:
        cmd.run:
          - name: |-
              salt-call --local service.restart salt-minion  # warning: "act" restarts the minion before "after" can run
          - bg: True
          - order: last
          - onchanges:
            - file: conf`,
    ),
    "init.sls": `
      include: [minion]

      after:
        test.nop:
          - require:
            - sls: minion`,
  },
  "another last state": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            salt-call --local service.restart salt-minion  # warning: "act" restarts the minion before "zz" can run
        - bg: True
        - order: last
        - onchanges:
          - file: conf

    zz:
      test.nop:
        - order: last`,
  ),
  "a listener": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            salt-call --local service.restart salt-minion  # warning: "act" restarts the minion before "cron" can run
        - bg: True
        - order: last
        - onchanges:
          - file: conf

    cron:
      service.running:
        - listen:
          - file: conf`,
  ),
  "on Windows": `
    {% if grains['os_family'] == 'Windows' %}
    conf:
      file.managed:
        - name: {{ pillar['conf'] }}
        - contents: 'log_level: info'

    act:
      cmd.run:
        - name: |-
            salt-call --local service.restart salt-minion  # warning: On Windows, "act" restarts the minion before "after" can run
        - bg: True
        - order: last
        - onchanges:
          - file: conf

    after:
      test.nop:
        - require:
          - cmd: act
    {% endif %}`,
};
