import {
  command,
  commands,
  LAST,
  LATER,
  named,
  onlyOn,
  RESTART,
  type Samples,
  sls,
  state,
  triggered,
  UPGRADE,
} from "./sample.ts";

const when = (test: string) => `{% if ${test} %}\n${LATER}{% endif %}\n`;
const conditions = (tests: string[]) => Object.fromEntries(tests.map((test) => [test, when(test)]));
const outside = (text: string) => ({ "belay.yaml": 'runsOutsideAgent: ["*.sls"]', "init.sls": text });
const SETUP = "Salt-Minion-3008.4-Py3-AMD64-Setup.exe";
const download = (url: string, ...args: string[]) => state("/tmp/file", "file.managed", `source: ${url}`, ...args);
const task = (line: string, more = "/ru SYSTEM ") =>
  `schtasks /create /f /tn up ${more}/sc once /st 23:30 /tr "${line}"`;
const PACKAGES = state("minion", "pkg.latest", "name: salt-minion");
const MASK = state("mask", "service.masked", "name: salt-minion");
const unmask = (...args: string[]) => state("unmask", "service.unmasked", "name: salt-minion", ...args);
const newId = (...args: string[]) => state("/etc/salt/minion_id", "file.managed", ...args);

export const recipes: Samples = {
  "version-as-text": {
    ...conditions([
      "grains.saltversion < '3006.10'",
      "'3006.10' <= grains['saltversion']",
      "grains.get('saltversion', '0') > '3006'",
      "salt['grains.get']('saltversion') | string >= pillar['wanted']",
      "salt.test.version() < '3007.1'",
    ]),
    "through a variable": `{% set running = grains['saltversion'] %}\n${when("running < '3006.10'")}`,
    "in an imported file": {
      "init.sls": `{% from "map.jinja" import old %}\n${when("old")}`,
      "map.jinja": "{% set old = grains['saltversion'] < '3006.10' %}",
    },
    "in a formula's map": {
      "app/config/init.sls": `{% set tplroot = tpldir.split('/')[0] %}\n{% from tplroot ~ "/map.jinja" import old %}\n${when("old")}`,
      "app/map.jinja": "{% set old = grains['saltversion'] < '3006.10' %}",
      "top.sls": "base: {'*': [app.config]}",
    },
    "in a file that two others import": {
      "a.sls": `{% from "map.jinja" import old %}\n${when("old")}`,
      "b.sls": `{% import "map.jinja" as map %}\n${when("map.old")}`,
      "map.jinja": "{% set old = grains['saltversion'] < '3006.10' %}",
    },
  },
  "version-as-number": {
    version: state("nginx", "pkg.installed", "version: 1.20"),
    pkgs: state("web", "pkg.installed", "pkgs:\n  - nginx: 1.20"),
    "through Jinja": `{% set version = '1.20' %}\n${state("nginx", "pkg.installed", "version: {{ version }}")}`,
    pillar: { "pillar/top.sls": "base:\n  '*': [salt]", "pillar/salt.sls": "salt:\n  version: 3007.10" },
  },
  "unpinned-common": {
    version: outside(state("salt-minion", "pkg.installed", "version: '3008.4'")),
    "name and version": outside(
      onlyOn("Debian", state("minion", "pkg.installed", "name: salt-minion", "version: '3008.4'")),
    ),
    pkgs: outside(state("minion", "pkg.installed", "pkgs:\n  - curl\n  - salt-minion: '3008.4'")),
    "pkgs as a mapping (no fix)": outside(state("minion", "pkg.installed", "pkgs:\n    salt-minion: '3008.4'")),
    "salt-common with no version": outside(
      onlyOn("Debian", state("minion", "pkg.installed", "pkgs:\n  - salt-common\n  - salt-minion: '3008.4'")),
    ),
    ...commands(["systemd-run --on-active=9 apt-get -y install salt-minion=3008.4"], LAST),
  },
  "retired-source": {
    "an apt repository": state(
      "repo",
      "pkgrepo.managed",
      "name: deb https://repo.saltproject.io/py3/debian/11/amd64/latest bullseye main",
    ),
    "a yum repository": state(
      "repo",
      "pkgrepo.managed",
      "baseurl: http://repo.saltstack.com/yum/redhat/7/x86_64/latest",
    ),
    "a download": download("https://winbootstrap.saltproject.io", "source_hash: salt://hash"),
    "a delivered repository file": {
      "init.sls": state("/etc/yum.repos.d/salt.repo", "file.managed", "source: salt://salt.repo"),
      "salt.repo": "[salt]\nbaseurl=https://repo.saltproject.io/py3/redhat/8/x86_64/latest\n",
    },
    "saltutil.update": triggered("module.run", "saltutil.update: []"),
    ...commands([
      "wget -O /tmp/key https://repo.saltproject.io/SALTSTACK-GPG-KEY.pub",
      "rpm --import https://repo.saltproject.io/SALTSTACK-GPG-KEY.pub",
      "yum -y install https://repo.saltstack.com/py3/redhat/salt-py3-repo-latest.el7.noarch.rpm",
      "add-apt-repository 'deb https://repo.saltproject.io/py3/ubuntu/20.04/amd64/latest focal main'",
      "Invoke-WebRequest -Uri https://repo.saltproject.io/windows/x.zip -OutFile x.zip",
    ]),
  },
  "unverified-installer": {
    exe: download(`https://mirror.example.com/${SETUP}`, "skip_verify: True"),
    bootstrap: download("https://mirror.example.com/bootstrap-salt.sh", "skip_verify: true"),
    deb: download("http://mirror.example.com/salt-minion_3008.4_amd64.deb", "skip_verify: True"),
  },
  "restart-guard-left": {
    "never unmasked": outside(sls(MASK, PACKAGES)),
    "unmasked only after success": outside(sls(MASK, PACKAGES, unmask("require:\n  - pkg: minion"))),
    "failhard ends the run first": outside(sls(MASK, state("salt-minion", "pkg.latest", "failhard: True"), unmask())),
    "a command writes the shim": outside(sls(command("echo exit 101 >/usr/sbin/policy-rc.d"), PACKAGES)),
  },
  "identity-lost": {
    "the private key": state("/etc/salt/pki/minion/minion.pem", "file.absent"),
    "all of /etc/salt": state("/etc/salt", "file.absent"),
    "Windows' keys": state("keys", "file.absent", String.raw`name: C:\ProgramData\Salt Project\Salt\conf\pki`),
    "a cleaned folder": state("/etc/salt/pki/minion", "file.directory", "clean: True"),
    "saltutil.regen_keys": triggered("module.run", "saltutil.regen_keys: []"),
    ...commands([
      "rm -rf /etc/salt/pki/minion/*",
      "cd /etc/salt && rm -r pki",
      "mv /etc/salt/pki /root/pki.old",
      String.raw`rmdir /s /q C:\salt\conf`,
      task(`C:\\stage\\${SETUP} /S /default-config`),
    ]),
  },
  "minion-id-change": {
    "file.managed": sls(newId("contents: web7"), RESTART),
    "a command": sls(state("id", "cmd.run", named("hostname -f >/etc/salt/minion_id")), RESTART),
  },
  "task-without-account": commands([
    task("net start salt-minion", ""),
    'SCHTASKS.EXE /Create /SC ONCE /TN up /TR "powershell Restart-Service salt-minion" /ST 23:30',
  ]),
  "at-unavailable": commands(['at 23:30 "net start salt-minion" (no fix)']),
  "at-unavailable:info": {
    ...commands(["echo service salt-minion restart | at now + 1 minute"], LAST),
    "at.present": triggered("at.present", "job: systemctl restart salt-minion", "timespec: now + 1 minute", LAST),
  },
  quiet: {
    ...conditions([
      "grains['saltversion'] == '3006.10'",
      "grains['saltversion'] != pillar['wanted']",
      "grains['saltversioninfo'] < [3006, 10]",
      "grains['saltversioninfo'][0] >= 3006",
      "grains['saltversion'].split('.')[0] | int < 3006",
      "salt['pkg.version_cmp'](grains['saltversion'], '3006.10') < 0",
    ]),
    "versions that YAML keeps": state(
      "web",
      "pkg.installed",
      "pkgs:\n  - a: '1.20'\n  - b: 1.21\n  - c: 1.20.0\n  - d: 20",
    ),
    "a number that is no version": state("ratio", "grains.present", "value: 1.20"),
    "a pin for rpm hosts": outside(onlyOn("RedHat", state("salt-minion", "pkg.installed", "version: '3008.4'"))),
    "both pinned": UPGRADE,
    "a closed repository is removed": state(
      "repo",
      "pkgrepo.absent",
      "name: deb https://repo.saltproject.io/py3 bullseye main",
    ),
    "a mirror of a closed host": download(
      "https://mirror.example.com/repo.saltproject.io.tar",
      "source_hash: salt://hash",
    ),
    "a mirror's folder with a closed host's name": download(
      "https://mirror.example.com/repo.saltproject.io/key",
      "source_hash: salt://hash",
    ),
    ...commands(["sed -i /repo.saltproject.io/d /etc/apt/sources.list"]),
    "another unverified download": download("https://example.com/tool.exe", "skip_verify: True"),
    "an installer from the master": download(`salt://${SETUP}`, "skip_verify: True"),
    "always unmasked": outside(sls(MASK, PACKAGES, unmask())),
    "a shim with no Salt upgrade": state("/usr/sbin/policy-rc.d", "file.managed", "contents: exit 101"),
    "the master's key": state("/etc/salt/pki/minion/minion_master.pub", "file.absent"),
    "the cache": command("rm -rf /var/cache/salt/minion"),
    "an image's keys": command("rm -rf /mnt/image/etc/salt/pki"),
    "keys that are put back": command(
      "cp -a /etc/salt/pki /root/pki; rm -rf /etc/salt/pki; cp -a /root/pki /etc/salt/pki",
    ),
    "the same id": sls(newId("contents: {{ grains['id'] }}"), RESTART),
    "a new id and no restart": newId("contents: web7"),
    "a task for something else": command(task("cleanmgr", "")),
    "at, with its package": sls("at: pkg.installed", command("echo service salt-minion restart | at now", LAST)),
  },
};
