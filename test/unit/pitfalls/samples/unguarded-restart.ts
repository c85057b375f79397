import { CONF, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  "no guard": `
    act:
      cmd.run:
        - name: salt-call --local service.restart salt-minion  # warning: "act" restarts the minion on every run
        - bg: True
        - order: last`,
  "a require is no guard": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: salt-call --local service.restart salt-minion  # warning: "act" restarts the minion on every run
        - bg: True
        - order: last
        - require:
          - file: conf`,
  ),
};
