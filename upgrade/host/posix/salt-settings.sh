# shellcheck shell=sh
# What a restart and a reboot ask of Salt. SALT_SETTINGS holds salt-settings.py.

# The daemon's own word on its id and its master. Over Ansible there is none, and nothing depends on either.
live_word() { if is_ours; then get live; else echo "$LIVE"; fi; }

agent_read_settings() (
  cd / || exit
  export_all "$(salt_environment 'PYTHONPATH|SALT_[A-Z_]+')"
  # shellcheck disable=SC2046
  said=$(printf '%s\n' "$SALT_SETTINGS" | timeout -k 5 60 $(salt_python) - "$AGENT_CONFIG" "$(live_word)" 2>&1 7<&- 9<&-)
  printf '%s\n' "$said" | grep -aE '^[a-z_]+='
  printf '%s\n' "$said" | grep -aEq '^(read|fault)=' || say fault "Salt's Python says: $(printf '%s\n' "$said" | tail -n 1 | cut -c 1-200)"
  for each in minion_id $SETTINGS; do say keep "$AGENT_CONFIG/$each"; done
)

# Each of these would leave a minion that Belay never hears again, with no older settings to go back to.
agent_start_obstacles() {
  if [ -n "$(setting renamed)" ]; then
    echo "Its settings now give it the id $(setting id), which its daemon doesn't have: put the old one back first."
  elif [ -n "$(setting closed)" ]; then
    echo "With the settings on its disk it would not reach its master: mend them first. $(setting closed)"
  elif [ -n "$(setting moved)" ]; then
    echo "Its settings now name $(setting master | xargs), which is not the master that its daemon has: put the old one back first."
  elif [ -n "$(setting keyless)" ]; then
    echo "Its key is gone from its disk, so the master would refuse the next daemon: put it back first."
  elif ! agent_reaches_server 2>/dev/null; then
    echo "With the settings and keys on its disk, salt-call test.ping fails there, and so would the next daemon: mend that first."
  fi
}

agent_note_health() { note_ports; }

# salt-call keeps the worker's lock, so that a guard can't put settings back while a state still writes them.
agent_apply() (
  cd / && umask 077 && : >"$WORK/applied" && umask 022 || exit
  export_all "$(salt_environment 'PYTHONPATH|SALT_[A-Z_]+')"
  timeout -k 5 "$DEADLINE" salt-call --retcode-passthrough --no-color -l quiet --out highstate --state-output full \
    state.apply "$APPLY" queue=True >"$WORK/applied" 2>&1 7<&-
  status=$?
  # The changes can quote a secret, and anybody may read the log.
  grep -aE '^ *(ID|Function|Result): |^(Succeeded|Failed): ' "$WORK/applied" >&2
  [ $status != 0 ] || exit 0
  if [ $status = 124 ] || [ $status = 137 ]; then
    echo "The SLS $APPLY did not end within $DEADLINE s."
  elif grep -aq '^ *Result: False' "$WORK/applied"; then
    echo "The SLS $APPLY failed. $(gist "$WORK/applied")"
  else
    echo "The SLS $APPLY failed. $(grep -aEv '^(local:|-*| *Data failed to compile:)$' "$WORK/applied" | head -n 1 | sed 's/^[ -]*//; s/\.$//' | cut -c 1-300)."
  fi
  exit 1
)

# Prints a sentence, and fails, if the minion would come up where Belay is not listening.
agent_judge_move() {
  [ -n "$(live_word)" ] || return 0
  if [ -n "$(setting renamed)" ] && [ -z "$NEW_ID" ]; then
    echo "The SLS $APPLY gives it the id $(setting id), under which Belay would not hear it: pass --new-id." && return 1
  elif [ -z "$(setting renamed)" ] && [ -n "$NEW_ID" ]; then
    echo "The SLS $APPLY did not change its id." && return 1
  fi
  # A master that lets it in may still be the wrong one, so the host's own check can't keep a move.
  place="as $(setting id) on $(setting master | xargs)"
  if [ -n "$NEW_ID$NEW_CONNECTION" ]; then
    put unproved "Belay did not hear it $place in time." && put remark "It now answers $place."
  elif [ -n "$(setting moved)" ]; then
    put unproved "Belay did not hear it $place in time. If that is another master, pass --new-connection."
  fi
}

# Between the old daemon and the next.
agent_expect_daemon() {
  # With cached grains a new daemon would report the old one's pid.
  rm -f "$(salt_cache)/grains.cache.p" "$(setting cachedir)/grains.cache.p"
  [ ! -s "$WORK/ports" ] || printf '%04X\n' "$(setting publish_port)" >>"$WORK/ports"
  put logged "$(stat -c %s "$(setting log_file)" 2>/dev/null || echo 0)"
}

# The new daemon's last error, from its log or else from what it printed. asyncio's complaint follows any stop.
agent_complaint() {
  said=$({
    journalctl -q -o cat --since "@$(get began)" "_SYSTEMD_UNIT=$AGENT_SERVICE.service" | grep -aiE 'error|critical|exception'
    tail -c "+$(($(get logged) + 1))" "$(setting log_file)" | grep -aE '\[(ERROR|CRITICAL) *\]'
  } 2>/dev/null | grep -av 'Task was destroyed' | tail -n 1 | sed -E 's/.*\[(ERROR|CRITICAL) *\](\[[0-9]+\])? *//; s/[.! ]+$//' | cut -c 1-300)
  echo "${said:+The minion said: $said. }$(setting closed)"
}
