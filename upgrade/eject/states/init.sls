# The first step of a rollout: runs preflight, then hands the upgrade to a guarded worker outside the minion.
{% import_yaml "salt_upgrade/settings.yaml" as written %}
{% from "salt_upgrade/upgrade.jinja" import guarded_upgrade with context %}
{% set version = pillar.get("salt_upgrade", {}).get("version", written.version) %}

{% if version is string %}
salt_upgrade_start:
  cmd.run:
    {{ guarded_upgrade(version, rollout=True) | indent(4) }}
{% else %}
salt_upgrade_blocked:
  test.configurable_test_state:
    - result: false
    - changes: false
    - comment: Set the version as text, such as '3008.4', in settings.yaml or in the pillar salt_upgrade:version.
{% endif %}
