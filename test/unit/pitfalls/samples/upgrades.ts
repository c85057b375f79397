import {
  BG,
  CONF,
  command,
  commands,
  LAST,
  LATER,
  named,
  onlyOn,
  type Samples,
  sls,
  state,
  triggered,
  UPGRADE,
} from "./sample.ts";

const BOTH = "pkgs:\n  - salt-minion: '3008.4'\n  - salt-common: '3008.4'";
const LATEST = state("salt-minion", "pkg.latest");
const SETUP = String.raw`C:\stage\Salt-Minion-3008.4-Py3-AMD64-Setup.exe`;
const MSI = String.raw`C:\stage\Salt-Minion-3008.4-Py3-AMD64.msi`;
const SHIM = state("/usr/sbin/policy-rc.d", "file.managed", "contents: exit 101", "mode: '0755'");
const winrepo = (more = "") => ({
  "win/repo-ng/salt.sls": `salt-minion-py3:\n  '3008.4':\n    full_name: Salt Minion\n    installer: salt://Salt-Minion-3008.4-Py3-AMD64-Setup.exe\n${more}`,
});

export const upgrades: Samples = {
  "upgrade-in-run": {
    "pkg.latest": LATEST,
    "as the last state": state("salt-minion", "pkg.latest", LAST),
    "with no list": "salt-minion: pkg.latest",
    "an install that another file extends into an upgrade (no fix)": {
      "minion.sls": "salt-minion: pkg.installed",
      "init.sls": "include: [minion]\nextend:\n  salt-minion:\n    pkg.latest: []",
    },
    "an upgrade whose function another file repeats (no fix)": {
      "minion.sls": "salt-minion: pkg.latest",
      "init.sls": "include: [minion]\nextend:\n  salt-minion:\n    pkg.latest: []",
    },
    "an upgrade that a later run extends into another function (no fix)": {
      "minion.sls": "salt-minion: pkg.latest",
      "web.sls": "include: [minion]\nextend:\n  salt-minion:\n    pkg.installed: []",
    },
    "version: latest": state("salt-minion", "pkg.installed", "version: latest"),
    "among pkgs": state("tools", "pkg.latest", "pkgs:\n  - curl\n  - salt-minion"),
    "among pkgs in flow style": state("tools", "pkg.latest", "pkgs: [curl, salt-minion]"),
    "among names": state("tools", "pkg.latest", "names:\n  - curl\n  - salt-minion"),
    "salt-common alone": onlyOn("Debian", state("salt-common", "pkg.latest")),
    "the salt rpm": onlyOn("RedHat", state("salt", "pkg.latest")),
    "SUSE's bundle": onlyOn("Suse", state("venv-salt-minion", "pkg.latest")),
    "FreeBSD's package (no fix)": onlyOn("FreeBSD", state("py311-salt", "pkg.latest")),
    "from one repository": onlyOn("Debian", state("salt-minion", "pkg.latest", "fromrepo: stable", "refresh: True")),
    "with a guard": state("salt-minion", "pkg.latest", "onlyif: test -e /etc/go"),
    "with both guards (no fix)": state(
      "salt-minion",
      "pkg.latest",
      "onlyif: test -e /etc/go",
      "unless: test -e /etc/stop",
    ),
    "the function from Jinja (no fix)": state("salt-minion", "pkg.{{ pillar.get('how', 'latest') }}"),
    "a state prepares for it with prereq (no fix)": sls(
      state("drain", "cmd.run", "name: drain", "prereq:\n  - pkg: salt-minion"),
      LATEST,
    ),
    "Salt's FAQ": sls(
      state("salt-minion", "pkg.latest", LAST),
      state(
        "restart",
        "cmd.run",
        "name: salt-call --local service.restart salt-minion",
        BG,
        LAST,
        "onchanges:\n  - pkg: salt-minion",
      ),
    ),
    "module.run": triggered("module.run", "pkg.install:\n  - name: salt-minion"),
    "module.run, old style": triggered("module.run", "name: pkg.install", "m_name: salt-minion"),
    "pip.installed (no fix)": state("salt", "pip.installed", "upgrade: True"),
    ...commands([
      "apt-get update && apt-get install -y --only-upgrade salt-minion",
      "DEBIAN_FRONTEND=noninteractive apt -y install curl salt-minion",
      "aptitude -y install salt-minion",
      "dpkg -i /tmp/salt-common_*.deb /tmp/salt-minion_*.deb",
      "yum -y update salt-minion",
      "dnf upgrade -y 'salt*'",
      "rpm -Uvh /tmp/salt-minion-*.rpm",
      "zypper --non-interactive up salt-minion",
      "python3 -m pip install -U salt",
      "curl -L https://github.com/saltstack/salt-bootstrap/releases/latest/download/bootstrap-salt.sh | sh -s -- stable",
      "salt-call --local pkg.install salt-minion",
      "systemd-run --scope apt-get -y install salt-minion",
      "pkg upgrade -y py311-salt (no fix)",
    ]),
  },
  "upgrade-in-run upgrade-in-run": {
    "the name in two branches": `
      minion:
        pkg.latest:
          {% if grains['os_family'] == 'Suse' %}
          - name: venv-salt-minion
          {% else %}
          - name: salt-minion
          {% endif %}`,
  },
  "upgrade-in-run:warning": {
    "a version that pillar may leave out": onlyOn(
      "RedHat",
      `
      {% set version = pillar.get('version', '3008.4') %}
      salt-minion:
        pkg.installed:
          - refresh: True
          {%- if pillar.get('pinned') %}
          - version: {{ version }}
          {%- endif %}`,
    ),
    "salt-common on Debian only": `
      minion:
        pkg.installed:
          - pkgs:
            - salt-minion: '3008.4'
            {%- if grains['os_family'] == 'Debian' %}
            - salt-common: '3008.4'
            {%- endif %}`,
    pinned: state("minion", "pkg.installed", BOTH),
    "pinned and held": state("minion", "pkg.installed", BOTH, "hold: True"),
    "pinned through Jinja": sls(
      "{% set version = pillar.get('version', '3008.4') %}",
      state("minion", "pkg.installed", "pkgs:\n  - salt-minion: {{ version }}\n  - salt-common: {{ version }}"),
    ),
    "pinned with a wildcard (no fix)": onlyOn("RedHat", state("salt-minion", "pkg.installed", "version: 3008.4*")),
    "an rpm's full version": onlyOn("RedHat", state("salt-minion", "pkg.installed", "version: 3008.4-0")),
    "a lower bound (no fix)": state("salt-minion", "pkg.installed", "version: '>=3008.4'"),
    "sources (no fix)": state(
      "minion",
      "pkg.installed",
      "sources:\n  - salt-minion: salt://salt-minion_3008.4_amd64.deb",
    ),
    "another version runs today": {
      "belay.yaml": 'saltVersion: "3006.25"',
      "init.sls": state("minion", "pkg.installed", BOTH),
    },
    ...commands(["apt-get -y install salt-minion=3008.4 salt-common=3008.4", "dnf -y install salt-minion-3008.4"]),
  },
  "upgrade-in-run:info": {
    "under a shim": onlyOn("Debian", sls(SHIM, LATEST, state("allow", "file.absent", "name: /usr/sbin/policy-rc.d"))),
  },
  "upgrade-in-run master-restart-in-run": {
    "with the master, in one state": state("salt", "pkg.latest", "pkgs:\n  - salt-master\n  - salt-minion"),
    "with the master, in two states": sls(state("salt-master", "pkg.latest"), LATEST),
    "with the master, among names": state("both", "pkg.latest", "names:\n  - salt-master\n  - salt-minion"),
  },
  "detach-inside-unit": {
    ...commands(
      ["nohup apt-get -y install salt-minion >/dev/null 2>&1 &", "setsid yum -y update salt-minion & disown"],
      LAST,
    ),
    ...commands(["sleep 30; zypper -n up salt-minion"], BG, LAST),
    ...commands(["(sleep 5; dnf -y upgrade salt-minion) &"]),
    "cmd.run_bg (no fix)": triggered("module.run", "cmd.run_bg:\n  - cmd: apt-get -y install salt-minion", LAST),
  },
  "restart-not-last": commands(["systemd-run --on-active=60 apt-get -y install salt-minion"]),
  "installer-not-detached": {
    ...commands([
      `${SETUP} /S`,
      `"${SETUP}" /S /start-minion-delayed`,
      `msiexec /i ${MSI} /qn /norestart`,
      `cmd /c start /wait ${SETUP} /S`,
      "choco upgrade saltminion -y",
    ]),
    ...commands(
      [`& '${SETUP}' /S`, `Start-Process msiexec.exe -ArgumentList '/i ${MSI} /qn' -Wait`],
      "shell: powershell",
    ),
    "chocolatey.upgraded (no fix)": state("saltminion", "chocolatey.upgraded"),
    "saved under another name": sls(
      state(
        "get",
        "file.managed",
        String.raw`name: C:\stage\new.exe`,
        "source: salt://Salt-Minion-3008.4-Py3-AMD64-Setup.exe",
      ),
      command(String.raw`C:\stage\new.exe /S`),
    ),
    "in a batch file (no fix)": {
      "init.sls": sls(
        state("get", "file.managed", String.raw`name: C:\stage\up.bat`, "source: salt://up.bat"),
        command(String.raw`C:\stage\up.bat`),
      ),
      "up.bat": `@echo off\n${SETUP} /S\n`,
    },
    "a winrepo definition": winrepo(),
    "a winrepo definition that turns the scheduler off": winrepo("    use_scheduler: False\n"),
  },
  "installer-not-detached:info": commands([`${SETUP} /S`], BG, LAST),
  "system-upgrade": {
    "pkg.uptodate": "patch: pkg.uptodate",
    "module.run": triggered("module.run", "pkg.upgrade: []"),
    ...commands([
      "apt-get -y dist-upgrade",
      "apt full-upgrade -y",
      "dnf -y upgrade",
      "zypper -n dup",
      "yum -y update --exclude=kernel*",
    ]),
    "another package is held": sls(state("nginx", "pkg.held"), "patch: pkg.uptodate"),
    "preferences that pin another package": sls(
      state(
        "/etc/apt/preferences.d/nginx",
        "file.managed",
        'contents: "# Managed by salt\\nPackage: nginx\\nPin: version 1.*\\nPin-Priority: 1001"',
      ),
      "patch: pkg.uptodate",
    ),
    "a yum.conf that excludes other packages": {
      "init.sls": sls(state("/etc/yum.conf", "file.managed", "source: salt://salt/yum.conf"), "patch: pkg.uptodate"),
      "salt/yum.conf": "[main]\nexclude=kernel*\n",
    },
  },
  quiet: {
    "plain pkg.installed": state("minion", "pkg.installed", "pkgs: [salt-minion, salt-common]"),
    "an unknown version": state("salt-minion", "pkg.installed", "version: {{ pillar['version'] }}"),
    "the running version": state("salt-minion", "pkg.installed", "version: {{ grains['saltversion'] }}"),
    saltVersion: { "belay.yaml": 'saltVersion: "3008.4"', "init.sls": state("minion", "pkg.installed", BOTH) },
    "winrepo's package": state("salt-minion-py3", "pkg.installed", "version: '3008.4'"),
    "a scheduled winrepo definition": winrepo("    use_scheduler: True\n"),
    "packages with like names": state("tools", "pkg.latest", "pkgs: [salt-lint, basalt, python3-saltpylint, salt-doc]"),
    "another virtualenv": state("salt", "pip.installed", "upgrade: True", "bin_env: /opt/ci/venv"),
    "a virtualenv that is only named after Salt": state(
      "salt",
      "pip.installed",
      "upgrade: True",
      "bin_env: /home/ci/salt-tests",
    ),
    "a first install": state("boot", "cmd.run", "name: sh bootstrap-salt.sh stable", "creates: /usr/bin/salt-minion"),
    "only downloaded": state("salt-minion", "pkg.downloaded", "version: '3008.4'"),
    "another OS's branch": `{% if grains['os'] == 'AIX' and false %}\n${LATEST}{% endif %}`,
    "under systemd, after the job": sls(UPGRADE, LATER),
    ...commands(["systemd-run --on-active=5 apt-get -y install salt-minion"], LAST),
    ...commands(
      [`schtasks /create /f /tn up /ru SYSTEM /sc once /st 00:00 /tr "${SETUP} /S" && schtasks /run /tn up`],
      LAST,
    ),
    ...commands([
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
      String.raw`msiexec /i C:\stage\7zip.msi /qn`,
      `certutil -hashfile ${SETUP}`,
    ]),
    "uptodate, limited to other packages": state("patch", "pkg.uptodate", "pkgs: [nginx]"),
    "uptodate, with Salt held": sls(state("salt-minion", "pkg.installed", "hold: True"), "patch: pkg.uptodate"),
    "uptodate, with apt-mark": sls(
      CONF,
      state("hold", "cmd.run", named("apt-mark hold salt-minion")),
      "patch: pkg.uptodate",
    ),
    "uptodate, with versionlock": sls(
      state("hold", "cmd.run", named("dnf versionlock add 'salt*'")),
      "patch: pkg.uptodate",
    ),
    "uptodate, with Salt pinned in a delivered file": {
      "init.sls": "patch: pkg.uptodate",
      "apt.sls": state("/etc/apt/preferences.d/pins", "file.managed", "source: salt://pins"),
      pins: "Package: salt-*\nPin: version 3006.25\nPin-Priority: 1001\n",
    },
    "uptodate, with Salt excluded": sls(
      state("/etc/dnf/dnf.conf", "file.append", "text: exclude=salt*"),
      "patch: pkg.uptodate",
    ),
  },
};
