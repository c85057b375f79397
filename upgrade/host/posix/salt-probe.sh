# shellcheck shell=sh
# What probe.sh and rescue.sh ask of Salt.

agent_program() { command -v salt-minion; }
agent_version() { timeout -k 5 40 salt-call --version 2>/dev/null 9<&- | awk '$1 == "salt-call" { print $2 }'; }
agent_needs_daemon() { true; }

# The guard would start a minion that is meant to be off.
is_switched_off() {
  [ -d /run/systemd/system ] && svc is_down "$AGENT_SERVICE" && [ "$(systemctl is-enabled "$AGENT_SERVICE")" = disabled ]
}

agent_warnings() {
  if is_switched_off; then
    say problem "$AGENT_SERVICE is stopped and disabled there, and the $ACTION would start it: start it first."
  elif svc is_down "$AGENT_SERVICE"; then
    say note "$AGENT_SERVICE is not running, and the $ACTION starts it."
  elif [ "$ACTION" = upgrade ] && ! agent_reaches_server >/dev/null 2>&1; then
    say note "It doesn't reach its master now. Unless the new version does, it is rolled back."
  fi
}
