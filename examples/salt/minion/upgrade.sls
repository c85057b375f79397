upgrade-minion:
  pkg.latest:
    - name: salt-minion
    - order: last
