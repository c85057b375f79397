# shellcheck shell=sh
# The minion's highstate and schedule: what they would run, the hold on them, and the proof that they still work.
# SALT_STATES holds salt-states.py.

STATES_SECONDS=150
# Read after Salt's own _schedule.conf.
HOLD=$AGENT_CONFIG/minion.d/zzz-belay-hold.conf

# states_step VERB WORD prints the lines of salt-states.py. They end with `done`, or else with `trouble`.
states_step() (
  cd / && exec 7<&- || exit
  # With the worker's lock, a hold that outlives a killed worker can't come after the guard has ended it.
  [ "$1" = hold ] || exec 9<&-
  export_all "$(salt_environment 'PYTHONPATH|SALT_[A-Z_]+')"
  # shellcheck disable=SC2046
  said=$(printf '%s\n' "$SALT_STATES" | timeout -k 5 "$STATES_SECONDS" $(salt_python) - "$1" "$AGENT_CONFIG" "$2" 2>&1)
  [ $? != 124 ] || said="It took over $STATES_SECONDS s"
  printf '%s\n' "$said" | grep -aE '^(uses|supplies|wants|keeps|fails|empty|baseline|broken|done|trouble)='
  printf '%s\n' "$said" | grep -aEq '^(done|trouble)=' || say trouble "$(printf '%s\n' "$said" | tail -n 1 | cut -c 1-200)"
)

# A minion keeps a copy of each SLS file that it has rendered, for preflight too.
has_states() { find "$1/files" -name '*.sls' 2>/dev/null | grep -q .; }

# Goes by those copies and by its last run, which asks nothing of the master.
states_facts() {
  cache=$(salt_setting cachedir /var/cache/salt/minion)
  signs='salt-(minion|common|master)|uptodate|pkg\.upgrade'
  if ! has_states "$cache"; then
    say states unknown
  elif grep -aEqs "$signs" "$cache/highstate.cache.p" || grep -rEqs --include='*.sls' --include='*.jinja' --include='*.yaml' "$signs" "$cache/files"; then
    say states may-move-salt
  else
    say states leave-salt
  fi
}

belay_states() {
  states_step survey "$TO"
  say surveyed yes
}

agent_prepare() {
  has_states "$(salt_cache)" ||
    grep -Eqs '^(startup_states:|[^#]*function: .?state\.)' "$AGENT_CONFIG/minion" "$AGENT_CONFIG"/minion.d/*.conf || return 0
  if [ -z "$ALLOW_BROKEN_HIGHSTATE" ]; then
    states_step baseline "" >"$WORK/states"
    sed -n 's/^trouble=/Its highstate is left out of the proof: /p' "$WORK/states"
    ! grep -q '^baseline=' "$WORK/states" || put doubt "Its highstate could not be compiled on $TO in time."
  fi
  mkdir -p "${HOLD%/*}"
  states_step hold "$HOLD" | sed -n 's/^trouble=/Its schedule could not be held: /p'
  [ ! -e "$HOLD" ] || log "Its scheduled state runs are held."
}

# Succeeds if what compiled before still does. A master that is away proves nothing, and one error may be its hiccup.
agent_settle_doubt() {
  said=$(states_step prove "$(sed -n 's/^baseline=//p' "$WORK/states")")
  printf '%s\n' "$said"
  broken=$(printf '%s\n' "$said" | awk -F '\t' -v to="$TO" 'sub(/^broken=/, "") { printf "%s on %s: %s.", $1, to, $2; exit }')
  if [ -n "$broken" ]; then
    [ -z "$(get broken)" ] || send_back "$broken"
    put broken yes
    put doubt "$broken"
    return 1
  fi
  trouble=$(printf '%s\n' "$said" | sed -n 's/^trouble=//p')
  [ -z "$trouble" ] || put doubt "Its highstate could not be compiled on $TO: $trouble."
  [ -z "$trouble" ]
}

# A daemon saves its schedule whenever a job changes, and the hold with it.
forget_saved_hold() {
  saved=${HOLD%/*}/_schedule.conf
  grep -Eqs '^(  |schedule: \{)enabled: ' "$saved" || return 0
  sed -i -E '/^  enabled: (true|false)$/d; s/^schedule: \{enabled: (true|false)\}$/schedule:/' "$saved"
  [ "$(cat "$saved")" != schedule: ] || echo 'schedule: {}' >"$saved"
}

agent_release() {
  is_paused=$(get paused)
  if grep -qs '^schedule:' "$HOLD"; then is_paused=yes && put paused yes && flush "$WORK"; fi
  rm -f "$HOLD" "$HOLD.new"
  [ -n "$is_paused" ] || return 0
  log "Its schedule is let go."
  forget_saved_hold
  if svc is_down "$AGENT_SERVICE" || states_step release "" | grep '^trouble='; then
    halt_service "$AGENT_SERVICE"
    forget_saved_hold
    svc start "$AGENT_SERVICE"
  fi
  forget_saved_hold
  flush "${HOLD%/*}" "$saved"
}

# The job that a process runs, if any. Salt's record of a job is MessagePack, where a number has three spellings.
agent_job_of() {
  for job in "$(salt_cache)"/proc/*; do
    od -An -v -tx1 "$job" 2>/dev/null | tr -d ' \n' | grep -Eq "a3706964($(printf 'cc%02x|cd%04x|ce%08x' "$1" "$1" "$1"))" || continue
    user=$(job_field user "$job")
    echo "the Salt job ${job##*/} ($(job_field fun "$job")${user:+, sent by $user})"
    return 0
  done
  return 1
}

job_field() { LC_ALL=C sed -nE "s/.*[^ -~]$1[^ -~]([A-Za-z0-9_.@-]+).*/\\1/p" "$2" | head -n 1; }
