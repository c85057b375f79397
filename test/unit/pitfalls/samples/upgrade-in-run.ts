import { CONF, forEachSpelling, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  "pkg.latest": `
    salt-minion:  # error: "salt-minion" upgrades the minion from inside its own job
      pkg.latest: []`,
  "as the last state": `
    salt-minion:  # error: "salt-minion" upgrades the minion from inside its own job
      pkg.latest:
        - order: last`,
  "after the master's package in one branch (no fix)": `
    salt:
      pkg.latest:
        - pkgs:
          {% if pillar.get('is_master') %}
          - salt-master  # warning salt/master-restart-in-run: upgrades the master
          {% endif %}
          - salt-minion  # error: "salt" upgrades the minion from inside its own job`,
  "with no list": `
    salt-minion: pkg.latest  # error: "salt-minion" upgrades the minion from inside its own job`,
  "an install that another file extends into an upgrade (no fix)": {
    "minion.sls": `
      salt-minion: pkg.installed  # error: "salt-minion" upgrades the minion from inside its own job`,
    "init.sls": `
      include: [minion]
      extend:
        salt-minion:
          pkg.latest: []`,
  },
  "an upgrade whose function another file repeats (no fix)": {
    "minion.sls": `
      salt-minion: pkg.latest  # error: "salt-minion" upgrades the minion from inside its own job`,
    "init.sls": `
      include: [minion]
      extend:
        salt-minion:
          pkg.latest: []`,
  },
  "an upgrade that a later run extends into another function (no fix)": {
    "minion.sls": `
      salt-minion: pkg.latest  # error: "salt-minion" upgrades the minion from inside its own job`,
    "web.sls": `
      include: [minion]
      extend:
        salt-minion:
          pkg.installed: []`,
  },
  "version: latest": `
    salt-minion:  # error: "salt-minion" upgrades the minion from inside its own job
      pkg.installed:
        - version: latest`,
  "among pkgs": `
    tools:
      pkg.latest:
        - pkgs:
          - curl
          - salt-minion  # error: "tools" upgrades the minion from inside its own job`,
  "among pkgs in flow style": `
    tools:
      pkg.latest:
        - pkgs: [curl, salt-minion]  # error: "tools" upgrades the minion from inside its own job`,
  "among names": `
    tools:
      pkg.latest:
        - names:
          - curl
          - salt-minion  # error: "tools" upgrades the minion from inside its own job`,
  "salt-common alone": `
    {% if grains['os_family'] == 'Debian' %}
    salt-common:  # error: On Debian, "salt-common" upgrades the minion
      pkg.latest: []
    {% endif %}`,
  "the salt rpm": `
    {% if grains['os_family'] == 'RedHat' %}
    salt:  # error: On Red Hat, "salt" upgrades the minion from inside its own job
      pkg.latest: []
    {% endif %}`,
  "SUSE's bundle (no fix)": `
    {% if grains['os_family'] == 'Suse' %}
    venv-salt-minion:  # error: On SUSE, "venv-salt-minion" upgrades the minion
      pkg.latest: []
    {% endif %}`,
  "FreeBSD's package (no fix)": `
    {% if grains['os_family'] == 'FreeBSD' %}
    py311-salt:  # error: On FreeBSD, "py311-salt" upgrades the minion
      pkg.latest: []
    {% endif %}`,
  "from one repository": `
    {% if grains['os_family'] == 'Debian' %}
    salt-minion:  # error: On Debian, "salt-minion" upgrades the minion
      pkg.latest:
        - fromrepo: stable
        - refresh: True
    {% endif %}`,
  "with a guard": `
    salt-minion:  # error: "salt-minion" upgrades the minion from inside its own job
      pkg.latest:
        - onlyif: test -e /etc/go`,
  "with both guards": `
    salt-minion:  # error: "salt-minion" upgrades the minion from inside its own job
      pkg.latest:
        - onlyif: test -e /etc/go
        - unless: test -e /etc/stop`,
  "the function from Jinja (no fix)": `
    salt-minion:  # error: "salt-minion" upgrades the minion from inside its own job
      pkg.{{ pillar.get('how', 'latest') }}: []`,
  "a state prepares for it with prereq (no fix)": `
    drain:
      cmd.run:
        - name: drain
        - prereq:
          - pkg: salt-minion

    salt-minion:  # error: "salt-minion" upgrades the minion from inside its own job
      pkg.latest: []`,
  "Salt's FAQ": `
    salt-minion:  # error: "salt-minion" upgrades the minion from inside its own job
      pkg.latest:
        - order: last

    restart:
      cmd.run:
        - name: salt-call --local service.restart salt-minion
        - bg: True
        - order: last
        - onchanges:
          - pkg: salt-minion`,
  "module.run": sls(
    CONF,
    `
    act:
      module.run:  # error: "act" upgrades the minion from inside its own job
        - pkg.install:
          - name: salt-minion
        - onchanges:
          - file: conf`,
  ),
  "module.run, old style": sls(
    CONF,
    `
    act:
      module.run:  # error: "act" upgrades the minion from inside its own job
        - name: pkg.install
        - m_name: salt-minion
        - onchanges:
          - file: conf`,
  ),
  "pip.installed (no fix)": `
    salt:
      pip.installed:  # error: "salt" upgrades the minion from inside its own job
        - upgrade: True`,
  ...forEachSpelling(
    [
      "apt-get update && apt-get install -y --only-upgrade salt-minion",
      "DEBIAN_FRONTEND=noninteractive apt -y install curl salt-minion (no fix)",
      "aptitude -y install salt-minion",
      "dpkg -i /tmp/salt-common_*.deb /tmp/salt-minion_*.deb (no fix)",
      "yum -y update salt-minion",
      "dnf upgrade -y 'salt*'",
      "rpm -Uvh /tmp/salt-minion-*.rpm (no fix)",
      "zypper --non-interactive up salt-minion",
      "python3 -m pip install -U salt (no fix)",
      "curl -L https://github.com/saltstack/salt-bootstrap/releases/latest/download/bootstrap-salt.sh | sh -s -- stable (no fix)",
      "salt-call --local pkg.install salt-minion",
      "systemd-run --scope apt-get -y install salt-minion",
      "pkg upgrade -y py311-salt (no fix)",
    ],
    (spelling) =>
      sls(
        CONF,
        `
        act:
          cmd.run:
            - name: |-
                ${spelling}  # error: "act" upgrades the minion from inside its own job
            - onchanges:
              - file: conf`,
      ),
  ),
  "the name in two branches (no fix)": `
    minion:
      pkg.latest:
        {% if grains['os_family'] == 'Suse' %}
        - name: venv-salt-minion  # error: On SUSE, "minion" upgrades the minion from inside its own job
        {% else %}
        - name: salt-minion  # error: Except on SUSE, "minion" upgrades the minion
        {% endif %}`,
  "a version that pillar may leave out": `
    {% if grains['os_family'] == 'RedHat' %}
    {% set version = pillar.get('version', '3008.4') %}
    salt-minion:  # warning: On Red Hat, "salt-minion" installs version 3008.4 of the minion
      pkg.installed:
        - refresh: True
        {%- if pillar.get('pinned') %}
        - version: {{ version }}
        {%- endif %}
    {% endif %}`,
  "salt-common on Debian only": `
    minion:
      pkg.installed:
        - pkgs:
          - salt-minion: '3008.4'  # warning: "minion" installs version 3008.4 of the minion
          {%- if grains['os_family'] == 'Debian' %}
          - salt-common: '3008.4'
          {%- endif %}`,
  pinned: `
    minion:
      pkg.installed:
        - pkgs:
          - salt-minion: '3008.4'  # warning: "minion" installs version 3008.4 of the minion
          - salt-common: '3008.4'`,
  "pinned and held": `
    minion:
      pkg.installed:
        - pkgs:
          - salt-minion: '3008.4'  # warning: "minion" installs version 3008.4 of the minion
          - salt-common: '3008.4'
        - hold: True`,
  "pinned through Jinja": `
    {% set version = pillar.get('version', '3008.4') %}

    minion:
      pkg.installed:
        - pkgs:
          - salt-minion: {{ version }}  # warning: "minion" installs version 3008.4 of the minion
          - salt-common: {{ version }}`,
  "pinned with a wildcard": `
    {% if grains['os_family'] == 'RedHat' %}
    salt-minion:  # warning: On Red Hat, "salt-minion" installs version 3008.4* of the minion
      pkg.installed:
        - version: 3008.4*
    {% endif %}`,
  "an rpm's full version": `
    {% if grains['os_family'] == 'RedHat' %}
    salt-minion:  # warning: On Red Hat, "salt-minion" installs version 3008.4-0 of the minion
      pkg.installed:
        - version: 3008.4-0
    {% endif %}`,
  "a lower bound (no fix)": `
    salt-minion:  # warning: "salt-minion" installs version >=3008.4 of the minion
      pkg.installed:
        - version: '>=3008.4'`,
  "sources (no fix)": `
    minion:
      pkg.installed:
        - sources:
          - salt-minion: salt://salt-minion_3008.4_amd64.deb  # warning: "minion" installs version 3008.4 of the minion`,
  "another version runs today": {
    "belay.yaml": 'saltVersion: "3006.25"',
    "init.sls": `
      minion:
        pkg.installed:
          - pkgs:
            - salt-minion: '3008.4'  # warning: "minion" installs version 3008.4 of the minion
            - salt-common: '3008.4'`,
  },
  ...forEachSpelling(
    ["apt-get -y install salt-minion=3008.4 salt-common=3008.4", "dnf -y install salt-minion-3008.4"],
    (spelling) =>
      sls(
        CONF,
        `
        act:
          cmd.run:
            - name: |-
                ${spelling}  # warning: "act" installs version 3008.4 of the minion
            - onchanges:
              - file: conf`,
      ),
  ),
  "under a shim": `
    {% if grains['os_family'] == 'Debian' %}
    /usr/sbin/policy-rc.d:
      file.managed:
        - contents: exit 101
        - mode: '0755'

    salt-minion:  # info: On Debian, "salt-minion" upgrades the minion in the run
      pkg.latest: []

    allow:
      file.absent:
        - name: /usr/sbin/policy-rc.d
    {% endif %}`,
  "with the master, in one state": `
    salt:
      pkg.latest:
        - pkgs:
          - salt-master  # warning salt/master-restart-in-run: "salt" upgrades the master in the middle of the run  # error: "salt" upgrades the minion from inside its own job
          - salt-minion`,
  "with the master, in two states": `
    salt-master:  # warning salt/master-restart-in-run: "salt-master" upgrades the master in the middle of the run
      pkg.latest: []

    salt-minion:  # error: "salt-minion" upgrades the minion from inside its own job
      pkg.latest: []`,
  "with the master, among names": `
    both:
      pkg.latest:
        - names:
          - salt-master  # warning salt/master-restart-in-run: "both" upgrades the master in the middle of the run
          - salt-minion  # error: "both" upgrades the minion from inside its own job`,
};
