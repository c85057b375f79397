# shellcheck shell=sh
# Keeps Puppet runs out of an install, with Puppet's own two locks. The run lock waits for a run and stops the next,
# but ends with the process that holds it. The disabled lock outlasts a kill and a reboot, and says why.

HOLD_MARK='{"disabled_message":"Belay is '
case $ACTION in upgrade) DOING="upgrading the agent" ;; restart) DOING="restarting the agent" ;; *) DOING="rebooting the host" ;; esac

run_lock() { puppet_setting agent_catalog_run_lockfile; }
disabled_lock() { puppet_setting agent_disabled_lockfile; }

# `create FILE TEXT` fails if the file exists. It is linked in whole, since Puppet deletes an empty lock.
create() {
  mkdir -p "${1%/*}" && printf %s "$2" >"$1.belay" && ln "$1.belay" "$1" 2>/dev/null
  created=$?
  rm -f "$1.belay"
  return "$created"
}

# Puppet's own test of whether a process may hold its run lock.
looks_like_puppet() {
  grep -qs '^State:[^(]*([^z]' "/proc/$1/status" || return
  case $(cat "/proc/$1/comm") in
  *puppet | *puppet-*) ;;
  *ruby*) command_line "$1" | grep -q puppet ;;
  *) return 1 ;;
  esac
}

clear_stale_lock() {
  owner=$(cat "$1" 2>/dev/null) || return
  case $owner in
  # A run that has just made the file is about to write to it.
  '') [ -n "$(find "$1" -mmin +1)" ] || return ;;
  *[!0-9]*) ;;
  *) ! looks_like_puppet "$owner" || return ;;
  esac
  [ "$(cat "$1" 2>/dev/null)" = "$owner" ] && rm -f "$1"
}

# Succeeds once this process holds the run lock. An operator's own disabled lock stays as it is.
hold_runs() {
  lock=$(run_lock) || return
  # Only a guard can be trusted to enable the agent again.
  if [ -n "$(get armed)" ] && [ ! -e "$(disabled_lock)" ]; then
    create "$(disabled_lock)" "$HOLD_MARK$DOING (run $RUN), and enables it when that ends\"}" && flush "$(disabled_lock)"
  fi
  printf puppet-hold >"/proc/$$/comm"
  [ "$(cat "$lock" 2>/dev/null)" != $$ ] || return 0
  clear_stale_lock "$lock"
  create "$lock" $$
}

# `puppet apply` takes no lock and heeds none, so it can only be waited for.
is_applying() {
  for pid in $(processes_named puppet); do command_line "$pid" | grep -q ' apply ' && return; done
  return 1
}

agent_busy() { ! hold_runs || is_applying; }

agent_take_over() {
  case $(phase) in
  installing | restarting | rebooting | verifying | proving | rolling-back)
    for _ in $(seq "$DEADLINE"); do hold_runs && break; sleep 1; done
    ;;
  esac
}

release_runs() {
  # Without a path on record, no lock was taken.
  [ -s "$WORK/settings" ] || return 0
  [ "$(cat "$(run_lock)" 2>/dev/null)" != $$ ] || rm -f "$(run_lock)"
  clear_stale_lock "$(run_lock)"
  ! grep -qsF "$HOLD_MARK" "$(disabled_lock)" || rm -f "$(disabled_lock)"
  flush "$(dirname "$(disabled_lock)")"
}
