# shellcheck shell=sh
# The packages that salt-pip installed, which a new bundled Python does not see. SALT_PIP holds salt-pip.py, which
# a host is sent only if it has such packages.

PIP_TRIAL_SECONDS=120
SALT_SETUP_FILES="/etc/default/salt-setup /etc/sysconfig/salt-minion-setup"
# SALT_ONEDIR_HARDEN gives each daemon a folder here.
HARDENED_HOMES=/var/lib/salt

pip_environment() { salt_environment 'PIP_[A-Z_]+|SALT_EXTRAS_DIR'; }

pip_named_folders() {
  echo "$SALT_EXTRAS_DIR"
  pip_environment | sed -n 's/^SALT_EXTRAS_DIR=//p'
  for setup in $SALT_SETUP_FILES; do
    # shellcheck disable=SC1090
    [ ! -f "$setup" ] || (. "$setup" >/dev/null && echo "$SALT_EXTRAS_DIR")
  done
}

pip_holds_packages() { [ -n "$(find "$1/" -maxdepth 1 -name '*.*-info' 2>/dev/null)" ]; }

# The folder that the minion reads, where the packages of ADD_PIP go.
pip_home() {
  if [ -n "$(find "$HARDENED_HOMES/minion" -maxdepth 1 -name 'extras-3.*' 2>/dev/null)" ]; then home=$HARDENED_HOMES/minion; else home=$AGENT_HOME; fi
  { pip_named_folders && echo "$home/extras-3.N"; } | sed 's,/*$,,' | grep . | head -n 1
}

pip_folders() { { pip_filled_folders && [ -n "$ADD_PIP" ] && pip_home; } | awk '!seen[$0]++'; }

# Each folder that holds packages, with 3.N in place of a version that follows the Python.
pip_filled_folders() {
  python=$(timeout 30 "$AGENT_HOME/bin/python3" -Sc 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null) || return 0
  named=$(pip_named_folders | sed 's,/*$,,' | grep . | sort -u)
  echo "$named" | while read -r folder; do [ -n "$folder" ] && pip_holds_packages "$folder" && echo "$folder"; done
  for folder in "$AGENT_HOME/extras-$python" "$HARDENED_HOMES"/*/"extras-$python"; do
    echo "$named" | grep -qFx "$folder" || ! pip_holds_packages "$folder" || echo "${folder%"$python"}3.N"
  done
}

# pip_step SECONDS VERB FOLDER prints the lines of salt-pip.py, and a problem if that didn't come to its end.
pip_step() (
  cd / && unset PYTHONPATH || exit
  [ -n "$SALT_PIP" ] || { say problem "The salt-pip packages in $3 came after the order: run the upgrade again." && exit; }
  export_all "$(pip_environment)"
  added=
  if [ -n "$ADD_PIP" ] && [ "$3" = "$(pip_home)" ] && [ "$(get phase)" != rolling-back ]; then added=$ADD_PIP; fi
  state=$WORK/pip/$(echo "$3" | cksum | cut -d ' ' -f 1)
  said=$(printf '%s\n' "$SALT_PIP" |
    BELAY_PIP=$added timeout -k 5 "$1" "$AGENT_HOME/bin/python3" -IB - "$2" "$3" "$state" "$TO" "$AGENT_CONFIG" 2>&1 7<&- 9<&-)
  status=$?
  echo "$said" | grep -E '^(extra|supplies|note|problem|changed)='
  [ "$2" != restore ] || echo "$said" >&2
  cause=$(echo "$said" | tail -n 1 | cut -c 1-200)
  [ "$status" != 124 ] || cause="It took over $1 s."
  if [ "$status" != 0 ] && [ -n "$added" ]; then
    say problem "Belay can't install $added with the pip of $AGENT_HOME. $cause"
  elif [ "$status" != 0 ]; then
    say problem "Belay can't carry over the salt-pip packages in $3: pass --skip-salt-pip to go without. $cause"
  fi
)

pip_facts() {
  pip_folders | while read -r folder; do
    if [ -z "$SKIP_SALT_PIP" ]; then
      pip_step "$PIP_TRIAL_SECONDS" try "$folder"
    else
      pip_step "$PIP_TRIAL_SECONDS" skip "$folder" | grep -v '^problem='
    fi
  done
}

# Hours can lie between preflight and a host's wave.
pip_obstacles() { [ -n "$SKIP_SALT_PIP" ] || pip_facts | sed -n 's/^problem=//p'; }

pip_each() { while read -r folder; do pip_step "$DEADLINE" "$1" "$folder"; done <"$WORK/extras"; }

pip_save() {
  { [ -n "$SKIP_SALT_PIP" ] || pip_folders; } >"$WORK/extras"
  [ -e "$WORK/extras" ] && ! pip_each save | sed 's/^problem=/Error: /' | grep '^Error: '
}

# Prints a sentence, and fails, if the new Python stays without them.
pip_restore() {
  said=$(pip_each restore)
  [ -z "$said" ] || { needs_restart && flush; }
  ! echo "$said" | sed -n 's/^problem=//p' | grep .
}
