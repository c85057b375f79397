# shellcheck shell=sh
# From the install to the end. The worker comes through here, and so does the guard if the worker dies:
# each step goes by what is on disk, so it can be taken again after a kill or a reboot.

INDEX=$WORK/index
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
wait_for_package_manager() { while pkg busy >/dev/null; do sleep 2 && keep_reachable; done; }
holds() { [ "$(installed)" = "$(cat "$WORK/$1.list")" ] && [ -z "$(pkg damage "$(names_in "$(installed)")")" ]; }
needs_restart() { put restart yes; }
services() { cat "$WORK/services" 2>/dev/null; }
daemons() { for service in $(services); do echo "$service=$(svc pid "$service")"; done; }
remember_daemons() { daemons >"$WORK/daemons"; }

carry_on() {
  MANAGER=${MANAGER:-$(get manager)}
  case $(phase) in
  accepted | downloading | waiting) finish failed "The upgrade was interrupted before the install." ;;
  installing) judge_install && start_new ;;
  restarting) start_new ;;
  verifying | proving | rolling-back) ;;
  *) finish "$(phase)" "$(last_entry | cut -s -d ' ' -f 2-)" ;;
  esac
  watch
  [ "$(get verdict)" = back ] || finish upgraded
  [ -n "$ROLLBACK" ] || finish stranded "$(get why) It was not rolled back, as --no-rollback asked."
  roll_back
}

# The package database decides, not the installer's exit status.
judge_install() {
  wait_for_package_manager
  holds new && return
  error=$(first_error)
  if holds old; then
    pkg restore_marks
    finish failed "The install changed nothing. $error"
  fi
  [ -n "$ROLLBACK" ] || { pkg install_new "$(cat "$WORK/new.list")" 7<&- 9<&-; holds new && return; }
  decide back "The install ${error:+failed: }${error:-was interrupted.}"
  return 1
}

start_new() {
  enter restarting
  pkg restore_marks
  problem=$(agent_restore) || decide back "$problem"
  [ -z "$(get verdict)" ] || return
  restart_old_daemons
  if [ -n "$VERIFY$(get doubt)" ]; then enter verifying; else enter proving; fi
}

restart_old_daemons() {
  pkg restarts_cleanly || needs_restart
  for service in $(services); do
    if [ -n "$(get restart)" ] || svc is_down "$service" || grep -qFx "$service=$(svc pid "$service")" "$WORK/daemons"; then
      restart_service "$service"
    fi
  done
}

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
  (exec 7<&- 9<&- && watch_for_meddling) &
  while [ -z "$(get verdict)" ]; do
    if ! revive; then
      deaths=$((deaths + 1))
      [ "$deaths" -lt 4 ] || send_back "$revived does not stay up on $TO."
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
    END { text = why ? why : said ? said : end; sub(/\.? \| $/, ". ", text); printf "%s", text }' "$1"
}

# Nobody has confirmed in time, or nobody is going to. A stable daemon that reaches its server stays.
check_self() {
  log "Nobody has confirmed. The host checks for itself."
  limit=$(($(now) + SELF_CHECK_SECONDS))
  while [ -z "$(get verdict)" ]; do
    before=$(daemons)
    sleep "$STABLE_SECONDS"
    if ! revive || [ "$(daemons)" != "$before" ]; then
      fault="$AGENT_SERVICE does not stay up on $TO."
    elif ! agent_is_connected || ! agent_reaches_server; then
      fault="$AGENT_SERVICE did not reach its server on $TO."
    else
      [ "$(phase)" != verifying ] || verify
      fault=$(get doubt)
      [ -n "$fault" ] || notice_meddling || decide keep
    fi
    [ "$(now)" -lt "$limit" ] || send_back "$fault"
  done
}

# Tries until the old packages are whole: the guard stays armed for as long as they are not.
roll_back() {
  enter rolling-back "$(get why)"
  rm -rf "$INDEX"
  put_back_pins
  while :; do
    wait_for_package_manager
    for service in $(services); do halt_service "$service"; done
    pkg install_old "$(cat "$WORK/old.list")" 7<&- 9<&-
    holds old && break
    log "The old packages did not go in. Trying again in 30 s."
    revive
    sleep 30
  done
  pkg restore_marks
  rm -f "$WORK/restart"
  agent_restore
  restart_old_daemons
  finish rolled-back "$(get why)"
}

finish() {
  # Whatever happened, the services run. A daemon that was just started gets time to show that it stays.
  [ "$1" = upgraded ] || for _ in 1 2 3; do
    [ -z "$(services)" ] || sleep 3
    revive && break
  done
  ! has agent_release || agent_release
  rm -rf "$INDEX" "$WORK/old"
  case $1 in failed | rolled-back) put_back_pins || set -- "$@" "Its pin could not be put back: see $LOG." ;; esac
  put phase "$1"
  log "phase $*" && is_logged=yes
  flush "$WORK" "$LOG"
  svc disarm
  rm -f "$WORK/armed"
  # If the log has no room for the end, the folder goes on telling it, until the next run clears it.
  [ -z "$is_logged" ] || rm -rf "$WORK"
  exit 0
}
