# shellcheck shell=sh disable=SC2034
# The action `reboot`. It has no way back: the guard only sees to it that the agent starts, and records what happened.

CHANGE=reboot DONE=rebooted SINCE="after the reboot"

look_closer() {
  if [ -n "$IF_NEEDED" ]; then
    needs_reboot
    case $? in
    0) ;;
    1) say current "Its system asks for no reboot." && return ;;
    *) say problem "It has no needs-restarting to say whether it needs a reboot: install dnf-utils, or go without --if-needed." ;;
    esac
  fi
  boot_obstacles | while read -r line; do say problem "$line"; done
  check_settings
}

# Ends with 2 if there is no way to tell.
needs_reboot() {
  for flag in /run/reboot-required /run/reboot-needed; do [ ! -e $flag ] || return 0; done
  [ "$MANAGER" = rpm ] || { [ -z "$MANAGER" ] && ! has dpkg && has rpm; } || return 1
  if has zypper; then
    zypper --quiet needs-rebooting >/dev/null 2>&1
    case $? in 102) return 0 ;; 0) return 1 ;; *) return 2 ;; esac
  fi
  # Status 1 is also that of an error, such as a missing plugin.
  said=$(if has needs-restarting; then LC_ALL=C needs-restarting -r; else LC_ALL=C dnf needs-restarting -r; fi 2>&1) && return 1
  case $said in *"Reboot is required"*) return 0 ;; *) return 2 ;; esac
}

boot_obstacles() {
  for service in $AGENT_SERVICES; do
    # Belay itself judges a server that is installed as a package.
    [ "$service" = "$AGENT_SERVICE" ] || [ -n "$(pkg version "$service")" ] || svc is_down "$service" ||
      echo "It runs $service, which its agents depend on: reboot it by itself."
  done
  ! has_daemon || svc starts_at_boot "$AGENT_SERVICE" || echo "$AGENT_SERVICE would not start at boot: enable it first."
}

other_cause() { svc inhibitor; }

begin() {
  # The check comes first, so that nothing slow lies between the last look for running states and the reboot.
  check_settings_again
  wait_for_turn
  [ "$(phase)" != waiting ] || { check_settings_again && wait_for_turn; }
  problems=$(boot_obstacles)
  [ -z "$problems" ] || finish refused "$problems"
  if ! note_daemon || ! enter rebooting; then finish failed "The reboot could not be recorded. Is its disk full?"; fi
  agent_expect_daemon
  said=$(svc reboot 2>&1 7<&- 9<&-) || svc is_going_down || finish failed "Its system refused to reboot. ${said%.}."
}

go_on() {
  [ "$(phase)" = rebooting ] || return
  while [ "$(boot_id)" = "$(get boot)" ]; do
    if is_overdue && ! svc is_going_down; then
      finish failed "It did not reboot within $DEADLINE s: something cancelled the reboot, or holds it up."
    fi
    sleep 1
  done
  log "It has booted."
  # A service that waits for its turn is not down, and a health check would come too early.
  while svc is_booting && ! is_overdue && { [ -n "$VERIFY" ] || svc is_down "$AGENT_SERVICE"; }; do sleep 1; done
  revive || put remark "$AGENT_SERVICE did not start at boot, so the guard started it."
  await_proof
  return 0
}

go_back() {
  READING=$(agent_read_settings)
  agent_is_connected || put why "$(get why) $(agent_complaint)"
  finish failed "It rebooted, which can't be undone. $(get why)"
}
