# shellcheck shell=sh
# Where no daemon runs the script, it has to find out for itself what a daemon's answer would prove.

# Like a daemon that doesn't work, an unproved one leaves a question for the status unanswered.
answer() {
  [ "$1" != inspect ] || [ "$(id -u)" != 0 ] || ! find_manager || agent_warnings
  # shellcheck disable=SC2034
  [ "$1" = log ] || DAEMON=$(daemon_word) || [ "$1" != status ] || return 0
  "belay_$1"
}

daemon_word() {
  case $(phase) in
  installing | applying | restarting | rebooting | verifying | rolling-back) ;;
  proving) proved_word ;;
  '') first_word ;;
  *) present_word ;;
  esac
}

installed_at() { stat -L -c %Z "$(agent_program)" 2>/dev/null; }

started_at() {
  ticks=$(sed 's/.*) //' "/proc/$1/stat" | cut -d ' ' -f 20)
  echo $(($(sed -n 's/^btime //p' /proc/stat) + ticks / $(getconf CLK_TCK)))
}

# An agent that runs from cron has no process to tell its installs apart, so their time stands in for one.
present_word() {
  version=$(agent_version) && [ -n "$version" ] || return
  if ! agent_needs_daemon; then
    echo "$(installed_at),$version"
  elif pid=$(svc pid "$AGENT_SERVICE"); then
    echo "$pid,$version"
  else
    return 1
  fi
}

# The third part fits no version, so a host whose files are new and whose daemon is not gets its restart.
first_word() {
  if ! word=$(present_word); then
    version=$(pkg version "$AGENT_PACKAGE" | sed -E 's/^[0-9]+://; s/[-+].*//')
    [ -z "$version" ] || echo "0,$version,down"
  elif agent_needs_daemon && [ "$(started_at "${word%%,*}")" -lt $(($(installed_at) - 2)) ]; then
    echo "$word,stale"
  else
    echo "$word"
  fi
}

proved_word() {
  word=$(present_word) && agent_is_connected || return
  [ "$(get proved)" = "$word" ] || { agent_reaches_server >/dev/null 2>&1 && put proved "$word"; } || return
  echo "$word"
}
