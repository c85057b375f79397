# shellcheck shell=sh
# What a host keeps about a run. The order's variables (RUN, TO, DEADLINE…) come before this text.

PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:$PATH
umask 022
ACTION=${ACTION:-upgrade}
LOGS=/var/log/belay
LOG=$LOGS/$RUN.log
# Exists only during a run. Whoever is in charge of the packages holds a lock on it.
WORK=/var/lib/belay-upgrade

now() { date +%s; }
boot_id() { cat /proc/sys/kernel/random/boot_id; }
has() { command -v "$1" >/dev/null 2>&1; }
say() { printf '%s=%s\n' "$1" "$(printf %s "$2" | tr '\n' ' ')"; }
log() { printf '[belay %s] %s\n' "$(date -u +%Y-%m-%dT%H:%M:%SZ)" "$(printf %s "$*" | tr '\n' ' ')" >>"$LOG"; }
flush() { timeout 60 sync "$@" 2>/dev/null; }

# Small values are kept as links, which are written in one step and need no room on a full disk.
get() { readlink "$WORK/$1" 2>/dev/null; }
put() { ln -sfn "$2" "$WORK/$1.new" && mv -fT "$WORK/$1.new" "$WORK/$1"; }
is_ours() { [ "$(get run)" = "$RUN" ]; }

enter() {
  put phase "$1" || return
  log "phase $*"
  flush "$WORK" "$LOG"
  return 0
}

last_entry() { sed -n 's/.*\[belay [0-9TZ:-]*\] phase //p' "$LOG" 2>/dev/null | tail -n 1; }

phase() {
  if is_ours; then get phase; else last_entry | cut -d ' ' -f 1; fi
}

# `decide keep` or `decide back REASON`. The first verdict stands, so a confirmation can't cross a rollback.
decide() {
  ln -sT "$1" "$WORK/verdict" 2>/dev/null || return
  [ -z "$2" ] || put why "$2"
  flush "$WORK"
}

# Runs a command while no other order is being accepted or cancelled.
in_turn() {
  mkdir -p "$LOGS" && { flock -w 60 8 && "$@" 8<&-; } 8<"$LOGS"
}

# A run whose worker died before it armed the guard has changed nothing, and nobody else will clear it.
clear_abandoned() {
  [ -d "$WORK" ] && [ -z "$(get armed)" ] && flock -n "$WORK" true && rm -rf "$WORK"
}

belay_status() {
  say phase "$(phase)"
  say reason "$(last_entry | cut -s -d ' ' -f 2-)"
  say daemon "$DAEMON"
  say boot "$(boot_id)"
  say package "$(pkg version "$AGENT_PACKAGE")"
  if is_ours && [ -n "$(get began)" ]; then say installing_for $(($(now) - $(get began))); fi
}
