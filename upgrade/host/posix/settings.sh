# shellcheck shell=sh
# What a restart and a reboot share: would the agent's next daemon work with the settings that are on disk?

# The lines of `agent_read_settings`, from the last check that found nothing wrong.
CHECKED=/run/belay/checked-$AGENT_SERVICE
CHECKED_MINUTES=5

read_settings() { READING=$(agent_read_settings); }
setting() { printf '%s\n' "$READING" | sed -n "s/^$1=//p"; }
has_daemon() { case " $AGENT_SERVICES " in *" $AGENT_SERVICE "*) ;; *) return 1 ;; esac }

# The files and folders that decide how the daemon starts. Some don't exist, and some are patterns.
settings_places() {
  setting keep
  printf '%s\n' "/etc/default/$AGENT_SERVICE" "/etc/sysconfig/$AGENT_SERVICE" "/etc/systemd/system/$AGENT_SERVICE.service" \
    "/etc/systemd/system/$AGENT_SERVICE.service.d"
}

# Those of the places on standard input that exist now.
present() (
  IFS=
  while read -r pattern; do
    for path in $pattern; do if [ -e "$path" ] || [ -L "$path" ]; then echo "$path"; fi; done
  done
)

# With what the links among them lead to, unless that is a mask, a package's own file, or a folder linked from inside.
settings_paths() {
  settings_places
  settings_places | present | while read -r path; do
    [ ! -L "$path" ] || readlink -e "$path"
    find -H "$path" -type l -xtype f -exec readlink -e {} +
  done | grep -Ev '^/(dev|lib|usr/lib)/'
  return 0
}

# Of the paths on standard input. A Salt daemon writes its schedule by itself.
fingerprint() {
  present | while read -r path; do
    find "$path" ! -name _schedule.conf -printf '%p %y %m %U %G %l\n' -type f -exec cksum {} + 2>/dev/null
  done | sort -u | cksum
}

# A sentence for each reason why the next daemon would not answer. READING must be set.
settings_obstacles() {
  ! has_daemon || { svc obstacles "$AGENT_SERVICE"; svc start_obstacles "$AGENT_SERVICE"; }
  if [ -n "$(setting fault)" ]; then
    echo "Its settings don't load, so $AGENT_SERVICE would not start again: mend them first. $(setting fault)"
  else
    agent_start_obstacles
  fi
}

check_settings() {
  read_settings
  problems=$(settings_obstacles)
  for master in $(setting master); do say master "$master"; done
  echo "$problems" | while read -r line; do [ -z "$line" ] || say problem "$line"; done
  rm -f "$CHECKED"
  [ -z "$problems" ] || return 0
  (umask 077 && mkdir -p "${CHECKED%/*}" && printf '%s\nprint=%s\n' "$READING" "$(settings_paths | fingerprint)" >"$CHECKED") 2>/dev/null
}

# The check takes seconds, so the worker repeats it only if time has passed or a file has changed.
check_settings_again() {
  READING=$(find "$CHECKED" -mmin "-$CHECKED_MINUTES" -exec cat {} + 2>/dev/null)
  if [ "$(setting print)" != "$(settings_paths | fingerprint)" ]; then
    read_settings
    problems=$(settings_obstacles)
    [ -z "$problems" ] || finish refused "$problems"
  fi
  rm -f "$CHECKED"
}

# What the guard needs to judge the next daemon.
note_daemon() {
  { ! has_daemon || echo "$AGENT_SERVICE"; } >"$WORK/services" && daemons >"$WORK/daemons" && put boot "$(boot_id)" &&
    agent_note_health && put began "$(now)" || return
  find "$WORK" ! -type l -exec timeout 120 sync {} + 2>/dev/null
  flush /var/lib
  return 0
}
