# shellcheck shell=sh disable=SC2153
# All that the host script knows of Puppet and OpenVox, besides their locks and the names in the order.

PATH=/opt/puppetlabs/bin:$PATH
export HOME="${HOME:-/root}"
KEPT="config hostprivkey hostcert"
HAS_DAEMON="The agent runs as a daemon."

# The order names the packages that can hold the agent. The first that is installed does.
for AGENT_PACKAGE in $AGENT_PACKAGES ''; do [ -z "$AGENT_PACKAGE" ] || ! find_manager || break; done
AGENT_PACKAGE=${AGENT_PACKAGE:-puppet-agent}
AGENT_PACKAGES="$AGENT_PACKAGE ruby-openvox"
# Many agents run from cron or a timer, and must not be given a daemon.
AGENT_SERVICES=$(for service in $AGENT_SERVICES; do [ -z "$(svc pid "$service" 2>/dev/null)" ] || echo "$service"; done | xargs)

# Under a bad release any Puppet command can hang.
puppet_call() { timeout -k 5 90 puppet "$@" --color=false 7<&- 9<&-; }

puppet_settings() {
  # shellcheck disable=SC2086
  puppet_call config print --section agent agent_catalog_run_lockfile agent_disabled_lockfile certname $KEPT 2>/dev/null
}

# During a run Puppet is asked once, while it still works.
puppet_setting() {
  if is_ours && [ ! -s "$WORK/settings" ]; then puppet_settings >"$WORK/settings.new" && mv "$WORK/settings.new" "$WORK/settings"; fi
  if is_ours; then cat "$WORK/settings"; else puppet_settings; fi | sed -n "s/^$1 = //p" | grep .
}

agent_program() { command -v puppet; }
agent_version() { timeout -k 5 40 puppet --version 2>/dev/null 9<&- | grep -E '^[0-9]+(\.[0-9]+)+$'; }
agent_pidfile() { if [ -d /opt/puppetlabs ]; then echo /var/run/puppetlabs/agent.pid; else echo /run/puppet/agent.pid; fi; }
agent_daemonize() { timeout 90 setsid puppet agent; }
agent_stopped() { :; }

# Once the install has begun, what the host was like before it decides. A rescue starts only what is enabled.
agent_needs_daemon() {
  if grep -Eqs '\] phase (installing|restarting|rebooting)' "$LOG"; then
    grep -qF "$HAS_DAEMON" "$LOG"
  else
    case " $AGENT_SERVICES " in *" $AGENT_SERVICE "*) return 0 ;; esac
    has belay_rescue && systemctl is-enabled --quiet "$AGENT_SERVICE" 2>/dev/null
  fi
}

agent_facts() {
  for name in puppetserver openvox-server; do [ -z "$(pkg version "$name")" ] || say server "$name"; done
}

agent_warnings() {
  if ! lock=$(disabled_lock); then
    say problem "\"puppet config print\" fails there, so Belay can't find the agent's locks."
  elif [ -e "$lock" ] && ! grep -qF "$HOLD_MARK" "$lock"; then
    say note "Its agent is disabled, and stays so."
  fi
  agent_needs_daemon || say note "Its agent runs no daemon, and none is started."
}

# A catalog that changes nothing, with all of Puppet's own state kept aside.
puppet_applies() {
  puppet_call apply --noop --no-report --node_terminus plain --vardir "$WORK/trial" --statedir "$WORK/trial/state" \
    --lastrunfile "$WORK/trial/summary" --execute 'file { "/": ensure => directory }'
}

# The first thing that a run asks of its server, with the agent's own certificate.
puppet_finds_node() {
  puppet_call node find "$(puppet_setting certname)" --terminus rest --render-as json 2>/dev/null | grep -q '"environment"'
}

# The next daemon has to do only what this one can.
agent_note_health() {
  if agent_needs_daemon; then log "$HAS_DAEMON"; fi
  if puppet_finds_node; then put served yes; else log "It does not reach a server now, so it need not afterwards."; fi
}

agent_read_settings() {
  if said=$(puppet_call config print --section agent config 2>&1) && [ -n "$said" ]; then
    say keep "$(echo "$said" | tail -n 1)"
    for each in hostprivkey hostcert; do say keep "$(puppet_setting "$each")"; done
  else
    say fault "$(echo "$said" | head -n 1 | cut -c 1-300)"
  fi
}

# Belay reaches the host by ssh, whatever becomes of its agent.
agent_start_obstacles() { :; }
agent_expect_daemon() { :; }
agent_complaint() { journalctl -q -n 1 -o cat --since "@$(get began)" "_SYSTEMD_UNIT=$AGENT_SERVICE.service" 2>/dev/null | cut -c 1-300; }

agent_save() {
  mkdir -m 700 "$WORK/config" || return
  for each in $KEPT; do
    [ ! -e "$(puppet_setting "$each")" ] || cp -a "$(puppet_setting "$each")" "$WORK/config/$each" || return
  done
  # The new release has to do only what the old one could.
  if puppet_applies >/dev/null 2>&1; then put applied yes; fi
  agent_note_health
}

agent_restore() {
  for each in $KEPT; do
    file=$(puppet_setting "$each")
    [ -e "$WORK/config/$each" ] || continue
    cmp -s "$WORK/config/$each" "$file" && continue
    log "Putting back $file."
    mkdir -p "${file%/*}" && cp -a "$WORK/config/$each" "$file" && needs_restart
  done
  if [ -n "$(get applied)" ] && ! trial=$(puppet_applies 2>&1); then
    echo "Puppet can't apply a catalog after the install. $(echo "$trial" | grep -v '^Notice' | head -n 1 | cut -c 1-200)"
    return 1
  fi
  puppet_settings | cmp -s - "$WORK/settings" && return
  echo "After the install, Puppet no longer finds its settings, certificate and locks where they were."
  return 1
}

# Between its runs the agent holds no connection.
agent_is_connected() { true; }

agent_reaches_server() {
  if [ -n "$(get began)" ] && [ -z "$(get served)" ]; then return 0; fi
  puppet_finds_node
}

agent_release() {
  # A package may start the daemon by itself.
  if [ -n "$(get began)" ] && ! agent_needs_daemon && [ -n "$(svc pid "$AGENT_SERVICE")" ]; then svc stop "$AGENT_SERVICE"; fi
  release_runs
}
