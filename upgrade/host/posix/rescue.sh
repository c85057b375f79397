# shellcheck shell=sh
# Brings back a host's agent. It prints a `did` line for each thing that it changed, and ends with `rescued` or `trouble`.

PATIENCE=120

did() { log "$*" && say did "$*" >&3; }

give_up() {
  log "$*"
  say trouble "$*" >&3
  exit 0
}

belay_rescue() {
  exec 3>&1
  [ "$(id -u)" = 0 ] || { say trouble "Belay's commands run as $(id -un) there, and a rescue needs root." && return; }
  # A connection that drops must not cut the package manager short.
  trap '' HUP PIPE
  mkdir -p "$LOGS" && log "A rescue begins." || LOG=/dev/null
  (cd / && rescue) >>"$LOG" 2>&1
}

rescue() {
  find_manager || give_up "$AGENT_PACKAGE is not installed as a system package there."
  let_guard_finish
  in_turn claim_host || give_up "Belay can't take $WORK there: another upgrade has begun, or the disk is full."
  trap '! has agent_release || agent_release; rm -rf "$WORK"' EXIT
  within "$PATIENCE" is_unlocked || give_up "The package database is locked by $(pkg busy): wait for it to end."
  within "$PATIENCE" is_idle || give_up "A configuration run is going there, so its agent was left alone."
  repair_packages
  if ! start_agent; then
    is_repaired || { reinstall "$(at_version "$(pkg version "$AGENT_PACKAGE")")" && start_agent; } ||
      give_up "$AGENT_SERVICE does not start or stay up. $(service_complaint)"
  fi
  say version "$(agent_version)" >&3
  within 45 agent_reaches_server 3>&- || give_up "$AGENT_SERVICE runs, but does not reach its server."
  say rescued yes >&3
}

claim_host() { mkdir "$WORK" && exec 9<"$WORK" && flock -n 9 && put run "$RUN"; }
is_unlocked() { ! pkg busy >/dev/null; }
is_idle() { ! agent_busy; }
is_free() { [ ! -d "$WORK" ] || clear_abandoned; }
is_repaired() { [ -n "$(get reinstalled)" ]; }

within() {
  last_second=$(($(now) + $1))
  shift
  until "$@"; do
    [ "$(now)" -lt "$last_second" ] || return
    sleep 2
  done
}

# An upgrade that was cut short has the old packages at hand, and its guard knows what to do with them.
let_guard_finish() {
  is_free && return
  other=$(get run)
  if flock -n "$WORK" true; then
    systemctl start "belay-guard-$other" || plain_detach guard 3>&-
    did "Started the guard of run $other again."
  fi
  within "$PATIENCE" is_free ||
    give_up "Run $other is still in the phase \"$(get phase)\" there, and its guard will end it: see $LOGS/$other.log."
}

deb_repair() { deb_dpkg --configure -a; }
at_version() { for name in $(names_in "$(installed)"); do echo "$name=$1"; done | xargs; }
versions() { for each in $(installed); do echo "${each#*=}"; done | sort -uV; }
own_damage() { pkg damage "$(names_in "$(installed)")"; }

repair_packages() {
  if [ -n "$(pkg damage)" ] && has "${MANAGER}_repair" && pkg repair 3>&- 9<&- && [ -z "$(pkg damage)" ]; then
    did "Finished an interrupted install."
  fi
  [ -n "$(own_damage)" ] || [ "$(versions | wc -l)" -gt 1 ] || return 0
  # Of a mixed install, the oldest is the one that its server is known to accept.
  for version in $(versions); do reinstall "$(at_version "$version")" && return; done
  give_up "Its packages could not be repaired. $(own_damage) $(first_error)"
}

reinstall() {
  rm -rf "$WORK/old"
  pkg refresh
  pkg save_marks "$(names_in "$1")" && pkg download_old "$1" || return
  halt_service "$AGENT_SERVICE"
  pkg install_old "$1" 3>&- 9<&-
  pkg restore_marks
  [ "$(installed)" = "$1" ] && [ -z "$(own_damage)" ] && put reinstalled yes && did "Installed $1 again."
}

# Also restarts a daemon that is up, since it is the one that didn't answer.
start_agent() {
  if agent_needs_daemon; then
    obstacle=$(svc obstacles "$AGENT_SERVICE")
    [ -z "$obstacle" ] || give_up "$obstacle"
    restart_service "$AGENT_SERVICE" 3>&-
    within 60 svc pid "$AGENT_SERVICE" || return
    first=$(svc pid "$AGENT_SERVICE")
    sleep "$STABLE_SECONDS"
    [ "$(svc pid "$AGENT_SERVICE")" = "$first" ] || return
  fi
  [ -n "$(agent_version)" ] || return
  ! agent_needs_daemon || did "Started $AGENT_SERVICE."
}

service_complaint() {
  journalctl -q -n 50 -o cat "_SYSTEMD_UNIT=$AGENT_SERVICE.service" 2>/dev/null | grep . | tail -n 1 | cut -c 1-200
}
