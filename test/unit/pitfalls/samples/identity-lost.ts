import { CONF, forEachSpelling, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  "the private key": `
    /etc/salt/pki/minion/minion.pem:  # error: "/etc/salt/pki/minion/minion.pem" removes the minion's key
      file.absent: []`,
  "all of /etc/salt": `
    /etc/salt:  # error: "/etc/salt" removes the minion's key
      file.absent: []`,
  "Windows' keys": String.raw`
    keys:
      file.absent:
        - name: C:\ProgramData\Salt Project\Salt\conf\pki  # error: "keys" removes the minion's key`,
  "a cleaned folder": `
    /etc/salt/pki/minion:  # error: "/etc/salt/pki/minion" removes the minion's key
      file.directory:
        - clean: True`,
  "saltutil.regen_keys": sls(
    CONF,
    `
    act:
      module.run:  # error: "act" removes the minion's key
        - saltutil.regen_keys: []
        - onchanges:
          - file: conf`,
  ),
  ...forEachSpelling(
    [
      "rm -rf /etc/salt/pki/minion/*",
      "cd /etc/salt && rm -r pki",
      "mv /etc/salt/pki /root/pki.old",
      "rmdir /s /q C:\\salt\\conf",
    ],
    (spelling) =>
      sls(
        CONF,
        `
        act:
          cmd.run:
            - name: |-
                ${spelling}  # error: "act" removes the minion's key
            - onchanges:
              - file: conf`,
      ),
  ),
  'schtasks /create /f /tn up /ru SYSTEM /sc once /st 23:30 /tr "C:\\stage\\Salt-Minion-3008.4-Py3-AMD64-Setup.exe /S /default-config"':
    sls(
      CONF,
      String.raw`
    act:
      cmd.run:
        - name: |-
            schtasks /create /f /tn up /ru SYSTEM /sc once /st 23:30 /tr "C:\stage\Salt-Minion-3008.4-Py3-AMD64-Setup.exe /S /default-config"  # error: "act" passes the installer /default-config
        - onchanges:
          - file: conf`,
    ),
};
