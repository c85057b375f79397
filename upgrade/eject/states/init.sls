# Runs preflight, then hands the upgrade to a guarded worker outside the minion. The worker waits for this run to end.
{%- from tpldir ~ "/host.jinja" import ask, is_windows, runs_target, send, settings, version with context %}
{%- set problems = [] %}

{%- if version is not string or not version | regex_match("^(\\d{4}(?:\\.\\d+)*(?:rc\\d+|-\\d+)?)$") %}
{%-   do problems.append("Set the version as text, such as '3008.4', in settings.yaml or in the pillar salt_upgrade:version.") %}
{%- elif not runs_target and grains.kernel != "Linux" and not is_windows %}
{%-   do problems.append("These states can't upgrade " ~ grains.os ~ ": upgrade it the way it was installed.") %}
{%- elif not runs_target %}
{%-   set before, facts = {}, {} %}
{%-   do ask("status", before) %}
{%-   set phase = before.get("phase", [""])[0] %}
{%-   if phase in ["upgraded", "rolled-back", "failed", "stranded", "refused"] %}
{%-     do problems.append("Attempt " ~ settings.attempt ~ " has ended as " ~ phase ~ ". " ~ before.reason[0] ~ " To try again, raise salt_upgrade:attempt.") %}
{%-   elif not phase %}
{%-     do ask("inspect", facts) %}
{%-     do problems.extend(facts.get("problem", []) if "inspected" in facts else ["Preflight could not run."] + facts.error) %}
{%-     for name in facts.get("installed", []) if name in ["salt-master", "salt-syndic"] %}
{%-       do problems.append("It also holds " ~ name ~ ", which would be upgraded with it.") %}
{%-     endfor %}
{%-     set goal = version.split("rc")[0].split("-")[0].split(".") | map("int") | list %}
{%-     if not settings.allow_downgrade and grains.saltversioninfo[:goal | length] | map("int") | list > goal %}
{%-       do problems.append("It runs " ~ grains.saltversion ~ ", which is newer: set salt_upgrade:allow_downgrade to go back.") %}
{%-     endif %}
{%-   endif %}
{%- endif %}

{%- if problems %}
salt_upgrade_blocked:
  test.configurable_test_state:
    - result: false
    - changes: false
    - comment: {{ problems | join(" ") | replace("pass --move-pin", "set salt_upgrade:move_pin") | replace("pass --no-rollback", "set salt_upgrade:rollback to false") | yaml_dquote }}
{%- elif runs_target %}
salt_upgrade_current:
  test.nop
{%- else %}
salt_upgrade_start:
  cmd.run:
    {{ send("start") }}
    - order: last
{%- endif %}
