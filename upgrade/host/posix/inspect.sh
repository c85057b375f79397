# shellcheck shell=sh
# Preflight. It changes nothing, and the worker goes through the same checks again.

identity() { { uname -n && cat /etc/machine-id; } 2>/dev/null | cksum | cut -d ' ' -f 1; }

# Refreshes the indexes into $INDEX, and sets OLD and NEW to NAME=VERSION words. NEW is empty if it is not on offer.
resolve() {
  refresh_error=$(pkg refresh 2>&1)
  OLD=$(installed)
  NEW=
  target=$(target_package)
  [ -z "$target" ] || NEW=$(for name in $(names_in "$OLD"); do echo "$name=$target"; done | xargs)
  # The pins are looked at even where the target is not on offer, so that one round shows every obstacle.
  # shellcheck disable=SC2034
  GOAL=${target:-$TO}
  pins=$([ -z "$TO" ] || pkg pins)
  echo "$pins" | awk -F '\t' 'NF && !seen[$2, $3]++' >"$INDEX/pins"
  pkg lift_pins
}

not_offered() {
  for each in $1; do pkg offered "${each%%=*}" | grep -qFx "${each#*=}" || echo "${each%%=*} ${each#*=}"; done |
    paste -sd , | sed 's/,/, /g'
}

# One sentence a line for all that stands between OLD and NEW.
obstacles() {
  missing=$(not_offered "$NEW")
  [ -n "$NEW" ] || missing="$AGENT_PACKAGE $TO"
  gone=$(not_offered "$OLD")
  if [ -n "$refresh_error" ] && [ -z "$(pkg offered "$AGENT_PACKAGE")" ]; then
    echo "No package source offers $AGENT_PACKAGE there, and its package manager says: ${refresh_error%.}."
    gone=
  elif [ -n "$missing" ]; then
    echo "Its package source does not offer $missing: add a source that does.${refresh_error:+ ($refresh_error)}"
  elif ! pin_places ban >/dev/null; then
    pkg obstacles "$NEW"
  fi
  pin_obstacles
  if [ -n "$gone" ] && [ -n "$ROLLBACK" ]; then
    echo "Its package source no longer offers $gone, so there is no way back: add it, or pass --no-rollback."
  fi
  for service in $AGENT_SERVICES; do svc obstacles "$service"; done
  # The old release is about as large as the new, and going back needs room too.
  size=0
  [ -n "$missing" ] || size=$(pkg size "$NEW")
  lacks_room $((size * 3 / 2 + 20480)) /var/lib "$AGENT_HOME" /usr || lacks_room 1024 /var/log /etc
}

lacks_room() {
  needed=$1
  shift
  for folder; do
    free=$(df -Pk "$folder" 2>/dev/null | awk 'NR == 2 { print $4 }')
    [ "${free:-$needed}" -lt "$needed" ] || continue
    echo "The disk of $folder has $((free / 1024)) MB free, and the upgrade needs $((needed / 1024)) MB: make room."
    return 0
  done
  return 1
}

# The last line shows that no check was cut short.
belay_inspect() {
  look_around
  say inspected yes
}

look_around() {
  say clock "$(now)"
  say identity "$(identity)"
  say daemon "$DAEMON"
  if [ "$(id -u)" != 0 ]; then
    say problem "Belay's commands run as $(id -un) there, and installing packages needs root."
    return
  fi
  if has agent_stranger && stranger=$(agent_stranger); then
    say problem "$stranger"
    return
  fi
  if ! find_manager; then
    say problem "$AGENT_PACKAGE was not installed as a system package there: upgrade it the way it was installed."
    return
  fi
  say type "$(pkg type)"
  say package "$(pkg version "$AGENT_PACKAGE")"
  for name in $(names_in "$(installed)"); do say installed "$name"; done
  agent_facts
  for tool in awk flock setsid timeout; do has "$tool" || say problem "It lacks the command $tool: install it."; done
  [ -z "$(get armed)" ] || say problem "Another upgrade (run $(get run)) is under way there: wait for it to end."
  [ -d /run/systemd/system ] || [ -n "$(processes_named cron)$(processes_named crond)" ] ||
    say note "With neither systemd nor cron, nothing starts the guard again if it is killed."
  for _ in $(seq 10); do
    locker=$(pkg busy) || break
    sleep 1
  done
  if [ -n "$locker" ]; then
    say problem "The package database is locked by $locker: wait for it to end."
  else
    pkg damage | while read -r line; do say problem "$line"; done
  fi
  if ! INDEX=$(mktemp -d /var/tmp/belay.XXXXXX); then
    say problem "Belay can't write to /var/tmp there: make room."
    return
  fi
  trap 'rm -rf "$INDEX"' EXIT
  chmod 755 "$INDEX"
  resolve
  for name in $(pkg held "$(names_in "$(installed)")"); do say held "$name"; done
  pin_facts
  for offer in $(pkg offered "$AGENT_PACKAGE"); do say offered "$offer"; done
  ! has "${MANAGER}_candidate" || say candidate "$(pkg candidate "$AGENT_PACKAGE")"
  [ -z "$TO" ] || obstacles | while read -r line; do say problem "$line"; done
}
