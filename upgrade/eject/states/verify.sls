# Fails, and says why, unless the minion runs the target version for good.
{% from "salt_upgrade/host.jinja" import ask, runs_target with context %}
{% set status = {} %}
{% do ask("status", status) %}
{% set phase = status.get("phase", ["unknown"])[0] %}
{% set story = " Its upgrade: " ~ phase ~ ". " ~ status.get("reason", status.error)[0] if phase else "" %}

salt_upgrade_verify:
  test.configurable_test_state:
    - result: {{ runs_target and phase in ["", "upgraded", "rolled-back", "failed", "refused"] }}
    - changes: false
    - comment: {{ ("It runs " ~ grains.saltversion ~ "." ~ story) | yaml_dquote }}
