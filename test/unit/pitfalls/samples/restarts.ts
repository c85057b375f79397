import {
  BG,
  CONF,
  command,
  commands,
  LAST,
  LATER,
  named,
  ON_CONF,
  onlyOn,
  RESTART,
  type Samples,
  sls,
  state,
  triggered,
  WAIT,
  WATCH,
} from "./sample.ts";

const watching = (id: string, ...args: string[]) => sls(CONF, state(id, "service.running", ...args), LATER);
const TASK = 'schtasks /create /f /tn up /ru SYSTEM /sc once /st 23:59 /tr "net start salt-minion"';
const FAQ = "salt-call --local service.restart salt-minion";
const script = (text: string, ...args: string[]) => ({
  "init.sls": triggered("cmd.script", "source: salt://files/act.sh", ...args),
  "files/act.sh": `#!/bin/sh\n${text}\n`,
});

export const restarts: Samples = {
  "restart-in-run": {
    watch: watching("salt-minion", WATCH),
    "the unit's full name": watching("svc", "name: salt-minion.service", WATCH),
    "SUSE's bundle": watching("venv-salt-minion", WATCH),
    "macOS's name": watching("com.saltstack.salt.minion", WATCH),
    "FreeBSD's name": watching("salt_minion", WATCH),
    watch_any: watching("salt-minion", "watch_any:\n  - file: conf"),
    "a bare id as the trigger": watching("salt-minion", "watch:\n  - conf"),
    "a glob as the trigger": watching("salt-minion", "watch:\n  - file: con*"),
    "among names": watching("daemons", "names:\n  - cron\n  - salt-minion", WATCH),
    "with a require beside the watch": sls(
      state("pkgs", "pkg.installed", "name: salt-minion"),
      watching("salt-minion", "require:\n  - pkg: pkgs", WATCH),
    ),
    "the function as a list item": sls(
      CONF,
      "salt-minion:\n  service:\n    - running\n    - watch:\n      - file: conf",
      LATER,
    ),
    "flow style": sls(CONF, "salt-minion:\n  service.running: [watch: [file: conf]]", LATER),
    "four spaces": sls(CONF, "salt-minion:\n    service.running:\n        - watch:\n            - file: conf", LATER),
    "lists at their key's column": sls(CONF, "salt-minion:\n  service.running:\n  - watch:\n    - file: conf", LATER),
    "package, file and service under one id": sls(
      `
      salt-minion:
        pkg.installed: []
        file.managed:
          - name: /etc/salt/minion
          - contents: 'master: salt'
        service.running:
          - watch:
            - file: salt-minion`,
      LATER,
    ),
    "watch_in by name": sls(
      state("conf", "file.touch", "name: /etc/salt/minion", "watch_in:\n  - service: salt-minion"),
      state("svc", "service.running", "name: salt-minion"),
      LATER,
    ),
    "watch_in from a loop": sls(
      "{% for part in ['a', 'b'] %}",
      state("/etc/salt/minion.d/{{ part }}.conf", "file.touch", "watch_in:\n  - service: salt-minion"),
      "{% endfor %}",
      "salt-minion: service.running",
      LATER,
    ),
    "extend in another file": {
      "minion.sls": "salt-minion: service.running",
      "init.sls": sls(
        "include: [minion]",
        CONF,
        "extend:\n  salt-minion:\n    service:\n      - watch:\n        - file: conf",
      ),
      "top.sls": "base:\n  '*': [init, later]",
      "later.sls": LATER,
    },
    "the name through a lookup table": sls(
      "{% set map = salt['grains.filter_by']({'FreeBSD': {'svc': 'salt_minion'}, 'default': {'svc': 'salt-minion'}}) %}",
      watching("svc", "name: {{ map.svc }}", WATCH),
    ),
    "the name in two branches": sls(
      CONF,
      `
      svc:
        service.running:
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
      "{% for name in ['cron', 'salt-minion'] %}",
      state("{{ name }}", "service.running", WATCH),
      "{% endfor %}",
      LATER,
    ),
    "module.run": sls(triggered("module.run", "service.restart:\n  - name: salt-minion"), LATER),
    "module.run, positional": sls(triggered("module.run", "service.restart:\n  - salt-minion"), LATER),
    "module.run, old style": sls(triggered("module.run", "name: service.restart", "m_name: salt-minion"), LATER),
    "module.wait": sls(CONF, state("service.restart", "module.wait", "m_name: salt-minion", WATCH), LATER),
    "minion.restart": sls(triggered("module.run", "minion.restart: []"), LATER),
    "a dependant of the restart": sls(
      triggered("module.run", "service.restart:\n  - name: salt-minion", LAST),
      state("later", "test.nop", "require:\n  - module: act"),
    ),
    "on Windows": onlyOn("Windows", watching("salt-minion", WATCH)),
  },
  "restart-in-run:info": {
    listen: watching("salt-minion", "listen:\n  - file: conf"),
    listen_in: sls(
      state("conf", "file.touch", "name: /etc/salt/minion", "listen_in:\n  - service: salt-minion"),
      "salt-minion: service.running",
      LATER,
    ),
    "order: last": watching("salt-minion", WATCH, LAST),
    "order: -1": watching("salt-minion", WATCH, "order: -1"),
  },
  "restart-not-detached": {
    "in a process of its own (no fix)": command("systemctl restart salt-minion", "parallel: True"),
    "with the host's own root": command("systemctl restart salt-minion", "root: /"),
    "with input (no fix)": command("systemctl restart salt-minion", "stdin: yes"),
    ...commands([
      "systemctl restart salt-minion",
      "/bin/systemctl --quiet try-restart salt-minion.service",
      "systemctl reload-or-restart salt-minion",
      "systemctl restart cron salt-minion",
      "systemctl restart 'salt-*'",
      "systemctl daemon-reload && systemctl restart salt-minion",
      "sleep 10 && sudo service salt-minion restart",
      "/etc/init.d/salt-minion restart",
      "/usr/local/etc/rc.d/salt_minion onerestart",
      "invoke-rc.d salt-minion force-reload",
      "rc-service salt-minion restart",
      "restart salt-minion",
      "launchctl kickstart -k system/com.saltstack.salt.minion",
      "svcadm restart salt:minion",
      "supervisorctl restart salt-minion",
      "nohup systemctl restart salt-minion",
      "systemd-run --wait systemctl restart salt-minion",
      "systemd-run --scope systemctl restart salt-minion",
      "bash -lc 'systemctl restart salt-minion'",
      "echo systemctl restart salt-minion | sh",
      'unit=salt-minion; systemctl restart "$unit"',
      "update-ca-certificates\nsystemctl restart salt-minion",
      "if test -e /etc/x; then systemctl restart salt-minion; fi",
      FAQ,
      "powershell -Command \"Restart-Service -Name 'salt-minion' -Force\"",
    ]),
    "as the last state": command("systemctl restart salt-minion", LAST),
    "the command as the id": sls(CONF, state("systemctl restart salt-minion", "cmd.run", ON_CONF)),
    "a quoted command": triggered("cmd.run", "name: 'systemctl restart salt-minion'"),
    "cmd.wait": sls(CONF, state("act", "cmd.wait", "name: service salt-minion restart", WATCH)),
    "module.run of cmd.run": triggered("module.run", "cmd.run:\n  - cmd: systemctl restart salt-minion"),
    PowerShell: command("Get-Service salt-minion | Restart-Service", "shell: powershell"),
    "another command in the other branch (no fix)": sls(
      CONF,
      `
      act:
        cmd.run:
          {%- if pillar['minion'] %}
          - name: systemctl restart salt-minion
          {%- else %}
          - name: update-ca-certificates
          {%- endif %}
          - onchanges:
            - file: conf`,
    ),
    "a script (no fix)": script("systemctl restart salt-minion"),
    "a templated script (no fix)": script(
      "{% set unit = 'salt-minion' %}\nsystemctl restart {{ unit }}",
      "template: jinja",
    ),
    "a script's context (no fix)": script(
      "systemctl restart {{ unit }}",
      "template: jinja",
      "context:\n    unit: salt-minion",
    ),
    "a script's arguments (no fix)": script('systemctl restart "$1"', "args: salt-minion"),
  },
  "restart-not-detached restart-not-detached": {
    "a command in each of two branches": sls(
      CONF,
      `
      act:
        cmd.run:
          {%- if grains['os_family'] == 'FreeBSD' %}
          - name: service salt_minion restart
          {%- else %}
          - name: systemctl restart salt-minion
          {%- endif %}
          - onchanges:
            - file: conf`,
    ),
    "a command for Windows, and one for the rest": sls(
      CONF,
      `
      act:
        cmd.run:
          {%- if grains['kernel'] == 'Windows' %}
          - name: Restart-Service salt-minion
          - shell: powershell
          {%- else %}
          - name: systemctl restart salt-minion
          {%- endif %}
          - onchanges:
            - file: conf`,
    ),
  },
  "restart-not-last restart-not-last": {
    "Salt's FAQ, in its branches for Windows and the rest": sls(
      CONF,
      String.raw`
      Restart Salt Minion:
        cmd.run:
      {%- if grains['kernel'] == 'Windows' %}
          - name: 'C:\salt\salt-call.bat service.restart salt-minion'
      {%- else %}
          - name: 'salt-call service.restart salt-minion'
      {%- endif %}
          - bg: True
          - onchanges:
            - file: conf`,
    ),
  },
  "stop-in-run": {
    ...commands([
      "systemctl stop salt-minion && sleep 5 && systemctl start salt-minion",
      "service salt-minion stop; service salt-minion start",
      "net stop salt-minion && net start salt-minion",
      "pkill -9 salt-minion; systemctl start salt-minion",
      "systemctl stop salt-minion (no fix)",
      "killall salt-minion (no fix)",
      "kill $(cat /var/run/salt-minion.pid) (no fix)",
      "systemctl kill salt-minion (no fix)",
      "taskkill /F /IM salt-minion.exe (no fix)",
      "launchctl unload /Library/LaunchDaemons/com.saltstack.salt.minion.plist (no fix)",
      "systemctl stop salt-minion; rm -rf /var/cache/salt; systemctl start salt-minion (no fix)",
    ]),
    "stop and start with bg": command("systemctl stop salt-minion; systemctl start salt-minion", BG, LAST),
    "Stop-Service, Start-Service": command("Stop-Service salt-minion; Start-Service salt-minion", "shell: powershell"),
    "service.dead (no fix)": "salt-minion: service.dead",
    "service.dead, then service.running": sls(
      triggered("service.dead", "name: salt-minion"),
      state("up", "service.running", "name: salt-minion", "require:\n  - service: act"),
    ),
    "module.run of service.stop (no fix)": triggered("module.run", "service.stop:\n  - name: salt-minion"),
    "removed, then installed (no fix)": sls(
      state("old", "pkg.purged", "name: salt-minion"),
      state("new", "pkg.installed", "name: salt-minion"),
    ),
  },
  "restart-not-last": {
    "Salt's FAQ": command(FAQ, BG),
    ...commands([
      "systemctl --no-block restart salt-minion",
      "systemd-run --on-active=30 systemctl restart salt-minion",
      "(sleep 10; service salt-minion restart) &",
      "exec 0>&-\nexec 1>&-\nexec 2>&-\nnohup salt-call --local service.restart salt-minion &",
      "setsid -f systemctl restart salt-minion",
      "systemd-run sh -c 'tail --pid=$PPID -f /dev/null; systemctl restart salt-minion'",
      'start powershell "Restart-Service -Name salt-minion"',
    ]),
    "a high order that is not last": command(FAQ, BG, "order: 99999"),
    no_block: sls(triggered("cmd.run", "name: salt-call service.restart salt-minion no_block=True"), LATER),
    "a script with bg": script("sleep 5\nsystemctl restart salt-minion", BG),
    "a task that a later state starts": sls(
      state(
        "make",
        "cmd.run",
        named('schtasks /create /f /tn up /ru SYSTEM /sc once /st 23:59 /tr "powershell Restart-Service salt-minion"'),
        "unless: schtasks /query /tn up",
      ),
      command("schtasks /run /tn up"),
      LATER,
    ),
    "a task that Salt makes and a later state starts": sls(
      state(
        "make",
        "module.run",
        "task.create_task:\n  - name: up\n  - cmd: powershell\n  - arguments: Restart-Service salt-minion\n  - trigger_type: Once",
        "unless: schtasks /query /tn up",
      ),
      triggered("module.run", "task.run:\n  - name: up"),
      LATER,
    ),
  },
  "order-last-overridden": {
    "a require": sls(command(FAQ, BG, LAST), state("after", "test.nop", "require:\n  - cmd: act")),
    "its own require_in": sls(command(FAQ, BG, LAST, "require_in:\n  - test: later"), LATER),
    onchanges: sls(command(FAQ, BG, LAST), state("after", "test.nop", "onchanges:\n  - act")),
    "a require of its whole file": {
      "minion.sls": command(FAQ, BG, LAST),
      "init.sls": sls("include: [minion]", state("after", "test.nop", "require:\n  - sls: minion")),
    },
    "another last state": sls(command(FAQ, BG, LAST), state("zz", "test.nop", LAST)),
    "a listener": sls(command(FAQ, BG, LAST), state("cron", "service.running", "listen:\n  - file: conf")),
    "on Windows": onlyOn("Windows", sls(command(FAQ, BG, LAST), state("after", "test.nop", "require:\n  - cmd: act"))),
  },
  "unguarded-restart": {
    "no guard": state("act", "cmd.run", `name: ${FAQ}`, BG, LAST),
    "a require is no guard": sls(CONF, state("act", "cmd.run", `name: ${FAQ}`, BG, LAST, "require:\n  - file: conf")),
  },
  quiet: {
    "only a require": watching("salt-minion", "enable: True", "require:\n  - file: conf"),
    "a command in a chroot": command("apt-get -y install salt-minion; systemctl restart salt-minion", "root: /mnt"),
    "service.enabled": "salt-minion: service.enabled",
    "onchanges only starts it": watching("salt-minion", ON_CONF),
    "other services": watching("daemons", "names: [salt-api, salt-proxy@sw1, salt-minion-two, salt-syndic]", WATCH),
    "an unknown service": watching("svc", "name: {{ pillar['service'] }}", WATCH),
    "a cmd.wait with nothing to watch": state("act", "cmd.wait", "name: systemctl restart salt-minion"),
    "last, on a release that drains its jobs": {
      "belay.yaml": 'saltVersion: "3006.15"',
      "init.sls": watching("salt-minion", WATCH, LAST),
    },
    "applied from outside the minion": {
      "belay.yaml": 'runsOutsideAgent: ["*.sls"]',
      "init.sls": watching("salt-minion", WATCH),
    },
    "a reactor's lone job": state("act", "local.service.restart", "tgt: web1", "arg: [salt-minion]"),
    "the accepted idiom": command(FAQ, BG, LAST),
    "last, with requisites of its own": sls(command(FAQ, BG, LAST, "require:\n  - test: later"), LATER),
    "it waits for the job": sls(RESTART, state("after", "test.nop", "require:\n  - cmd: act")),
    "it waits, with no order": sls(command(`${WAIT}; ${FAQ}`, BG), LATER),
    "it polls saltutil.running": sls(
      command(`while salt-call saltutil.running | grep -q jid; do sleep 2; done; ${FAQ}`, BG),
      LATER,
    ),
    "guarded by onlyif": state("act", "cmd.run", `name: ${FAQ}`, BG, LAST, "onlyif: test -e /etc/x"),
    "guarded by onchanges_in": sls(
      state("conf", "file.touch", "name: /etc/x", "onchanges_in:\n  - cmd: act"),
      state("act", "cmd.run", `name: ${FAQ}`, BG, LAST),
    ),
    "a start is scheduled before the stop": sls(
      state("task", "cmd.run", named(TASK), ON_CONF),
      triggered("service.dead", "name: salt-minion"),
    ),
    "retired with enable: False": state("salt-minion", "service.dead", "enable: False"),
    "retired before a package that holds the minion too": sls(
      state("salt-minion", "service.dead", "enable: False"),
      state("api", "pkg.installed", "name: salt-minion"),
    ),
    "retired with disable --now": command("systemctl disable --now salt-minion"),
    "stopped and removed": sls("salt-minion: service.dead", state("gone", "pkg.purged", "name: salt-minion")),
    "a file that nothing runs": state("/usr/local/bin/kick", "file.managed", "contents: systemctl restart salt-minion"),
    "a cron entry": state("systemctl restart salt-minion", "cron.present", "hour: 3"),
    "a branch of a script that its context rules out": script(
      "{% if restart %}\nsystemctl restart salt-minion\n{% endif %}",
      "template: jinja",
      "context:\n    restart: False",
    ),
    ...commands(["systemd-run --on-active=5 sh -c 'systemctl stop salt-minion; systemctl start salt-minion'"], LAST),
    ...commands([
      "systemctl status salt-minion",
      "systemctl is-active salt-minion || systemctl start salt-minion",
      "systemctl daemon-reload",
      "systemctl restart salt-minion-two salt-api",
      "pkill -0 salt-minion",
      "echo 'run systemctl restart salt-minion' >/etc/motd",
      "true # systemctl restart salt-minion",
      "grep 'service salt-minion restart' /root/.bash_history",
      "ssh web2 systemctl restart salt-minion",
      "systemctl -H web2 restart salt-minion",
      "systemctl -M box restart salt-minion",
      "docker exec box service salt-minion restart",
      "lxc-attach -n box -- systemctl restart salt-minion",
      "chroot /mnt service salt-minion restart",
      "salt web2 service.restart salt-minion",
      "Restart-Service salt-minion -WhatIf",
      "Invoke-Command -ComputerName web2 { Restart-Service salt-minion }",
      'schtasks /create /f /tn nightly /ru SYSTEM /sc daily /st 03:00 /tr "powershell Restart-Service salt-minion"',
      "systemd-run --on-calendar='03:00' systemctl restart salt-minion",
    ]),
  },
};
