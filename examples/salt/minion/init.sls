{% from "minion/map.jinja" import minion %}

minion-config:
  file.managed:
    - name: {{ minion.config }}/reconnect.conf
    - source: salt://minion/files/reconnect.conf

minion-service:
  service.running:
    - name: {{ minion.service }}
    - enable: True
    - watch:
      - file: minion-config

chrony:
  pkg.installed
