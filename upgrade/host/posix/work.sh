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
    log "phase refused $(other_run)"
  elif ! launch; then
    rm -rf "$WORK"
    log "phase failed The host could not start the $ACTION. Is its disk full?"
  fi
}

launch() {
  mkdir "$WORK" && put accepted "$(now)" && put phase accepted && put action "$ACTION" && put run "$RUN" || return
  [ -z "$LIVE" ] || put live "$LIVE" || return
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
  begin
  carry_on
}

# The last look before the change, which also stops a host that was frozen for too long.
wait_for_turn() {
  while :; do
    cause=
    if agent_busy; then cause="A configuration run was going."; fi
    for manager in $PACKAGE_MANAGERS; do
      if locker=$("${manager}_busy"); then cause="The package database was locked by $locker."; fi
    done
    ! has other_cause || cause=${cause:-$(other_cause)}
    if [ -n "$(get verdict)" ] || [ "$(now)" -gt $(($(get accepted) + DEADLINE)) ]; then
      finish failed "The $CHANGE could not start within $DEADLINE s. $cause"
    fi
    [ -n "$cause" ] || break
    [ "$(phase)" = waiting ] || enter waiting "$cause"
    sleep 2
  done
}
