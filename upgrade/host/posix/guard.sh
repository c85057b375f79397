# shellcheck shell=sh
# From the change to the end, for every action. The worker comes through here, and so does the guard if the worker dies:
# each step goes by what is on disk, so it can be taken again after a kill or a reboot.

STABLE_SECONDS=10
SELF_CHECK_SECONDS=45

belay_guard() {
  # cron starts a guard every minute; one in waiting is enough.
  exec 7<"$WORK/host.sh" && flock -n 7 || exit 0
  take_charge
  log "The guard has taken over."
  ! has agent_take_over || agent_take_over
  carry_on
}

take_charge() {
  cd / && exec 9<"$WORK" || exit 0
  until flock -w 30 9; do keep_reachable; done
  is_ours || exit 0
}

# An install that hangs is never interrupted, but it shouldn't leave the agent stopped either.
keep_reachable() {
  [ "$(phase)" = installing ] && is_overdue && svc is_down "$AGENT_SERVICE" && svc start "$AGENT_SERVICE"
}

is_overdue() { [ "$(now)" -ge $(($(get began) + DEADLINE)) ]; }
needs_restart() { put restart yes; }
services() { cat "$WORK/services" 2>/dev/null; }
daemons() { for service in $(services); do echo "$service=$(svc pid "$service")"; done; }

# The action's `go_on` takes the step that the phase calls for, and fails if the phase is an end.
carry_on() {
  MANAGER=${MANAGER:-$(get manager)}
  case $(phase) in
  accepted | downloading | waiting) finish failed "The $ACTION was interrupted before the $CHANGE." ;;
  verifying | proving | rolling-back) ;;
  *) go_on || finish "$(phase)" "$(last_entry | cut -s -d ' ' -f 2-)" ;;
  esac
  watch
  [ "$(get verdict)" = back ] || finish "$DONE" "$(get remark)"
  go_back
}

await_proof() { if [ -n "$VERIFY$(get doubt)" ]; then enter verifying; else enter proving; fi; }

# A check that fails because something else has changed the packages is not the cause to name.
send_back() { is_meddled_with || decide back "$1"; }
is_meddled_with() { has notice_meddling && notice_meddling; }

# Starts what is down, and fails if anything was.
revive() {
  revived=
  for service in $(services); do
    svc is_down "$service" && revived=$service && restart_service "$service"
  done
  [ -z "$revived" ]
}

# Returns once there is a verdict: Belay's, or the host's own.
watch() {
  deaths=0
  if has watch_for_meddling; then (exec 7<&- 9<&- && watch_for_meddling) & fi
  while [ -z "$(get verdict)" ]; do
    if ! revive; then
      deaths=$((deaths + 1))
      [ "$deaths" -lt 4 ] || send_back "$revived does not stay up $SINCE."
      sleep 2
    elif is_overdue || { [ -n "$UNATTENDED" ] && [ "$(phase)" = proving ] && agent_is_connected; }; then
      check_self
    elif [ "$(phase)" = verifying ] && agent_is_connected; then
      verify
    else
      sleep 0.5
    fi
  done
}

# The agent's own doubt, if it has one, and then the user's command.
verify() {
  if [ -n "$(get doubt)" ]; then
    agent_settle_doubt || { [ -n "$(get verdict)" ] || sleep 3; return; }
    rm -f "$WORK/doubt"
  fi
  left=$(($(get began) + DEADLINE - $(now)))
  if timeout -k 5 $((left > 30 ? left : 30)) /bin/sh -c "$VERIFY" 9<&- 7<&- >"$WORK/verify" 2>&1; then
    enter proving
  else
    status=$?
    cat "$WORK/verify"
    send_back "The --verify command ended with status $status. $(gist "$WORK/verify")Its output is in $LOG."
  fi
}

# The lines of a command's output that say why it failed: Salt's failed states, or else complaints, or else the end.
gist() {
  awk '{ gsub(/\033\[[0-9;]*m|\r/, ""); sub(/^[ \t]+/, "") }
    /^ID: / { id = substr($0, 5) }
    /^Result: / { failed = $2 == "False" }
    /^Comment: / && failed && ++states <= 3 { why = why id ": " substr($0, 10, 200) " | " }
    tolower($0) ~ /error|fail|fatal|critical|denied|refused|not found/ && ++lines <= 3 { said = said substr($0, 1, 200) " | " }
    NF { end = previous substr($0, 1, 200) " | "; previous = substr($0, 1, 200) " | " }
    END { text = why ? why : said ? said : end; sub(/[.!]? \| $/, ". ", text); printf "%s", text }' "$1"
}

# Nobody has confirmed in time, or nobody is going to. A stable daemon that reaches its server stays.
check_self() {
  log "Nobody has confirmed. The host checks for itself."
  limit=$(($(now) + SELF_CHECK_SECONDS))
  while [ -z "$(get verdict)" ]; do
    before=$(daemons)
    sleep "$STABLE_SECONDS"
    if ! revive || [ "$(daemons)" != "$before" ]; then
      fault="$AGENT_SERVICE does not stay up $SINCE."
    elif ! agent_is_connected || ! agent_reaches_server; then
      fault="$AGENT_SERVICE did not reach its server $SINCE."
    else
      [ "$(phase)" != verifying ] || verify
      fault=$(get doubt || get unproved)
      [ -n "$fault" ] || is_meddled_with || decide keep
    fi
    [ "$(now)" -lt "$limit" ] || send_back "$fault"
  done
}

finish() {
  # Whatever happened, the services run. A daemon that was just started gets time to show that it stays.
  [ "$1" = "$DONE" ] || for _ in 1 2 3; do
    [ -z "$(services)" ] || sleep 3
    revive && break
  done
  ! has agent_release || agent_release
  if has clear_up && ! trouble=$(clear_up "$1"); then set -- "$@" "$trouble"; fi
  put phase "$1"
  log "phase $*" && is_logged=yes
  flush "$WORK" "$LOG"
  svc disarm
  rm -f "$WORK/armed"
  # If the log has no room for the end, the folder goes on telling it, until the next run clears it.
  [ -z "$is_logged" ] || rm -rf "$WORK"
  exit 0
}
