# shellcheck shell=sh
# Services, the worker and the guard on a host without systemd.

plain_processes() {
  for pid in $(processes_named "$1"); do
    # A second daemon with a configuration of its own is not ours.
    command_line "$pid" | grep -Eq ' (-c ?|--config-dir[ =])' && ! command_line "$pid" | grep -Eq "$AGENT_CONFIG/?( |\$)" && continue
    echo "$pid"
  done
}

plain_pid() { plain_processes "$1" | grep -Fx "$(cat "$(agent_pidfile "$1")" 2>/dev/null)"; }
plain_is_down() { [ -z "$(plain_processes "$1")" ]; }
plain_stop() { plain_pid "$1" | xargs -r kill; }

plain_start() {
  [ ! -x "/etc/init.d/$1" ] || timeout 90 setsid "/etc/init.d/$1" start 7<&- 9<&-
  ! plain_is_down "$1" || agent_daemonize "$1" 7<&- 9<&-
}

plain_obstacles() {
  pid=$(plain_pid "$1")
  if [ -z "$pid" ]; then
    plain_is_down "$1" || echo "$1 has no pid file at $(agent_pidfile "$1"), so Belay can't restart it."
    return
  fi
  read -r _ parent _ session _ <<STAT
$(sed 's/.*) //' "/proc/$pid/stat")
STAT
  if [ "$pid" = 1 ] || [ "$session" = "$(sed 's/.*) //' /proc/1/stat | cut -d ' ' -f 4)" ]; then
    echo "$1 is the main process of a container, which would end with it: upgrade the image instead."
  elif grep -Eq 'supervis|runsv' "/proc/$parent/comm"; then
    echo "$1 runs under $(cat "/proc/$parent/comm"), which Belay can't restart it through."
  fi
}

plain_detach() { (setsid /bin/sh "$WORK/host.sh" "${1:-work}" </dev/null >/dev/null 2>&1 7<&- 9<&- &); }

# cron brings the guard back after a kill or a reboot, and init's own links after a reboot.
plain_arm() {
  again="[ ! -e $WORK/host.sh ] || setsid /bin/sh $WORK/host.sh guard </dev/null >/dev/null 2>&1 &"
  [ ! -d /etc/cron.d ] || printf '%s root %s\n' '@reboot' "$again" '* * * * *' "$again" >"/etc/cron.d/$GUARD"
  for level in /etc/rc[2-5].d; do
    [ -d "$level" ] && printf '#!/bin/sh\n%s\n' "$again" >"$level/S99$GUARD" && chmod +x "$level/S99$GUARD"
  done
  flush /etc/cron.d /etc/rc[2-5].d "/etc/cron.d/$GUARD" /etc/rc[2-5].d/"S99$GUARD"
  plain_detach guard
}

plain_disarm() { rm -f "/etc/cron.d/$GUARD" /etc/rc[2-5].d/"S99$GUARD"; }
