# shellcheck shell=sh disable=SC2034
# The action `restart`: keep the settings, apply the SLS in APPLY if there is one, start a new daemon, and the way back.

CHANGE=restart DONE=restarted SINCE="after the restart"
KEPT_FILES=$WORK/kept

look_closer() {
  has_daemon || { say problem "Its agent runs no daemon, so there is nothing to restart." && return; }
  check_settings
}

begin() {
  wait_for_turn
  check_settings_again
  if ! keep_settings || ! note_daemon; then finish failed "Its settings could not be saved. Is its disk full?"; fi
  [ -z "$APPLY" ] || apply || return 0
  enter restarting
}

go_on() {
  case $(phase) in
  applying) decide back "The SLS $APPLY was interrupted." ;;
  restarting) start_new ;;
  *) return 1 ;;
  esac
  return 0
}

keep_settings() {
  printf '%s\n' "$READING" >"$WORK/reading" && settings_paths >"$WORK/paths" && mkdir -m 700 "$KEPT_FILES" || return
  present <"$WORK/paths" >"$WORK/present" || return
  while read -r path; do
    mkdir -p "$KEPT_FILES${path%/*}" && cp -aT --remove-destination "$path" "$KEPT_FILES$path" || return
  done <"$WORK/present"
  put print "$(fingerprint <"$WORK/paths")"
}

# Fails, with a verdict, if the new settings must not get a daemon.
apply() {
  enter applying || finish failed "Its disk is full."
  if ! fault=$(agent_apply); then
    decide back "$fault"
    return 1
  fi
  svc reload
  read_settings
  fault=$(svc start_obstacles "$AGENT_SERVICE")
  if [ -n "$fault" ]; then
    decide back "The SLS $APPLY broke its service. $fault"
  elif [ -n "$(setting fault)" ]; then
    decide back "After the SLS $APPLY, its settings don't load. $(setting fault)"
  elif ! fault=$(agent_judge_move); then
    decide back "$fault"
  fi
  while [ -z "$(get verdict)" ] && agent_busy; do
    ! is_overdue || decide back "A configuration run was still going at the deadline."
    sleep 2
  done
  [ -z "$(get verdict)" ] && printf '%s\n' "$READING" >"$WORK/reading"
}

start_new() {
  [ -z "$(get verdict)" ] || return 0
  READING=$(cat "$WORK/reading")
  log "Restarting $AGENT_SERVICE."
  halt_service "$AGENT_SERVICE"
  agent_expect_daemon
  put restarted yes
  svc start "$AGENT_SERVICE"
  await_proof
}

is_as_kept() { [ "$(fingerprint <"$WORK/paths")" = "$(get print)" ]; }
has_old_daemon() { [ "$(boot_id)" = "$(get boot)" ] && [ "$(daemons)" = "$(cat "$WORK/daemons")" ]; }

# In place, since a folder may be a mount. What was not there before goes, also a file that only now fits a pattern.
put_back_settings() {
  present <"$WORK/paths" | while read -r path; do find "$path" -depth; done | while read -r file; do
    [ "$(kind_of "$file")" = "$(kind_of "$KEPT_FILES$file")" ] || rm -rf "$file"
  done
  while read -r path; do
    mkdir -p "${path%/*}" && cp -aT --remove-destination "$KEPT_FILES$path" "$path"
    find "$path" ! -type l -exec timeout 60 sync "${path%/*}" {} + 2>/dev/null
  done <"$WORK/present"
}

kind_of() { find "$1" -maxdepth 0 -printf %y 2>/dev/null; }

# Tries until the old settings are back: the guard stays armed for as long as they are not.
go_back() {
  if [ "$(phase)" != rolling-back ]; then
    READING=$(cat "$WORK/reading")
    [ -z "$(get restarted)" ] || put why "$(get why) $(agent_complaint)"
    is_as_kept || put changed yes
    enter rolling-back "$(get why)"
  fi
  if [ -z "$(get changed)" ]; then
    agent_is_connected || restart_service "$AGENT_SERVICE"
    finish failed "$(get why)"
  fi
  has_old_daemon || halt_service "$AGENT_SERVICE"
  until put_back_settings; is_as_kept; do
    log "The old settings did not go back. Trying again in 30 s."
    revive
    sleep 30
  done
  log "The old settings are back."
  svc reload
  has_old_daemon || { halt_service "$AGENT_SERVICE" && agent_expect_daemon; svc start "$AGENT_SERVICE"; }
  finish rolled-back "$(get why)"
}
