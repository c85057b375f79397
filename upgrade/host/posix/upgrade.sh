# shellcheck shell=sh disable=SC2034
# The action `upgrade`: from the download to the new daemon, and back.

CHANGE=install DONE=upgraded SINCE="on $TO"
INDEX=$WORK/index

begin() {
  enter downloading
  find_manager || finish failed "$AGENT_PACKAGE is no longer installed."
  resolve
  problems=$(obstacles; ! has agent_obstacles || agent_obstacles)
  [ -z "$problems" ] || finish failed "$problems"
  pkg download_new "$NEW" || finish failed "The new packages could not be downloaded. $(first_error)"
  [ -z "$ROLLBACK" ] || pkg download_old "$OLD" || finish failed "The old packages could not be downloaded. $(first_error)"
  ! has agent_prepare || agent_prepare
  wait_for_turn
  problems=$(pkg damage)
  [ -z "$problems" ] || finish failed "$problems"
  [ "$(installed)" = "$OLD" ] || finish failed "Something else changed its packages meanwhile$(meddler)."
  if ! save_everything || ! enter installing; then finish failed "What a rollback needs could not be saved. $(first_error)"; fi
  move_pins || finish failed "Its pin could not be moved. Is its disk full?"
  # A job that the agent starts meanwhile can trip a package's script, so one failure proves little.
  pkg install_new "$NEW" 9<&- || pkg install_new "$NEW" 9<&-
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

wait_for_package_manager() { while pkg busy >/dev/null; do sleep 2 && keep_reachable; done; }
holds() { [ "$(installed)" = "$(cat "$WORK/$1.list")" ] && [ -z "$(pkg damage "$(names_in "$(installed)")")" ]; }
remember_daemons() { daemons >"$WORK/daemons"; }

go_on() {
  case $(phase) in
  installing) judge_install && start_new ;;
  restarting) start_new ;;
  *) return 1 ;;
  esac
  return 0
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
  await_proof
}

restart_old_daemons() {
  pkg restarts_cleanly || needs_restart
  for service in $(services); do
    if [ -n "$(get restart)" ] || svc is_down "$service" || grep -qFx "$service=$(svc pid "$service")" "$WORK/daemons"; then
      restart_service "$service"
    fi
  done
}

# Tries until the old packages are whole: the guard stays armed for as long as they are not.
go_back() {
  [ -n "$ROLLBACK" ] || finish stranded "$(get why) It was not rolled back, as --no-rollback asked."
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

clear_up() {
  rm -rf "$INDEX" "$WORK/old"
  case $1 in failed | rolled-back) put_back_pins || { echo "Its pin could not be put back: see $LOG." && return 1; } ;; esac
}
