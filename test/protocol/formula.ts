/** A small tree with a map, a macro, templates and pillar, for the features that look across files. */
export const FORMULA = {
  "salt/top.sls": "base:\n  '*':\n    - web\n",
  "salt/web/init.sls": `
    nginx:
      pkg.installed: []
      service.running:
        - require:
          - pkg: nginx
    {% for site in ['shop', 'blog'] %}
    site-{{ site }}:
      file.managed:
        - name: /etc/nginx/{{ site }}.conf
        - source: salt://web/files/site.conf
    {% endfor %}`,
  "salt/web/tls.sls": "certificate:\n  file.managed:\n    - name: /etc/ssl/web.pem\n",
  "salt/web/files/site.conf": "listen {{ pillar['web']['port'] }};\n",
  "salt/web/map.jinja": `
    {% set map = salt['grains.filter_by']({
      'Debian': {'service': 'salt-minion', 'paths': {'conf': '/etc/salt'}},
      'FreeBSD': {'service': 'salt_minion', 'paths': {'conf': '/usr/local/etc/salt'}},
    }, default='Debian') %}
    {% macro owned(user, mode='0644') %}
        - user: {{ user }}
        - mode: '{{ mode }}'
    {% endmacro %}`,
  "pillar/top.sls": "base:\n  '*':\n    - web\n",
  "pillar/web.sls": "web:\n  port: 80\n  tls:\n    key: secret\n",
};

export const IMPORT_MAP = '{% from "web/map.jinja" import map, owned %}\n';
