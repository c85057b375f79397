# shellcheck shell=sh
# `svc VERB…` calls systemd_VERB, or plain_VERB on a host without systemd.

# shellcheck disable=SC2034
GUARD=belay-guard-$RUN

svc() {
  svc_verb=$1
  shift
  if [ -d /run/systemd/system ]; then "systemd_$svc_verb" "$@"; else "plain_$svc_verb" "$@"; fi
}

# Processes of the program NAME, run directly or by an interpreter.
processes_named() {
  grep -las -e "$1" /proc/[0-9]*/cmdline | cut -d / -f 3 | while read -r pid; do
    command_line "$pid" | grep -Eq "^([^ ]*/(python|ruby)[^ /]* )?([^ ]*/)?$1( |\$)" && in_our_system "$pid" && echo "$pid"
  done
}

command_line() { tr '\0' ' ' 2>/dev/null <"/proc/$1/cmdline"; }

# Stops a service within half a minute, with the workers that would keep its next daemon from starting.
halt_service() {
  svc stop "$1"
  await_down "$1" 20
  svc processes "$1" | xargs -r kill -KILL 2>/dev/null
  await_down "$1" 10
  agent_stopped "$1"
}

await_down() {
  given_up_at=$(($(now) + $2))
  until svc is_down "$1" || [ "$(now)" -gt "$given_up_at" ]; do sleep 0.2; done
}

restart_service() {
  log "Restarting $1."
  halt_service "$1"
  svc start "$1"
}

# The remote ports, in hex, of a service's established TCP connections.
remote_ports() {
  sockets=$(svc processes "$1" | while read -r pid; do
    find "/proc/$pid/fd" -lname 'socket:*' -printf '%l ' 2>/dev/null
  done)
  cat /proc/net/tcp /proc/net/tcp6 2>/dev/null |
    awk -v own="$sockets" '$4 == "01" && index(own, "[" $10 "]") { sub(/.*:/, "", $3); print $3 }' | sort -u
}
