import { CONF, forEachSpelling, type Samples, sls } from "../support/sample.ts";

const byFamily = (mark: string) => `
  {% set url = {'RedHat': 'https://repo.saltproject.io/py3'}.get(grains.os_family, 'https://example.org') %}
  repo:
    pkgrepo.managed:
      - baseurl: {{ url }}${mark}`;

export const samples: Samples = {
  "a file for each kind of host, with one map": {
    "repo/suse/install.sls": byFamily(""),
    "repo/redhat/install.sls": byFamily("  # error: On Red Hat"),
  },
  "an apt repository": `
    repo:
      pkgrepo.managed:
        - name: deb https://repo.saltproject.io/py3/debian/11/amd64/latest bullseye main  # error: "repo" needs repo.saltproject.io, which closed in 2024`,
  "a yum repository": `
    repo:
      pkgrepo.managed:
        - baseurl: http://repo.saltstack.com/yum/redhat/7/x86_64/latest  # error: "repo" needs repo.saltstack.com, which closed in 2024`,
  "a download": `
    /tmp/file:
      file.managed:
        - source: https://winbootstrap.saltproject.io  # error: "/tmp/file" needs winbootstrap.saltproject.io
        - source_hash: salt://hash`,
  "a delivered repository file": {
    "init.sls": `
      /etc/yum.repos.d/salt.repo:  # error: "/etc/yum.repos.d/salt.repo" needs repo.saltproject.io
        file.managed:
          - source: salt://salt.repo`,
    "salt.repo": `
      [salt]
      baseurl=https://repo.saltproject.io/py3/redhat/8/x86_64/latest`,
  },
  "saltutil.update": sls(
    CONF,
    `
    act:
      module.run:  # error: "act" calls saltutil.update, which needs esky builds that Salt no
        - saltutil.update: []
        - onchanges:
          - file: conf`,
  ),
  ...forEachSpelling(
    [
      "wget -O /tmp/key https://repo.saltproject.io/SALTSTACK-GPG-KEY.pub",
      "rpm --import https://repo.saltproject.io/SALTSTACK-GPG-KEY.pub",
      "add-apt-repository 'deb https://repo.saltproject.io/py3/ubuntu/20.04/amd64/latest focal main'",
      "Invoke-WebRequest -Uri https://repo.saltproject.io/windows/x.zip -OutFile x.zip",
    ],
    (spelling) =>
      sls(
        CONF,
        `
        act:
          cmd.run:
            - name: |-
                ${spelling}  # error: "act" needs repo.saltproject.io, which closed in 2024
            - onchanges:
              - file: conf`,
      ),
  ),
  "yum -y install https://repo.saltstack.com/py3/redhat/salt-py3-repo-latest.el7.noarch.rpm": sls(
    CONF,
    `
    act:
      cmd.run:
        - name: |-
            yum -y install https://repo.saltstack.com/py3/redhat/salt-py3-repo-latest.el7.noarch.rpm  # error: "act" needs repo.saltstack.com, which closed in 2024
        - onchanges:
          - file: conf`,
  ),
};
