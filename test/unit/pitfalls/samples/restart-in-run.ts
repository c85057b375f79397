import { CONF, LATER, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  watch: sls(
    CONF,
    `
    salt-minion:
      service.running:  # error: "salt-minion" restarts the minion while "later" must still run
        - watch:
          - file: conf`,
    LATER,
  ),
  "the unit's full name": sls(
    CONF,
    `
    svc:
      service.running:  # error: "svc" restarts the minion while "later" must still run
        - name: salt-minion.service
        - watch:
          - file: conf`,
    LATER,
  ),
  "SUSE's bundle": sls(
    CONF,
    `
    venv-salt-minion:
      service.running:  # error: "venv-salt-minion" restarts the minion while "later" must still
        - watch:
          - file: conf`,
    LATER,
  ),
  "FreeBSD's name": sls(
    CONF,
    `
    salt_minion:
      service.running:  # error: "salt_minion" restarts the minion while "later" must still run
        - watch:
          - file: conf`,
    LATER,
  ),
  watch_any: sls(
    CONF,
    `
    salt-minion:
      service.running:  # error: "salt-minion" restarts the minion while "later" must still run
        - watch_any:
          - file: conf`,
    LATER,
  ),
  "a bare id as the trigger": sls(
    CONF,
    `
    salt-minion:
      service.running:  # error: "salt-minion" restarts the minion while "later" must still run
        - watch:
          - conf`,
    LATER,
  ),
  "a glob as the trigger": sls(
    CONF,
    `
    salt-minion:
      service.running:  # error: "salt-minion" restarts the minion while "later" must still run
        - watch:
          - file: con*`,
    LATER,
  ),
  "among names": sls(
    CONF,
    `
    daemons:
      service.running:  # error: "daemons" restarts the minion while "later" must still run
        - names:
          - cron
          - salt-minion
        - watch:
          - file: conf`,
    LATER,
  ),
  "with a require beside the watch": sls(
    `
    pkgs:
      pkg.installed:
        - name: salt-minion

    conf:
      file.managed:
        - name: {{ pillar['conf'] }}
        - contents: 'log_level: info'

    salt-minion:
      service.running:  # error: "salt-minion" restarts the minion while "later" must still run
        - require:
          - pkg: pkgs
        - watch:
          - file: conf`,
    LATER,
  ),
  "the function as a list item": sls(
    CONF,
    `
    salt-minion:
      service:
        - running  # error: "salt-minion" restarts the minion while "later" must still run
        - watch:
          - file: conf`,
    LATER,
  ),
  "flow style": sls(
    CONF,
    `
    salt-minion:
      service.running: [watch: [file: conf]]  # error: "salt-minion" restarts the minion while "later" must still run`,
    LATER,
  ),
  "four spaces": sls(
    CONF,
    `
    salt-minion:
        service.running:  # error: "salt-minion" restarts the minion while "later" must still run
            - watch:
                - file: conf`,
    LATER,
  ),
  "lists at their key's column": sls(
    CONF,
    `
    salt-minion:
      service.running:  # error: "salt-minion" restarts the minion while "later" must still run
      - watch:
        - file: conf`,
    LATER,
  ),
  "package, file and service under one id": sls(
    `
    salt-minion:
      pkg.installed: []
      file.managed:
        - name: /etc/salt/minion
        - contents: 'master: salt'
      service.running:  # error: "salt-minion" restarts the minion while "later" must still run
        - watch:
          - file: salt-minion`,
    LATER,
  ),
  "watch_in by name": sls(
    `
    conf:
      file.touch:
        - name: /etc/salt/minion
        - watch_in:
          - service: salt-minion

    svc:
      service.running:  # error: "svc" restarts the minion while "later" must still run
        - name: salt-minion`,
    LATER,
  ),
  "watch_in from a loop": sls(
    `
    {% for part in ['a', 'b'] %}

    /etc/salt/minion.d/{{ part }}.conf:
      file.touch:
        - watch_in:
          - service: salt-minion

    {% endfor %}

    salt-minion: service.running  # error: "salt-minion" restarts the minion while "later" must still run`,
    LATER,
  ),
  "extend in another file": {
    "minion.sls": `
      salt-minion: service.running  # error: "salt-minion" restarts the minion while "later" must still run`,
    "init.sls": `
      include: [minion]

      conf:
        file.managed:
          - name: {{ pillar['conf'] }}
          - contents: 'log_level: info'

      extend:
        salt-minion:
          service:
            - watch:
              - file: conf`,
    "top.sls": `
      base:
        '*': [init, later]`,
    "later.sls": `
      later:
        test.nop: []`,
  },
  "the name through a lookup table": sls(
    `
    {% set map = salt['grains.filter_by']({'FreeBSD': {'svc': 'salt_minion'}, 'default': {'svc': 'salt-minion'}}) %}

    conf:
      file.managed:
        - name: {{ pillar['conf'] }}
        - contents: 'log_level: info'

    svc:
      service.running:  # error: "svc" restarts the minion while "later" must still run
        - name: {{ map.svc }}
        - watch:
          - file: conf`,
    LATER,
  ),
  "the name in two branches": sls(
    CONF,
    `
    svc:
      service.running:  # error: "svc" restarts the minion while "later" must still run
        {% if grains['os_family'] == 'FreeBSD' %}
        - name: salt_minion
        {% else %}
        - name: salt-minion
        {% endif %}
        - watch:
          - file: conf`,
    LATER,
  ),
  "a loop over other services too (no fix)": sls(
    CONF,
    `
    {% for name in ['cron', 'salt-minion'] %}

    {{ name }}:
      service.running:  # error: "salt-minion" restarts the minion while "later" must still run
        - watch:
          - file: conf

    {% endfor %}`,
    LATER,
  ),
  "module.run": sls(
    CONF,
    `
    act:
      module.run:  # error: "act" restarts the minion while "later" must still run
        - service.restart:
          - name: salt-minion
        - onchanges:
          - file: conf`,
    LATER,
  ),
  "module.run, positional": sls(
    CONF,
    `
    act:
      module.run:  # error: "act" restarts the minion while "later" must still run
        - service.restart:
          - salt-minion
        - onchanges:
          - file: conf`,
    LATER,
  ),
  "module.run, old style": sls(
    CONF,
    `
    act:
      module.run:  # error: "act" restarts the minion while "later" must still run
        - name: service.restart
        - m_name: salt-minion
        - onchanges:
          - file: conf`,
    LATER,
  ),
  "module.wait": sls(
    CONF,
    `
    service.restart:
      module.wait:  # error: "service.restart" restarts the minion while "later" must still run
        - m_name: salt-minion
        - watch:
          - file: conf`,
    LATER,
  ),
  "minion.restart": sls(
    CONF,
    `
    act:
      module.run:  # error: "act" restarts the minion while "later" must still run
        - minion.restart: []
        - onchanges:
          - file: conf`,
    LATER,
  ),
  "a dependant of the restart": sls(
    CONF,
    `
    act:
      module.run:  # error: "act" restarts the minion while "later" must still run
        - service.restart:
          - name: salt-minion
        - order: last
        - onchanges:
          - file: conf

    later:
      test.nop:
        - require:
          - module: act`,
  ),
  "on Windows": `
    {% if grains['os_family'] == 'Windows' %}
    conf:
      file.managed:
        - name: {{ pillar['conf'] }}
        - contents: 'log_level: info'

    salt-minion:
      service.running:  # error: On Windows, "salt-minion" restarts the minion while "later" must
        - watch:
          - file: conf

    later:
      test.nop: []
    {% endif %}`,
  listen: sls(
    CONF,
    `
    salt-minion:
      service.running:  # info: "salt-minion" restarts the minion as the run's last act
        - listen:
          - file: conf`,
    LATER,
  ),
  listen_in: sls(
    `
    conf:
      file.touch:
        - name: /etc/salt/minion
        - listen_in:
          - service: salt-minion

    salt-minion: service.running  # info: "salt-minion" restarts the minion as the run's last act`,
    LATER,
  ),
  "order: last": sls(
    CONF,
    `
    salt-minion:
      service.running:  # info: "salt-minion" restarts the minion as the run's last act
        - watch:
          - file: conf
        - order: last`,
    LATER,
  ),
  "order: -1": sls(
    CONF,
    `
    salt-minion:
      service.running:  # info: "salt-minion" restarts the minion as the run's last act
        - watch:
          - file: conf
        - order: -1`,
    LATER,
  ),
};
