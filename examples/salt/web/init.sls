nginx:
  pkg.installed: []
  service.running:
    - require:
      - pkg: nginx

test-nginx-config:
  cmd.run:
    - name: nginx -t
    - onchange:
      - pkg: nginx
