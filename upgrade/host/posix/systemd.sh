# shellcheck shell=sh
# Services, the worker and the guard on a host with systemd.

systemd_show() { systemctl show -p "$2" "$1" | cut -d = -f 2-; }
systemd_pid() { systemd_show "$1" MainPID | grep -v '^0$'; }
systemd_is_down() { systemd_show "$1" ActiveState | grep -Eq '^(inactive|failed)$'; }
systemd_stop() { systemctl stop --no-block "$1"; }

systemd_start() {
  [ "$(systemd_show "$1" NeedDaemonReload)" = no ] || systemctl daemon-reload
  systemctl reset-failed "$1" 2>/dev/null
  systemctl start --no-block "$1"
}

systemd_processes() {
  for pid in $(processes_named "$1"); do
    grep -qs "/$1\.service\$" "/proc/$pid/cgroup" && echo "$pid"
  done
}

systemd_obstacles() {
  if [ "$(systemd_show "$1" LoadState)" = masked ]; then
    echo "The unit $1 is masked, so it could not be started again: unmask it."
  elif systemd_is_down "$1" && [ -n "$(processes_named "$1")" ]; then
    echo "$1 runs outside its systemd unit, so Belay can't restart it: start it with systemctl."
  fi
}

# KillMode=process lets a package manager finish even if the script that started it is killed.
systemd_detach() { systemd-run --quiet --unit "belay-upgrade-$RUN" -p KillMode=process /bin/sh "$WORK/host.sh" work; }

systemd_arm() {
  cat >"/etc/systemd/system/$GUARD.service" <<UNIT || return
[Unit]
Description=Belay's guard for the $ACTION of $AGENT_SERVICE
After=network.target
ConditionPathExists=$WORK/host.sh

[Service]
ExecStart=/bin/sh $WORK/host.sh guard
Restart=always
RestartSec=5
KillMode=process
UNIT
  wants=/etc/systemd/system/multi-user.target.wants
  mkdir -p "$wants" && ln -sf "../$GUARD.service" "$wants/" &&
    flush "/etc/systemd/system/$GUARD.service" /etc/systemd/system "$wants"
  [ -e "$wants/$GUARD.service" ] && systemctl start "$GUARD"
}

systemd_disarm() {
  # The guard may be the one that runs this, and must live to clear up.
  trap '' TERM
  systemctl stop --no-block "$GUARD"
  rm -f "/etc/systemd/system/multi-user.target.wants/$GUARD.service" "/etc/systemd/system/$GUARD.service"
  systemctl reset-failed "belay-upgrade-$RUN" "$GUARD" 2>/dev/null
  systemctl daemon-reload
}
