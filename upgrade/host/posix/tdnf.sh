# shellcheck shell=sh disable=SC2086,SC2046,SC2016
# tdnf, of Photon OS and Azure Linux. rpm.sh calls these. It takes no notice of a repo section's exclude.

TDNF_SETTINGS=/etc/tdnf

# tdnf looks for its locks beside its settings, so a copy of that folder gives it a cache of its own and lifts the holds.
tdnf_run() { LC_ALL=C tdnf -c "$INDEX/tdnf/tdnf.conf" "$@"; }

tdnf_refresh() {
  cp -RL "$TDNF_SETTINGS" "$INDEX/tdnf" || return
  awk -v cache="$INDEX/cache" '!/^(cachedir|keepcache) *=/ { print } /^\[main\]/ { print "cachedir=" cache; print "keepcache=1" }' \
    "$TDNF_SETTINGS/tdnf.conf" >"$INDEX/tdnf/tdnf.conf"
  for file in $(existing "$TDNF_SETTINGS"/locks.d/*.conf); do
    grep -vFx "$(echo $AGENT_PACKAGES | xargs -n 1)" "$file" >"$INDEX/tdnf/locks.d/${file##*/}"
  done
  complain_if '^Error' tdnf_run -y makecache
}

tdnf_list() { tdnf_run --disableexcludes list available $1 | rpm_columns "$1"; }

# Its own excludes go by name alone.
tdnf_pins() {
  pins_awk '/^excludepkgs *=/ {
    for (each = split(substr($0, index($0, "=") + 1), words, " "); each > 0; each--)
      for (name in installed) if (fits(words[each], name)) { print "ban", here, "main", $0, ""; exit }
  }' "$TDNF_SETTINGS/tdnf.conf"
}

tdnf_lift_pins() { true; }
tdnf_held() { for name in $1; do grep -qsFx "$name" "$TDNF_SETTINGS"/locks.d/*.conf && echo "$name"; done; }
tdnf_obstacles() { tdnf_run --assumeno install $(dnf_words "$1") 2>&1 | rpm_trial tdnf; }
tdnf_download_new() { tdnf_run -y --downloadonly install $(dnf_words "$1"); }
tdnf_download_old() { tdnf_run -y --downloadonly --downloaddir="$WORK/old" reinstall $(dnf_words "$1"); }
tdnf_install() { tdnf_run -y -C install $(dnf_words "$1"); }
