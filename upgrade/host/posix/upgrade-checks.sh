# shellcheck shell=sh
# Preflight for an upgrade. The worker goes through the same checks again.

# The upstream release in each package version read: no epoch, revision or suffix, and 3008.0 as 3008.
releases() { sed -E 's/^[0-9]+://; s/[-~.]?rc/rc/; s/[-+~].*//; s/(\.0)+(rc|$)/\2/'; }

# The newest package of the target release that is on offer. A target such as 3008.1-1 names the revision too.
target_package() {
  goal=$(echo "$TO" | releases)
  for offer in $(pkg offered "$AGENT_PACKAGE"); do
    case $TO in *-*) case ${offer#*:} in "$TO" | "$TO"[!0-9]*) ;; *) continue ;; esac ;; esac
    [ "$(echo "$offer" | releases)" = "$goal" ] && echo "$offer" && return
  done
}

# What a package manager's output complains of, in its own words, on one line and without the passwords of URLs.
complaint() {
  awk '/[^ ]/ { last = $0 }
    tolower($0) ~ /^(e:|w:|>>>|[0-9]+\. | +- )|error|problem|no (match|package)|requires:|exclude|is invalid/ &&
      !seen[$0]++ && found++ < 3 { print }
    END { if (!found) print last }' | sed -E 's|://[^/@ ]*@|://|g' | tr -s ' \n' ' ' | cut -c 1-400 | sed 's/^ //; s/ $//'
}

# `complain_if PATTERN COMMAND…` prints a command's complaint, if it fails or says something that fits the pattern.
complain_if() {
  alarm=$1
  shift
  if ! said=$("$@" 2>&1) || echo "$said" | grep -Eq "$alarm"; then echo "$said" | complaint; fi
}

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

look_closer() {
  if ! find_manager; then
    say problem "$AGENT_PACKAGE was not installed as a system package there: upgrade it the way it was installed."
    return
  fi
  agent_facts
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
