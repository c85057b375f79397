import { CONF, forEachSpelling, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  "a service that another file renames and stops (no fix)": {
    "base.sls": `
      daemon:
        service.running:  # error: "daemon" stops the minion
          - name: cron`,
    "init.sls": `
      include: [base]
      extend:
        daemon:
          service.dead:
            - name: salt-minion`,
  },
  ...forEachSpelling(
    [
      "systemctl stop salt-minion && sleep 5 && systemctl start salt-minion",
      "service salt-minion stop; service salt-minion start",
      "net stop salt-minion && net start salt-minion",
      "systemctl stop salt-minion; rm -rf /var/cache/salt; systemctl start salt-minion (no fix)",
    ],
    (spelling) =>
      sls(
        CONF,
        `
        act:
          cmd.run:
            - name: |-
                ${spelling}  # error: "act" stops the minion, which also ends whatever would start it
            - onchanges:
              - file: conf`,
      ),
  ),
  "pkill -9 salt-minion; systemctl start salt-minion": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            pkill -9 salt-minion; systemctl start salt-minion  # error: "act" kills the minion, which also ends whatever would start it
        - onchanges:
          - file: conf`,
  ),
  ...forEachSpelling(
    [
      "systemctl stop salt-minion (no fix)",
      "kill $(cat /var/run/salt-minion.pid) (no fix)",
      "launchctl unload /Library/LaunchDaemons/com.saltstack.salt.minion.plist (no fix)",
    ],
    (spelling) =>
      sls(
        CONF,
        `
        act:
          cmd.run:
            - name: |-
                ${spelling}  # error: "act" stops the minion, and nothing starts it again
            - onchanges:
              - file: conf`,
      ),
  ),
  ...forEachSpelling(
    ["killall salt-minion (no fix)", "systemctl kill salt-minion (no fix)", "taskkill /F /IM salt-minion.exe (no fix)"],
    (spelling) =>
      sls(
        CONF,
        `
        act:
          cmd.run:
            - name: |-
                ${spelling}  # error: "act" kills the minion, and nothing starts it again
            - onchanges:
              - file: conf`,
      ),
  ),
  "stop and start with bg": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            systemctl stop salt-minion; systemctl start salt-minion  # error: "act" stops the minion, which also ends whatever would start it
        - bg: True
        - order: last
        - onchanges:
          - file: conf`,
  ),
  "Stop-Service, Start-Service": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            Stop-Service salt-minion; Start-Service salt-minion  # error: "act" stops the minion, which also ends whatever would start it
        - shell: powershell
        - onchanges:
          - file: conf`,
  ),
  "service.dead (no fix)": `
    salt-minion: service.dead  # error: "salt-minion" stops the minion, and nothing starts it again`,
  "service.dead, then service.running": sls(
    CONF,
    `
    act:
      service.dead:  # error: "act" stops the minion, which also ends whatever would start it
        - name: salt-minion
        - onchanges:
          - file: conf

    up:
      service.running:
        - name: salt-minion
        - require:
          - service: act`,
  ),
  "module.run of service.stop (no fix)": sls(
    CONF,
    `
    act:
      module.run:  # error: "act" stops the minion, and nothing starts it again
        - service.stop:
          - name: salt-minion
        - onchanges:
          - file: conf`,
  ),
  "removed, then installed (no fix)": `
    old:
      pkg.purged:
        - name: salt-minion  # error: "old" removes the minion, which also ends whatever would start it

    new:
      pkg.installed:
        - name: salt-minion`,
  "on macOS, a watch on the service": sls(
    CONF,
    `
    com.saltstack.salt.minion:
      service.running:  # error: which on macOS is a stop and then a start
        - watch:
          - file: conf`,
  ),
  "on macOS, the usual name in a branch for Macs": sls(
    CONF,
    `
    {% if grains['os'] == 'MacOS' %}
    act:
      module.run:  # error: which on macOS is a stop and then a start
        - service.restart:
          - name: salt-minion
        - onchanges:
          - file: conf
    {% endif %}`,
  ),
  "on macOS, salt-call in the background": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: salt-call --local service.restart com.saltstack.salt.minion  # error: which on macOS
        - bg: True
        - order: last
        - onchanges:
          - file: conf`,
  ),
  "on macOS, a service that nothing restarts": "com.saltstack.salt.minion: service.running",
};
