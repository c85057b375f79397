/** A project that prints as it goes. Real Ansible is held to the same messages. */
export const ORDER_SAMPLE = {
  files: {
    "site.yml": "- import_playbook: inner.yml\n  vars: {tone: outer}",
    "inner.yml": "- import_playbook: plays/main.yml\n  vars: {tone: inner, pitch: inner, depth: inner}",
    "ansible.cfg": "[defaults]\nroles_path = library",
    "plays/group_vars/all.yml": "zone: group",
    "plays/more.yml": "size: file\ndepth: file",
    "plays/main.yml": `
      - hosts: localhost
        gather_facts: false
        vars: {size: play, colour: play, tone: play, pitch: play}
        vars_files: [more.yml]
        handlers:
          - {name: second, debug: msg=second}
          - {name: third, listen: topic, debug: msg=third}
          - {name: never, debug: msg=never}
          - {name: shared, debug: msg="shared by the play"}
          - {name: shared, debug: msg="shared again"}
        post_tasks:
          - block: [debug: {}]
            module_defaults: {ansible.builtin.debug: {msg: defaulted}}
          - debug: msg="post {{ fact }}"
          - debug: msg="imported {{ tone }} {{ pitch }} {{ depth }}"
        tasks:
          - block:
              - ansible.builtin.debug: {msg: "block {{ colour }} {{ shape }}"}
                changed_when: true
                notify: [topic, second, shared]
            always:
              - action: debug msg=always
            vars: {colour: block}
          - include_tasks: "{{ 'loop' }}.yml"
            loop: [1, 2]
            loop_control: {loop_var: round}
          - import_role: {name: tools, tasks_from: extra}
        roles:
          - base
          - {role: app, colour: parameter}
        pre_tasks:
          - debug: msg="pre {{ size }} {{ zone }}"
            changed_when: true
            notify: second`,
    "plays/loop.yml": `
      - debug: msg="round {{ round }}"
        when: round == 2
      - set_fact: fact="set in {{ round }}"`,
    "library/base/defaults/main.yml": "shape: default\nzone: default\ncolour: default",
    "library/base/tasks/main.yml": "- debug: msg='base {{ colour }}'\n  changed_when: true\n  notify: first",
    "library/tools/tasks/extra.yml": "- debug: msg={{ item }}\n  with_items: [[a, b], c]",
    "library/base/handlers/main.yml": "- {name: first, debug: msg=first}\n- {name: shared, debug: msg=hidden}",
    "library/app/meta/main.yml": "dependencies: [base]",
    "library/app/vars/main.yml": "size: role",
    "library/app/tasks/main.yml": "- debug: msg='app {{ colour }} {{ size }}'",
  },
  messages: [
    "pre role group",
    "second",
    "base play",
    "app parameter role",
    "block block default",
    "always",
    "round 2",
    "a",
    "b",
    "c",
    "first",
    "second",
    "third",
    "shared by the play",
    "defaulted",
    "post set in 2",
    "imported outer inner file",
  ],
};
