import { CONF, forEachSpelling, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  ...forEachSpelling(
    [
      "grains['saltversion'] == '3006.10'",
      "grains['saltversion'] != pillar['wanted']",
      "grains['saltversioninfo'] < [3006, 10]",
      "grains['saltversioninfo'][0] >= 3006",
      "grains['saltversion'].split('.')[0] | int < 3006",
      "salt['pkg.version_cmp'](grains['saltversion'], '3006.10') < 0",
    ],
    (spelling) => `
        {% if ${spelling} %}
        later:
          test.nop: []
        {% endif %}`,
  ),
  "versions that YAML keeps": `
    web:
      pkg.installed:
        - pkgs:
          - a: '1.20'
          - b: 1.21
          - c: 1.20.0
          - d: 20`,
  "a number that is no version": `
    ratio:
      grains.present:
        - value: 1.20`,
  "a pin for rpm hosts": {
    "belay.yaml": 'runsOutsideAgent: ["*.sls"]',
    "init.sls": `
      {% if grains['os_family'] == 'RedHat' %}
      salt-minion:
        pkg.installed:
          - version: '3008.4'
      {% endif %}`,
  },
  "both pinned": `
    upgrade:
      cmd.run:
        - name: |-
            systemd-run sh -c "tail --pid=$PPID -f /dev/null; apt-get -y install salt-minion=3008.4 salt-common=3008.4"
        - unless: test -e /etc/upgraded
        - order: last`,
  "a closed repository is removed": `
    repo:
      pkgrepo.absent:
        - name: deb https://repo.saltproject.io/py3 bullseye main`,
  "a mirror of a closed host": `
    /tmp/file:
      file.managed:
        - source: https://mirror.example.com/repo.saltproject.io.tar
        - source_hash: salt://hash`,
  "a mirror's folder with a closed host's name": `
    /tmp/file:
      file.managed:
        - source: https://mirror.example.com/repo.saltproject.io/key
        - source_hash: salt://hash`,
  "sed -i /repo.saltproject.io/d /etc/apt/sources.list": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            sed -i /repo.saltproject.io/d /etc/apt/sources.list
        - onchanges:
          - file: conf`,
  ),
  "another unverified download": `
    /tmp/file:
      file.managed:
        - source: https://example.com/tool.exe
        - skip_verify: True`,
  "an installer from the master": `
    /tmp/file:
      file.managed:
        - source: salt://Salt-Minion-3008.4-Py3-AMD64-Setup.exe
        - skip_verify: True`,
  "always unmasked": {
    "belay.yaml": 'runsOutsideAgent: ["*.sls"]',
    "init.sls": `
      mask:
        service.masked:
          - name: salt-minion

      minion:
        pkg.latest:
          - name: salt-minion

      unmask:
        service.unmasked:
          - name: salt-minion`,
  },
  "a shim with no Salt upgrade": `
    /usr/sbin/policy-rc.d:
      file.managed:
        - contents: exit 101`,
  "the master's key": `
    /etc/salt/pki/minion/minion_master.pub:
      file.absent: []`,
  "the cache": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            rm -rf /var/cache/salt/minion
        - onchanges:
          - file: conf`,
  ),
  "an image's keys": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            rm -rf /mnt/image/etc/salt/pki
        - onchanges:
          - file: conf`,
  ),
  "keys that are put back": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            cp -a /etc/salt/pki /root/pki; rm -rf /etc/salt/pki; cp -a /root/pki /etc/salt/pki
        - onchanges:
          - file: conf`,
  ),
  "the same id": `
    /etc/salt/minion_id:
      file.managed:
        - contents: {{ grains['id'] }}

    conf:
      file.managed:
        - name: {{ pillar['conf'] }}
        - contents: 'log_level: info'

    act:
      cmd.run:
        - name: |-
            while kill -0 $PPID 2>/dev/null; do sleep 1; done; systemctl restart salt-minion
        - bg: True
        - order: last
        - onchanges:
          - file: conf`,
  "a new id and no restart": `
    /etc/salt/minion_id:
      file.managed:
        - contents: web7`,
  "a task for something else": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            schtasks /create /f /tn up /sc once /st 23:30 /tr "cleanmgr"
        - onchanges:
          - file: conf`,
  ),
  "at, with its package": `
    at: pkg.installed

    conf:
      file.managed:
        - name: {{ pillar['conf'] }}
        - contents: 'log_level: info'

    act:
      cmd.run:
        - name: |-
            echo service salt-minion restart | at now
        - order: last
        - onchanges:
          - file: conf`,
};
