import { CONF, forEachSpelling, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  ...forEachSpelling(
    [
      "C:\\stage\\Salt-Minion-3008.4-Py3-AMD64-Setup.exe /S",
      '"C:\\stage\\Salt-Minion-3008.4-Py3-AMD64-Setup.exe" /S /start-minion-delayed',
      "msiexec /i C:\\stage\\Salt-Minion-3008.4-Py3-AMD64.msi /qn /norestart",
      "cmd /c start /wait C:\\stage\\Salt-Minion-3008.4-Py3-AMD64-Setup.exe /S",
      "choco upgrade saltminion -y",
    ],
    (spelling) =>
      sls(
        CONF,
        `
        act:
          cmd.run:
            - name: |-
                ${spelling}  # error: "act" runs Salt's installer as a child of the minion
            - onchanges:
              - file: conf`,
      ),
  ),
  ...forEachSpelling(
    [
      "& 'C:\\stage\\Salt-Minion-3008.4-Py3-AMD64-Setup.exe' /S",
      "Start-Process msiexec.exe -ArgumentList '/i C:\\stage\\Salt-Minion-3008.4-Py3-AMD64.msi /qn' -Wait",
    ],
    (spelling) =>
      sls(
        CONF,
        `
        act:
          cmd.run:
            - name: |-
                ${spelling}  # error: "act" runs Salt's installer as a child of the minion
            - shell: powershell
            - onchanges:
              - file: conf`,
      ),
  ),
  "chocolatey.upgraded (no fix)": `
    saltminion:
      chocolatey.upgraded: []  # error: "saltminion" runs Salt's installer as a child of the minion`,
  "saved under another name": String.raw`
    get:
      file.managed:
        - name: C:\stage\new.exe
        - source: salt://Salt-Minion-3008.4-Py3-AMD64-Setup.exe

    conf:
      file.managed:
        - name: {{ pillar['conf'] }}
        - contents: 'log_level: info'

    act:
      cmd.run:
        - name: |-
            C:\stage\new.exe /S  # error: "act" runs Salt's installer as a child of the minion
        - onchanges:
          - file: conf`,
  "in a batch file (no fix)": {
    "init.sls": String.raw`
      get:
        file.managed:
          - name: C:\stage\up.bat
          - source: salt://up.bat

      conf:
        file.managed:
          - name: {{ pillar['conf'] }}
          - contents: 'log_level: info'

      act:
        cmd.run:
          - name: |-
              C:\stage\up.bat  # error: "act" runs Salt's installer as a child of the minion
          - onchanges:
            - file: conf`,
    "up.bat": String.raw`
      @echo off
      C:\stage\Salt-Minion-3008.4-Py3-AMD64-Setup.exe /S`,
  },
  "a winrepo definition": {
    "win/repo-ng/salt.sls": `
      salt-minion-py3:
        '3008.4':  # error: This definition of "salt-minion-py3" has the minion run
          full_name: Salt Minion
          installer: salt://Salt-Minion-3008.4-Py3-AMD64-Setup.exe`,
  },
  "a winrepo definition that turns the scheduler off": {
    "win/repo-ng/salt.sls": `
      salt-minion-py3:
        '3008.4':  # error: This definition of "salt-minion-py3" has the minion run
          full_name: Salt Minion
          installer: salt://Salt-Minion-3008.4-Py3-AMD64-Setup.exe
          use_scheduler: False`,
  },
  "C:\\stage\\Salt-Minion-3008.4-Py3-AMD64-Setup.exe /S, bg: True, order: last": sls(
    CONF,
    String.raw`
    act:
      cmd.run:
        - name: |-
            C:\stage\Salt-Minion-3008.4-Py3-AMD64-Setup.exe /S  # info: "act" starts Salt's installer in the background
        - bg: True
        - order: last
        - onchanges:
          - file: conf`,
  ),
};
