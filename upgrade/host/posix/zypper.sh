# shellcheck shell=sh disable=SC2086
# zypper. rpm.sh calls these.

ZYPPER_LOCKS=/etc/zypp/locks

# With a cache of its own, and a copy of the locks in which the holds are lifted.
zypper_run() {
  LC_ALL=C ZYPP_CONF="$INDEX/zypp.conf" ZYPP_LOCK_TIMEOUT=60 zypper --non-interactive --cache-dir "$INDEX/cache" "$@"
}

zypper_get() { zypper_run --no-refresh install --oldpackage --no-recommends --no-force-resolution "$@"; }

# `zypper_locks held NAMES` lists those under a hold, which is a lock that names no version.
# `zypper_locks others NAMES` prints all other locks.
zypper_locks() {
  [ ! -e "$ZYPPER_LOCKS" ] || awk -v RS= -v want="$1" -v names="$2" '{
    is_hold = 0
    if ($0 !~ /(^|\n)version:/ && match($0, /solvable_name: *[^ \n]+/)) {
      glob = substr($0, RSTART, RLENGTH)
      sub(/^solvable_name: */, "", glob); gsub(/[.+]/, "[&]", glob); gsub(/[*]/, ".*", glob); gsub(/[?]/, ".", glob)
      count = split(names, list, " ")
      for (each = 1; each <= count; each++) if (list[each] ~ "^" glob "$") { is_hold = 1; if (want == "held") print list[each] }
    }
    if (want == "others" && !is_hold) print $0 "\n"
  }' "$ZYPPER_LOCKS"
}

zypper_held() { zypper_locks held "$1" | sort -u; }

zypper_refresh() {
  zypper_locks others "$(names_in "$(installed)")" >"$INDEX/locks"
  { cat /etc/zypp/zypp.conf 2>/dev/null; printf '\n[main]\nlocksfile.path = %s\n' "$INDEX/locks"; } >"$INDEX/zypp.conf"
  complain_if '^Repository .* is invalid|^Skipping' zypper_run refresh
}

zypper_list() {
  zypper_run --no-refresh search --details --match-exact --type package $1 |
    awk -F ' *[|] *' '$3 == "package" && $6 !~ /System Packages/ { print $2, $4 }'
}

zypper_obstacles() {
  trial=$(zypper_get --dry-run $1 2>&1) && return
  if echo "$trial" | grep -q 'remove lock'; then
    echo "A lock keeps out ${1##* }: change it in $ZYPPER_LOCKS." | tr '=' ' '
  else
    echo "zypper can't install it: $(echo "$trial" | complaint)"
  fi
}

# zypper takes no notice of a repo section's exclude, and its own locks are never changed.
zypper_pins() { true; }
zypper_lift_pins() { true; }

# zypper checks each file against the source's index, and its signature.
zypper_download_new() { zypper_get --download-only $1; }
zypper_download_old() { zypper_run --pkg-cache-dir "$WORK/old" --no-refresh download $1; }
zypper_install() { zypper_get $1; }
