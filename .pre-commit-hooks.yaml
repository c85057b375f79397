- id: belay
  name: belay check
  description: Finds where a Salt, Puppet or Ansible run cuts off its own agent, and states that Salt would reject.
  entry: belay check
  language: node
  files: \.(sls|pp|ya?ml|sh)$
  # One process reads the tree once.
  require_serial: true
