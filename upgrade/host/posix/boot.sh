# shellcheck shell=sh
# The further verbs of `svc` that a restart and a reboot need, with systemd and without.

systemd_start_obstacles() {
  case $(systemd_show "$1" LoadState) in
  masked) ;;
  not-found) echo "There is no unit $1, so Belay can't start it again." ;;
  *)
    # systemd itself may still hold an older text of the unit.
    LC_ALL=C timeout 30 systemd-analyze verify --man=no "$1.service" 2>&1 | grep -E "^$1\.service: .*(not executable|Refusing)" |
      head -n 1 | sed "s/^[^ ]* /The unit $1 would not start again. /; s/[^.]\$/&./"
    ;;
  esac
}

# systemd does not notice every new or removed drop-in by itself.
systemd_reload() { systemctl daemon-reload; }
systemd_starts_at_boot() { [ "$(systemctl is-enabled "$1" 2>/dev/null)" = enabled ]; }
systemd_is_booting() { systemctl is-system-running | grep -Eq 'initializing|starting'; }
systemd_is_going_down() { ! systemctl is-system-running | grep -Eq 'initializing|starting|running|degraded|maintenance'; }
systemd_reboot() { systemctl reboot; }

# systemctl lets root pass such a lock.
systemd_inhibitor() {
  systemd-inhibit --list --no-legend --no-pager 2>/dev/null |
    awk '$NF == "block" && /[ :]shutdown[ :]/ { print $1 " kept the system from shutting down."; exit }'
}

plain_start_obstacles() { :; }
plain_reload() { :; }
plain_starts_at_boot() { [ -n "$(find /etc/rc[2-5].d/ /etc/runlevels -name "S??$1" -o -name "$1" 2>/dev/null)" ]; }
plain_is_booting() { false; }
plain_is_going_down() { runlevel 2>/dev/null | grep -q '[06]$'; }
plain_reboot() { reboot; }
plain_inhibitor() { :; }
