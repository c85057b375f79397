import { CONF, forEachSpelling, LATER, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  "plain pkg.installed": `
    minion:
      pkg.installed:
        - pkgs: [salt-minion, salt-common]`,
  "an unknown version": `
    salt-minion:
      pkg.installed:
        - version: {{ pillar['version'] }}`,
  "the running version": `
    salt-minion:
      pkg.installed:
        - version: {{ grains['saltversion'] }}`,
  saltVersion: {
    "belay.yaml": 'saltVersion: "3008.4"',
    "init.sls": `
      minion:
        pkg.installed:
          - pkgs:
            - salt-minion: '3008.4'
            - salt-common: '3008.4'`,
  },
  "winrepo's package": `
    salt-minion-py3:
      pkg.installed:
        - version: '3008.4'`,
  "a scheduled winrepo definition": {
    "win/repo-ng/salt.sls": `
      salt-minion-py3:
        '3008.4':
          full_name: Salt Minion
          installer: salt://Salt-Minion-3008.4-Py3-AMD64-Setup.exe
          use_scheduler: True`,
  },
  "packages with like names": `
    tools:
      pkg.latest:
        - pkgs: [salt-lint, basalt, python3-saltpylint, salt-doc]`,
  "another virtualenv": `
    salt:
      pip.installed:
        - upgrade: True
        - bin_env: /opt/ci/venv`,
  "a virtualenv that is only named after Salt": `
    salt:
      pip.installed:
        - upgrade: True
        - bin_env: /home/ci/salt-tests`,
  "a first install": `
    boot:
      cmd.run:
        - name: sh bootstrap-salt.sh stable
        - creates: /usr/bin/salt-minion`,
  "only downloaded": `
    salt-minion:
      pkg.downloaded:
        - version: '3008.4'`,
  "another OS's branch": `
    {% if grains['os'] == 'AIX' and false %}
    salt-minion:
      pkg.latest: []
    {% endif %}`,
  "under systemd, after the job": sls(
    `
    upgrade:
      cmd.run:
        - name: |-
            systemd-run sh -c "tail --pid=$PPID -f /dev/null; apt-get -y install salt-minion=3008.4 salt-common=3008.4"
        - unless: test -e /etc/upgraded
        - order: last`,
    LATER,
  ),
  ...forEachSpelling(
    [
      "systemd-run --on-active=5 apt-get -y install salt-minion",
      'schtasks /create /f /tn up /ru SYSTEM /sc once /st 00:00 /tr "C:\\stage\\Salt-Minion-3008.4-Py3-AMD64-Setup.exe /S" && schtasks /run /tn up',
    ],
    (spelling) =>
      sls(
        CONF,
        `
        act:
          cmd.run:
            - name: |-
                ${spelling}
            - order: last
            - onchanges:
              - file: conf`,
      ),
  ),
  ...forEachSpelling(
    [
      "apt-get -s install salt-minion",
      "apt-get install --download-only -y salt-minion",
      "apt-get install --no-upgrade -y salt-minion",
      "apt-cache policy salt-minion",
      "yum check-update salt-minion",
      "dnf --installroot=/mnt -y install salt-minion",
      "chroot /target apt-get -y install salt-minion",
      "pip install salt-lint",
      "salt-pip install -U pygit2",
      "apt-get update",
      "yum -y update nginx",
      "yum -y update --exclude='salt*'",
      "msiexec /i C:\\stage\\7zip.msi /qn",
      "certutil -hashfile C:\\stage\\Salt-Minion-3008.4-Py3-AMD64-Setup.exe",
    ],
    (spelling) =>
      sls(
        CONF,
        `
        act:
          cmd.run:
            - name: |-
                ${spelling}
            - onchanges:
              - file: conf`,
      ),
  ),
  "uptodate, limited to other packages": `
    patch:
      pkg.uptodate:
        - pkgs: [nginx]`,
  "uptodate, with Salt held": `
    salt-minion:
      pkg.installed:
        - hold: True

    patch: pkg.uptodate`,
  "uptodate, with apt-mark": sls(
    CONF,
    `
    hold:
      cmd.run:
        - name: |-
            apt-mark hold salt-minion

    patch: pkg.uptodate`,
  ),
  "uptodate, with versionlock": `
    hold:
      cmd.run:
        - name: |-
            dnf versionlock add 'salt*'

    patch: pkg.uptodate`,
  "uptodate, with Salt pinned in a delivered file": {
    "init.sls": "patch: pkg.uptodate",
    "apt.sls": `
      /etc/apt/preferences.d/pins:
        file.managed:
          - source: salt://pins`,
    pins: `
      Package: salt-*
      Pin: version 3006.25
      Pin-Priority: 1001`,
  },
  "uptodate, with Salt excluded": `
    /etc/dnf/dnf.conf:
      file.append:
        - text: exclude=salt*

    patch: pkg.uptodate`,
};
