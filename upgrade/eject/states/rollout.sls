# An orchestration: canaries, then waves. A wave starts only once all before it run the target version.
{% import_yaml "salt_upgrade/settings.yaml" as written %}
{% set changed = dict(pillar.get("salt_upgrade", {}), **({"version": pillar.version} if "version" in pillar else {})) %}
{% set settings = dict(written, **changed) %}

{% if "minions" in pillar %}
{%   set hosts = {"up": pillar.minions, "down": []} %}
{% elif settings.target %}
{%   set hosts = salt["saltutil.runner"]("manage.status", kwarg={"tgt": settings.target, "tgt_type": settings.target_type}) %}
{% else %}
{%   set hosts = {"up": [], "down": []} %}
{% endif %}

{% set goal = (settings.version | string).split("rc")[0].split("-")[0].split(".") | map("int") | list %}
{% if hosts.up is string or not hosts.up %}
{%   set problem = "No minion to upgrade: pass a list as the pillar minions, or set a target in settings.yaml that some answer to." %}
{% elif grains.saltversioninfo[:goal | length] | map("int") | list < goal %}
{%   set problem = "The master runs " ~ grains.saltversion ~ ": upgrade it first." %}
{% else %}
{%   set problem = "" %}
{% endif %}

{% set batch = settings.batch | string %}
{% set size = (hosts.up | length * batch[:-1] | float // 100 if batch.endswith("%") else batch) | int or 1 %}
{% set waves = [] if problem else [hosts.up[:settings.canary]] + hosts.up[settings.canary:] | batch(size) | list %}
{# A host may wait, install and go back for a deadline each. #}
{% set polls = (3 * settings.deadline + 180) // 10 %}

{% for wave in waves if wave %}
{%   set number = loop.index %}
{%   for step, sls in [("start", "salt_upgrade"), ("confirm", "salt_upgrade.confirm"), ("verify", "salt_upgrade.verify")] %}

wave_{{ number }}_{{ step }}:
  salt.state:
    - tgt: {{ wave | json }}
    - tgt_type: list
    - sls: {{ sls | json }}
    - saltenv: {{ saltenv | json }}
    - pillar: {{ {"salt_upgrade": changed} | json }}
    - expect_minions: true
{%     if step == "confirm" %}
    - retry: {attempts: {{ polls }}, interval: 10}
{%     elif step == "verify" %}
    - retry: {attempts: 3, interval: 10}
{%     endif %}
{#     Hosts that have started are followed to the end, even if another of their wave was blocked. #}
{%     if step == "verify" %}
    - failhard: true
{%     endif %}
{%   endfor %}
{% endfor %}

{% if problem or hosts.down %}

not_upgraded:
  test.configurable_test_state:
    - result: false
    - changes: false
    - comment: {{ (problem or "These did not answer, and were not touched: " ~ hosts.down | join(", ")) | yaml_dquote }}
{% endif %}
