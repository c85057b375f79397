base:
  '*':
    - minion
  'web*':
    - web
