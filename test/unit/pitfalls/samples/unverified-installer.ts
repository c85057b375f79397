import type { Samples } from "../support/sample.ts";

export const samples: Samples = {
  exe: `
    /tmp/file:
      file.managed:
        - source: https://mirror.example.com/Salt-Minion-3008.4-Py3-AMD64-Setup.exe
        - skip_verify: True  # warning: "/tmp/file" takes Salt's installer unchecked`,
  bootstrap: `
    /tmp/file:
      file.managed:
        - source: https://mirror.example.com/bootstrap-salt.sh
        - skip_verify: true  # warning: "/tmp/file" takes Salt's installer unchecked`,
  deb: `
    /tmp/file:
      file.managed:
        - source: http://mirror.example.com/salt-minion_3008.4_amd64.deb
        - skip_verify: True  # warning: "/tmp/file" takes Salt's installer unchecked`,
};
