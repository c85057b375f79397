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

names_in() { for each in $1; do echo "${each%%=*}"; done | xargs; }

# The upstream release in each package version read: no epoch, revision or suffix, and 3008.0 as 3008.
releases() { sed -E 's/^[0-9]+://; s/[-~.]?rc/rc/; s/[-+~].*//; s/(\.0)+(rc|$)/\2/'; }

# The newest package of the target release that is on offer. A target such as 3008.1-1 names the revision too.
target_package() {
  goal=$(echo "$TO" | releases)
  for offer in $(pkg offered "$AGENT_PACKAGE"); do
    case $TO in *-*) case ${offer#*:} in "$TO" | "$TO"[!0-9]*) ;; *) continue ;; esac ;; esac
    [ "$(echo "$offer" | releases)" = "$goal" ] && echo "$offer" && return
  done
}

# What a package manager's output complains of, in its own words, on one line and without the passwords of URLs.
complaint() {
  awk '/[^ ]/ { last = $0 }
    tolower($0) ~ /^(e:|w:|>>>|[0-9]+\. | +- )|error|problem|no (match|package)|requires:|exclude|is invalid/ &&
      !seen[$0]++ && found++ < 3 { print }
    END { if (!found) print last }' | sed -E 's|://[^/@ ]*@|://|g' | tr -s ' \n' ' ' | cut -c 1-400 | sed 's/^ //; s/ $//'
}

# `complain_if PATTERN COMMAND…` prints a command's complaint, if it fails or says something that fits the pattern.
complain_if() {
  alarm=$1
  shift
  if ! said=$("$@" 2>&1) || echo "$said" | grep -Eq "$alarm"; then echo "$said" | complaint; fi
}

# "pid (name)" of a process that has a file open whose path fits a pattern.
holder_of() {
  holder=$(find /proc/[0-9]*/fd -lname "$1" 2>/dev/null | cut -d / -f 3 | while read -r pid; do
    in_our_system "$pid" && echo "$pid" && break
  done)
  [ -n "$holder" ] && echo "process $holder ($(cat "/proc/$holder/comm"))"
}

# Containers' processes show in their host's /proc too.
in_our_system() { [ "$(readlink "/proc/$1/ns/pid")" = "$(readlink /proc/self/ns/pid)" ]; }
