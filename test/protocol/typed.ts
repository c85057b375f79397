import { FORMULA } from "./formula.ts";

/** A tree in which much of what is typed below is the start of something longer. */
export const TYPING_TREE = {
  ...FORMULA,
  "salt/web/extras.sls": `
    nginx-extras: pkg.installed
    cron-daily: pkg.installed
    /etc/salt/minion-config: file.managed`,
  "salt/web/files/site.conf.old": "",
  "salt/mailer.sls": "",
};

/** Files as people type them. Each line ends in a whole value, or in a sign after which Enter is usual. */
export const TYPED = [
  {
    name: "salt/typed.sls",
    languageId: "sls",
    text: `
      include:
        - web
        - mail
      minion-config:
        file.recurse:
          - name: /etc/salt/minion
          - source: salt://web/files/
          - user: root
          - clean: true
          - require:
            - pkg: cron
            - pkg: nginx
      cron:
        pkg.installed
      minion:
        service.running:
          - name: salt-minion`,
  },
  {
    name: "salt/more.sls",
    languageId: "sls",
    text: `
      {% set port = 80 %}
      {% set ports = {
        'a': port
        , 'b': 'c'
      } %}
      tools:
        pkg:
          - installed
          - pkgs:
            - cron
            - salt
          - require:
            - nginx
            - sls: web
            - file: /etc/salt/minion
        file.managed:
          - source: salt://web/files/site.conf
          - contents_pillar: web:t
          - template: jinja
          - order: last
          - contents: |
              salt
        test.nop
      salt-restart:
        salt.state:
          - sls: mail`,
  },
  {
    name: "salt/web/typed.jinja",
    languageId: "salt-jinja",
    text: `
      {% set names = 'a'
        if grains.os |
        lower
        else pillar.web %}
      source salt://web/files`,
  },
  {
    name: "salt/web/defaults.yaml",
    languageId: "yaml",
    text: `
      folder: salt://web/files/
      new: salt://web/files/site`,
  },
  {
    name: "ansible/typed.yml",
    languageId: "yaml",
    text: `
      - name: Reboot webservers
        hosts: web
        tasks:
          - name: Reboot
            reboot:
              reboot_timeout: 600
            tags:
              - reboot
              - b`,
  },
  {
    name: "manifests/typed.pp",
    languageId: "plaintext",
    text: `
      include belay_agent
      include belay
      service { 'puppet':
        ensure => running
      }`,
  },
  {
    name: "belay.yaml",
    languageId: "yaml",
    text: `
      roots:
        - salt
      saltVersion: "3006"
      connections:
        prod:
          via: ssh
          user: root`,
  },
  {
    name: "feature-gates.yaml",
    languageId: "yaml",
    text: `
      name: Reboot
      items:
        - b
        - firewall`,
  },
];
