# shellcheck shell=sh
# All that the host script knows of Salt, besides the names in the order.

# What must be byte for byte as before, and what must at least still be there.
IDENTITY="minion_id pki/minion/minion.pem pki/minion/minion.pub"
SETTINGS="minion minion.d grains pki/minion"

# Under a bad release any Salt command can hang.
salt_call() { timeout -k 5 40 salt-call --log-file-level quiet -l quiet "$@" 9<&-; }

salt_python() {
  if [ -x "$AGENT_HOME/bin/python3" ]; then echo "$AGENT_HOME/bin/python3"; else sed -n '1s/^#! *//p' "$(command -v salt-call)"; fi
}

salt_setting() {
  if grep -Eqs "^($1|root_dir|include):" "$AGENT_CONFIG/minion" "$AGENT_CONFIG"/minion.d/*.conf; then
    salt_call --local --out newline_values_only config.get "$1" 2>/dev/null
  else
    echo "$2"
  fi
}

# What the minion's unit sets of the variables that fit a pattern, as NAME=VALUE lines. The worker doesn't inherit it.
salt_environment() {
  [ -d /run/systemd/system ] || return 0
  {
    systemd_show "$AGENT_SERVICE" Environment | xargs -n 1
    systemd_show "$AGENT_SERVICE" EnvironmentFiles | sed 's/ (ignore_errors=.*//' | xargs -r -d '\n' cat
  } 2>/dev/null | sed -nE "s/^($1)=[\"']?([^\"']*).*/\1=\2/p"
}

export_all() { eval "$(printf '%s\n' "$1" | sed -n "s/=/='/; /./s/.*/export &'/p")"; }

# Asked of Salt once, while it still works.
salt_cache() { get cache || { put cache "$(salt_setting cachedir /var/cache/salt/minion)" && get cache; }; }

agent_facts() {
  if [ -x "$AGENT_HOME/bin/python3" ]; then say trait onedir; else say trait classic; fi
  pip_facts
  states_facts
  # A lone `master: NAME` needs no Salt to read it.
  if grep -Eqs '^(include:|master: *($|[[#]))' "$AGENT_CONFIG/minion" "$AGENT_CONFIG"/minion.d/*.conf; then
    for master in $(salt_setting master); do say master "$master"; done
  fi
}

# The Salt bundle of Uyuni and SUSE Multi-Linux Manager can stand beside salt-minion, which then may not be who answers.
agent_stranger() {
  bundle=$(for manager in $PACKAGE_MANAGERS; do "${manager}_version" venv-salt-minion 2>/dev/null; done | grep .) || return
  grep -qs '/venv-salt-minion\.service$' /proc/self/cgroup || ! find_manager || svc is_down "$AGENT_SERVICE" || return
  echo "Its minion is the package venv-salt-minion $bundle, which Belay does not upgrade or restart: use the Uyuni or SUSE server that supplies it."
}

agent_obstacles() { pip_obstacles; }

agent_pidfile() { echo "/var/run/$1.pid"; }
agent_daemonize() { timeout 90 setsid "$1" -d; }

# After a kill this file makes the next daemon exit at once.
agent_stopped() { rm -f "/var/run/process_responsibility_$1.pid"; }

# Succeeds while a state run is going. Its file holds the function's name; only Salt can tell if it is alive.
agent_busy() {
  LC_ALL=C grep -aqs 'fun.state[.]' "$(salt_cache)"/proc/* &&
    salt_call --local --out json saltutil.is_running 'state.*' | grep -q '"fun"'
}

# 4506 is the return port, which a minion that is locked out also holds.
note_ports() { remote_ports "$AGENT_SERVICE" | sed /119A/d >"$WORK/ports"; }

agent_save() {
  mkdir -m 700 "$WORK/config" && pip_save && note_ports || return
  for each in $IDENTITY $SETTINGS; do
    [ ! -e "$AGENT_CONFIG/$each" ] || (cd "$AGENT_CONFIG" && cp -a --parents "$each" "$WORK/config") || return
  done
}

# Puts back what the packages lost, and calls `needs_restart` if a daemon must start again to see it.
agent_restore() {
  (cd "$WORK/config" && find . -type f) | while read -r file; do
    [ -e "$AGENT_CONFIG/$file" ] || salt_put_back "$file"
  done
  for file in $IDENTITY; do
    [ ! -e "$WORK/config/$file" ] || cmp -s "$WORK/config/$file" "$AGENT_CONFIG/$file" || salt_put_back "$file"
  done
  # With cached grains a new daemon would report its old version and pid.
  [ ! -e "$(salt_cache)/grains.cache.p" ] || needs_restart
  rm -f "$(salt_cache)/grains.cache.p"
  pip_restore
}

salt_put_back() {
  log "Putting back $AGENT_CONFIG/$1."
  (cd "$WORK/config" && cp -a --parents "$1" "$AGENT_CONFIG")
  needs_restart
}

# The daemon itself is connected as it was before. salt-call can work where the daemon doesn't.
agent_is_connected() {
  [ ! -s "$WORK/ports" ] || remote_ports "$AGENT_SERVICE" | grep -qFxf "$WORK/ports"
}

agent_reaches_server() { salt_call --out newline_values_only test.ping | grep -q True; }
