# shellcheck shell=sh
# All that the host script knows of Salt, besides the names in the order.

# What must be byte for byte as before, and what must at least still be there.
IDENTITY="minion_id pki/minion/minion.pem pki/minion/minion.pub"
SETTINGS="minion minion.d grains pki/minion"

# Under a bad release any Salt command can hang.
salt_call() { timeout -k 5 40 salt-call --log-file-level quiet -l quiet "$@" 9<&-; }

salt_setting() {
  if grep -Eqs "^($1|root_dir|include):" "$AGENT_CONFIG/minion" "$AGENT_CONFIG"/minion.d/*.conf; then
    salt_call --local --out newline_values_only config.get "$1" 2>/dev/null
  else
    echo "$2"
  fi
}

# Asked of Salt once, while it still works.
salt_cache() { get cache || { put cache "$(salt_setting cachedir /var/cache/salt/minion)" && get cache; }; }

salt_extras_folder() {
  echo "$AGENT_HOME/extras-$(timeout 30 "$AGENT_HOME/bin/python3" -c 'import sys; print("%d.%d" % sys.version_info[:2])')"
}

# The packages that salt-pip installed, as requirements.
salt_extras() {
  [ -x "$AGENT_HOME/bin/python3" ] || return 0
  for info in "$(salt_extras_folder)"/*.dist-info; do
    [ -d "$info" ] && basename "$info" .dist-info | sed 's/-\([^-]*\)$/==\1/'
  done
  return 0
}

agent_facts() {
  if [ -x "$AGENT_HOME/bin/python3" ]; then say trait onedir; else say trait classic; fi
  for extra in $(salt_extras); do say extra "$extra"; done
  # A lone `master: NAME` needs no Salt to read it.
  if grep -Eqs '^(include:|master: *($|[[#]))' "$AGENT_CONFIG/minion" "$AGENT_CONFIG"/minion.d/*.conf; then
    for master in $(salt_setting master); do say master "$master"; done
  fi
}

agent_pidfile() { echo "/var/run/$1.pid"; }
agent_daemonize() { timeout 90 setsid "$1" -d; }

# After a kill this file makes the next daemon exit at once.
agent_stopped() { rm -f "/var/run/process_responsibility_$1.pid"; }

# Succeeds while a state run is going. Its file holds the function's name; only Salt can tell if it is alive.
agent_busy() {
  LC_ALL=C grep -aqs 'fun.state[.]' "$(salt_cache)"/proc/* &&
    salt_call --local --out json saltutil.is_running 'state.*' | grep -q '"fun"'
}

agent_save() {
  mkdir -m 700 "$WORK/config" && salt_extras >"$WORK/extras" || return
  [ ! -s "$WORK/extras" ] || put extras_folder "$(salt_extras_folder)"
  # 4506 is the return port, which a minion that is locked out also holds.
  remote_ports "$AGENT_SERVICE" | grep -v 119A >"$WORK/ports"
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
  [ -s "$WORK/extras" ] && [ "$(salt_extras_folder)" != "$(get extras_folder)" ] || return 0
  needs_restart
  timeout -k 5 "$DEADLINE" salt-pip install -r "$WORK/extras" 9<&- >&2 && return
  echo "salt-pip could not install $(xargs <"$WORK/extras") for the new Python."
  return 1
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
