# shellcheck shell=sh
# Accepting an order, and the worker that carries it out under another parent.

belay_start() {
  if [ -z "$(phase)" ] && ! refusal=$(in_turn accept 2>&1) && [ -z "$(phase)" ]; then
    # Not even the log could be written.
    say phase failed
    say reason "The host could not record the order. $refusal"
  fi
  belay_status
}

accept() {
  [ -z "$(phase)" ] || return 0
  clear_abandoned
  skew=$(echo "$SKEWS" | tr ' ' '\n' | sed -n "s/^$(identity)=//p" | head -n 1)
  if [ "$(now)" -gt $((EXPIRES + ${skew:-0})) ]; then
    log "phase failed The order reached the host too late, and was refused."
  elif [ -d "$WORK" ]; then
    log "phase refused Another upgrade (run $(get run)) is under way there: wait for it to end."
  elif ! launch; then
    rm -rf "$WORK"
    log "phase failed The host could not start the upgrade. Is its disk full?"
  fi
}

launch() {
  mkdir "$WORK" && put accepted "$(now)" && put phase accepted && put run "$RUN" || return
  (
    umask 077
    # The worker has a new environment, and may need the agent's proxy.
    export -p | grep -iE '^export (https?|no)_proxy=' >"$WORK/host.sh"
    # shellcheck disable=SC2016
    printf '%s\n"belay_$1" </dev/null >>"$LOG" 2>&1\n' "$PROGRAM" >>"$WORK/host.sh"
  ) && log "phase accepted" && svc detach || return
  for _ in $(seq 100); do
    [ "$(phase)" = accepted ] && flock -n "$WORK" true || return 0
    sleep 0.1
  done
}

belay_work() {
  take_charge
  [ "$(phase)" = accepted ] || carry_on
  if ! { put armed yes && svc arm; }; then finish failed "The guard could not be armed."; fi
  enter downloading
  find_manager || finish failed "$AGENT_PACKAGE is no longer installed."
  resolve
  problems=$(obstacles; ! has agent_obstacles || agent_obstacles)
  [ -z "$problems" ] || finish failed "$problems"
  pkg download_new "$NEW" || finish failed "The new packages could not be downloaded. $(first_error)"
  [ -z "$ROLLBACK" ] || pkg download_old "$OLD" || finish failed "The old packages could not be downloaded. $(first_error)"
  ! has agent_prepare || agent_prepare
  wait_for_turn
  if ! save_everything || ! enter installing; then finish failed "What a rollback needs could not be saved. $(first_error)"; fi
  move_pins || finish failed "Its pin could not be moved. Is its disk full?"
  # A job that the agent starts meanwhile can trip a package's script, so one failure proves little.
  pkg install_new "$NEW" 9<&- || pkg install_new "$NEW" 9<&-
  carry_on
}

# The last look before the install, which also stops a host that was frozen for too long.
wait_for_turn() {
  while :; do
    cause=
    if agent_busy; then cause="A configuration run was going."; fi
    if locker=$(pkg busy); then cause="The package database was locked by $locker."; fi
    if [ -n "$(get verdict)" ] || [ "$(now)" -gt $(($(get accepted) + DEADLINE)) ]; then
      finish failed "The install could not start within $DEADLINE s. $cause"
    fi
    [ -n "$cause" ] || break
    [ "$(phase)" = waiting ] || enter waiting "$cause"
    sleep 2
  done
  problems=$(pkg damage)
  [ -z "$problems" ] || finish failed "$problems"
  [ "$(installed)" = "$OLD" ] || finish failed "Something else changed its packages meanwhile$(meddler)."
}

services_to_keep() {
  for service in $AGENT_SERVICES; do
    if [ "$service" = "$AGENT_SERVICE" ] || ! svc is_down "$service"; then echo "$service"; fi
  done
}

save_everything() {
  echo "$OLD" >"$WORK/old.list" && echo "$NEW" >"$WORK/new.list" &&
    services_to_keep >"$WORK/services" &&
    put manager "$MANAGER" && remember_daemons && save_pins && pkg save_marks "$(names_in "$OLD")" && agent_save && put began "$(now)" || return
  find "$WORK" ! -type l ! -path "$INDEX/lists/*" -exec timeout 120 sync {} + 2>/dev/null
  flush /var/lib
  return 0
}

# The first complaint in the present phase. Later ones only follow from it.
first_error() {
  awk '/\[belay .*\] phase / { found = "" }
    more { found = found $0; more = 0 }
    found == "" && tolower($0) ~ /^(e:|error|dpkg: error|failed to |transaction failed)|no space left/ { found = $0; more = /:$/ }
    END { print substr(found, 1, 300) }' "$LOG"
}
