import { CONF, forEachSpelling, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  ...forEachSpelling(
    [
      'schtasks /create /f /tn up /sc once /st 23:30 /tr "net start salt-minion"',
      'SCHTASKS.EXE /Create /SC ONCE /TN up /TR "powershell Restart-Service salt-minion" /ST 23:30',
    ],
    (spelling) =>
      sls(
        CONF,
        `
        act:
          cmd.run:
            - name: |-
                ${spelling}  # error: "act" creates the minion's task with no account
            - onchanges:
              - file: conf`,
      ),
  ),
};
