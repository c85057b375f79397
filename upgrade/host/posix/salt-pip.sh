# shellcheck shell=sh
# The packages that salt-pip installed, which a new bundled Python does not see.

salt_extras_folder() {
  echo "$AGENT_HOME/extras-$(timeout 30 "$AGENT_HOME/bin/python3" -c 'import sys; print("%d.%d" % sys.version_info[:2])')"
}

# The packages that salt-pip installed, as requirements.
salt_extras() {
  [ -x "$AGENT_HOME/bin/python3" ] || return 0
  for info in "$(salt_extras_folder)"/*.dist-info; do
    [ -d "$info" ] && basename "$info" .dist-info | sed 's/-\([^-]*\)$/==\1/'
  done
  return 0
}

pip_facts() { for extra in $(salt_extras); do say extra "$extra"; done; }

pip_save() {
  salt_extras >"$WORK/extras" || return
  [ ! -s "$WORK/extras" ] || put extras_folder "$(salt_extras_folder)"
}

pip_restore() {
  [ -z "$SKIP_SALT_PIP" ] && [ -s "$WORK/extras" ] && [ "$(salt_extras_folder)" != "$(get extras_folder)" ] || return 0
  needs_restart
  timeout -k 5 "$DEADLINE" salt-pip install -r "$WORK/extras" 9<&- >&2 && return
  echo "salt-pip could not install $(xargs <"$WORK/extras") for the new Python."
  return 1
}
