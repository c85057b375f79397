# Disarms the guard, once a new daemon has taken this job and stayed up. It fails for as long as the upgrade is under way.
{% from "salt_upgrade/host.jinja" import ask, command, runs_target, script with context %}
{% set status = {} %}
{% do ask("status", status) %}
{% set phase = status.get("phase", ["unknown"])[0] %}
{# salt-call runs the new files whatever has become of the daemon. #}
{% set is_proof = phase == "proving" and runs_target and "salt-call" not in opts.get("__cli", "") %}

{% if is_proof and salt["test.sleep"](5) and grains.pid in salt["ps.get_pid_list"]() %}
salt_upgrade_confirm:
  cmd.run:
    - name: {{ command | yaml_dquote }}
    - stdin: {{ (script("confirm") ~ "\n") | yaml_dquote }}
    - stdin_raw_newlines: true
{% elif phase in ["", "upgraded", "rolled-back", "failed", "stranded", "refused"] %}
salt_upgrade_over:
  test.nop
{% else %}
salt_upgrade_under_way:
  test.configurable_test_state:
    - result: false
    - changes: false
    - comment: {{ ("The upgrade is in the phase " ~ phase ~ ".") | yaml_dquote }}
{% endif %}
