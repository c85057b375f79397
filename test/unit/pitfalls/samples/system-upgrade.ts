import { CONF, forEachSpelling, type Samples, sls } from "../support/sample.ts";

export const samples: Samples = {
  "pkg.uptodate": 'patch: pkg.uptodate  # info: "patch" upgrades every package, and so the minion too',
  "module.run": sls(
    CONF,
    `
    act:
      module.run:  # info: "act" upgrades every package, and so the minion too
        - pkg.upgrade: []
        - onchanges:
          - file: conf`,
  ),
  ...forEachSpelling(
    [
      "apt-get -y dist-upgrade",
      "apt full-upgrade -y",
      "dnf -y upgrade",
      "zypper -n dup",
      "yum -y update --exclude=kernel*",
    ],
    (spelling) =>
      sls(
        CONF,
        `
        act:
          cmd.run:
            - name: |-
                ${spelling}  # info: "act" upgrades every package, and so the minion too
            - onchanges:
              - file: conf`,
      ),
  ),
  "another package is held": `
    nginx:
      pkg.held: []

    patch: pkg.uptodate  # info: "patch" upgrades every package, and so the minion too`,
  "preferences that pin another package": String.raw`
    /etc/apt/preferences.d/nginx:
      file.managed:
        - contents: "# Managed by salt\nPackage: nginx\nPin: version 1.*\nPin-Priority: 1001"

    patch: pkg.uptodate  # info: "patch" upgrades every package, and so the minion too`,
  "a yum.conf that excludes other packages": {
    "init.sls": `
      /etc/yum.conf:
        file.managed:
          - source: salt://salt/yum.conf

      patch: pkg.uptodate  # info: "patch" upgrades every package, and so the minion too`,
    "salt/yum.conf": `
      [main]
      exclude=kernel*`,
  },
};
