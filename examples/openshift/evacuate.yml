# Blue-green: moves every pod from the old, blue nodes to the new, green ones. An evacuation is a drain, so a blue
# node on a gated build is first patched in place, although it is about to be retired:
#   belay upgrade blue --connection nodes --playbook upgrade.yml --to 3.2.1.31
#   ansible-playbook -i hosts.ini evacuate.yml
- name: Check every blue node before any is drained
  hosts: blue
  become: true
  any_errors_fatal: true
  gather_facts: false
  vars:
    settings: "{{ lookup('ansible.builtin.file', 'belay.yaml') | from_yaml }}"
    gates: "{{ (lookup('ansible.builtin.file', 'gates.yaml') | from_yaml).gates }}"
    build: "{{ running.stdout | regex_search('[0-9]+([.][0-9]+)+') }}"
  tasks:
    - name: Read the running build
      ansible.builtin.shell: "{{ settings.connections.nodes.versionCommand }}"
      register: running
      changed_when: false

    - name: Refuse a build that deletes data when it is drained
      ansible.builtin.assert:
        that: build is version(item, ">=")
        fail_msg: "{{ inventory_hostname }} runs {{ build }}: upgrade it in place to {{ item }} first."
      loop: "{{ gates | selectattr('action', '==', 'in-place') | map(attribute='fixedIn') | flatten }}"
      # A build answers to the fix of its own minor version, and one before 3.2 has none.
      when: item.split(".")[:2] == build.split(".")[:2] or build is version("3.2.0", "<")

- name: Open the green nodes, and close the blue
  hosts: masters[0]
  become: true
  gather_facts: false
  tasks:
    - name: Let pods go only to green nodes
      ansible.builtin.command: oadm manage-node {{ item }} --schedulable={{ (item in groups.green) | lower }}
      loop: "{{ groups.green + groups.blue }}"
      changed_when: true

- name: Evacuate the blue nodes
  hosts: blue
  serial: 1
  become: true
  gather_facts: false
  tasks:
    - name: Move the pods away
      ansible.builtin.command: oadm manage-node {{ inventory_hostname }} --evacuate --force
      delegate_to: "{{ groups.masters | first }}"
      changed_when: true
