gates: [gates.yaml]
connections:
  nodes:
    via: ansible
    inventory: hosts.ini
    # The program that is running, not the one on disk: a node that was not restarted still has the fault.
    versionCommand: /proc/$(systemctl show -p MainPID atomic-openshift-node | cut -d = -f 2)/exe version
