# One hop of a node's route. Belay runs it once for each hop, and sets belay_version and belay_mode:
#   belay upgrade nodes --connection nodes --playbook upgrade.yml --to 3.3.1.28
- name: Upgrade nodes
  hosts: nodes
  serial: 1
  become: true
  vars:
    master: "{{ groups.masters | first }}"
    # apt writes NAME=VERSION, and yum NAME-VERSION.
    separator: "{{ '=' if ansible_facts.pkg_mgr == 'apt' else '-' }}"
  tasks:
    # On an in-place hop the running build is one that deletes data when it is drained, so its pods stay.
    - name: Move the pods away
      ansible.builtin.command: oadm manage-node {{ inventory_hostname }} {{ item }}
      loop: [--schedulable=false, --evacuate --force]
      delegate_to: "{{ master }}"
      changed_when: true
      when: belay_mode == "normal"

    - name: Install the build
      ansible.builtin.package:
        name: atomic-openshift-node{{ separator }}{{ belay_version }}-*
        state: present
        update_cache: true

    - name: Restart the node
      ansible.builtin.systemd:
        name: atomic-openshift-node
        state: restarted
        daemon_reload: true

    - name: Wait until the node is ready
      ansible.builtin.command: oc get node {{ inventory_hostname }} --no-headers
      delegate_to: "{{ master }}"
      register: node
      until: node.stdout is search("\\sReady")
      retries: 60
      delay: 5
      changed_when: false

    - name: Take pods again
      ansible.builtin.command: oadm manage-node {{ inventory_hostname }} --schedulable=true
      delegate_to: "{{ master }}"
      changed_when: true
      when: belay_mode == "normal"
