# shellcheck shell=sh
# `pkg VERB…` calls the function MANAGER_VERB of the first of PACKAGE_MANAGERS that holds the agent's package.

pkg() {
  pkg_verb=$1
  shift
  [ -n "$MANAGER" ] || find_manager || return
  "${MANAGER}_$pkg_verb" "$@"
}

find_manager() {
  for MANAGER in $PACKAGE_MANAGERS; do
    [ -n "$("${MANAGER}_version" "$AGENT_PACKAGE" 2>/dev/null)" ] && return
  done
  MANAGER=
  return 1
}

# The agent's installed packages, as NAME=VERSION words on one line.
installed() {
  for name in $AGENT_PACKAGES; do
    version=$(pkg version "$name")
    [ -z "$version" ] || printf '%s=%s\n' "$name" "$version"
  done | xargs
}

package_facts() {
  find_manager || return 0
  say type "$(pkg type)"
  say package "$(pkg version "$AGENT_PACKAGE")"
  for name in $(names_in "$(installed)"); do say installed "$name"; done
}

names_in() { for each in $1; do echo "${each%%=*}"; done | xargs; }

# "pid (name)" of a process that has a file open whose path fits a pattern.
holder_of() {
  holder=$(find /proc/[0-9]*/fd -lname "$1" 2>/dev/null | cut -d / -f 3 | while read -r pid; do
    in_our_system "$pid" && echo "$pid" && break
  done)
  [ -n "$holder" ] && echo "process $holder ($(cat "/proc/$holder/comm"))"
}

# Containers' processes show in their host's /proc too.
in_our_system() { [ "$(readlink "/proc/$1/ns/pid")" = "$(readlink /proc/self/ns/pid)" ]; }
