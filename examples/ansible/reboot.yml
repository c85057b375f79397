- hosts: web
  become: true
  tasks:
    - name: Reboot into the new kernel
      ansible.builtin.command: shutdown -r now

    - name: Start nginx
      ansible.builtin.service:
        name: nginx
        state: started
