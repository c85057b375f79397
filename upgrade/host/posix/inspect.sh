# shellcheck shell=sh
# Preflight. It changes nothing. Each action adds checks of its own, as `look_closer`.

identity() { { uname -n && cat /etc/machine-id; } 2>/dev/null | cksum | cut -d ' ' -f 1; }

# The last line shows that no check was cut short.
belay_inspect() {
  look_around
  say inspected yes
}

look_around() {
  say clock "$(now)"
  say identity "$(identity)"
  say daemon "$DAEMON"
  say boot "$(boot_id)"
  if [ "$(id -u)" != 0 ]; then
    say problem "Belay's commands run as $(id -un) there, and the $ACTION needs root."
    return
  fi
  if has agent_stranger && stranger=$(agent_stranger); then
    say problem "$stranger"
    return
  fi
  for tool in awk flock setsid timeout; do has "$tool" || say problem "It lacks the command $tool: install it."; done
  [ -z "$(get armed)" ] || say problem "$(other_run)"
  [ -d /run/systemd/system ] || [ -n "$(processes_named cron)$(processes_named crond)" ] ||
    say note "With neither systemd nor cron, nothing starts the guard again if it is killed."
  package_facts
  look_closer
}

other_run() { echo "Another $(get action | grep . || echo upgrade) (run $(get run)) is under way there: wait for it to end."; }
