# shellcheck shell=sh disable=SC2086,SC2046
# dpkg and apt. Lists of packages are words without spaces, and are split on purpose.

# Runs an apt command on the indexes in $INDEX, so that the host's own stay as they are.
deb_apt() {
  apt_tool=$1
  shift
  LC_ALL=C DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 APT_LISTCHANGES_FRONTEND=none \
    "$apt_tool" -c "$INDEX/apt.conf" "$@"
}

deb_get() {
  deb_apt apt-get install -y -q --no-remove --no-install-recommends --allow-downgrades --allow-change-held-packages "$@"
}

deb_refresh() {
  mkdir -p "$INDEX/lists/partial" "$INDEX/cache/archives/partial" || return
  cat >"$INDEX/apt.conf" <<CONF || return
Dir::State::lists "$INDEX/lists";
Dir::Cache "$INDEX/cache";
Dir::Cache::archives "$INDEX/cache/archives";
Dir::Cache::pkgcache "pkgcache.bin";
Acquire::Languages "none";
Acquire::Retries "2";
Acquire::http::Timeout "30";
DPkg::Lock::Timeout "60";
DPkg::Use-Pty "false";
DPkg::Options { "--force-confdef"; "--force-confold"; };
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
CONF
  # A dead source of something else is no reason to stop; a missing version will say so.
  deb_apt apt-get update -q 2>&1 | grep -E '^(E:|W: (Failed|GPG))' | complaint
}

deb_offered() {
  deb_apt apt-cache madison "$1" | awk -F ' *[|] *' '$3 !~ /Sources$/ && !seen[$2]++ { print $2 }'
}

deb_candidate() { deb_apt apt-cache policy "$1" | awk '$1 == "Candidate:" { print $2 }'; }

deb_obstacles() {
  apt_other_pin && return
  trial=$(deb_get --simulate $1 2>&1) ||
    echo "apt can't install it: $(echo "$trial" | grep -E '^E:|Depends:|Conflicts:|Breaks:' | head -n 3 | tr -s ' \n' ' ')"
}

deb_size() {
  deb_apt apt-cache show $1 | awk '
    $1 == "Package:" { is_new = !seen[$2]++ }
    is_new && $1 == "Size:" { total += $2 / 1024 }
    is_new && $1 == "Installed-Size:" { total += $2 }
    END { printf "%d\n", total }'
}

# The last apt command of this run's time that changed the agent's package, unless that was Belay's own.
deb_last_change() {
  [ -n "$(find /var/log/apt/history.log -newer "$WORK/accepted" 2>/dev/null)" ] || return 0
  awk -v name=" $AGENT_PACKAGE:" -v own="$WORK" '
    /^Start-Date: / { command = user = "" }
    /^Commandline: / { command = substr($0, 14); gsub(/ -o ?[^ ]+|:\/\/[^ ]*/, "", command); is_own = index($0, own) }
    /^Requested-By: / { user = ", run by " $2 }
    /^(Upgrade|Downgrade): / && index($0, name) { last = is_own || command == "" ? "" : "the command " substr(command, 1, 120) user }
    END { print last }' /var/log/apt/history.log
}

deb_damage() {
  if [ -n "$(ls /var/lib/dpkg/updates)" ]; then
    echo "dpkg was interrupted: run dpkg --configure -a."
    return
  fi
  broken=$(dpkg-query -W -f '${Status} ${Package}\n' $1 2>/dev/null |
    awk '$2 != "ok" || $3 ~ /^(half-|unpacked)/ { print $4 }' | head -n 5 | xargs)
  [ -z "$broken" ] || echo "dpkg has not finished with $broken: run dpkg --configure -a."
}

deb_held() { dpkg-query -W -f '${Status} ${Package}\n' $1 | awk '$1 == "hold" { print $4 }'; }

deb_save_marks() {
  deb_held "$1" >"$WORK/held" && apt-mark showauto $1 >"$WORK/automatic"
}

deb_restore_marks() {
  [ ! -s "$WORK/held" ] || apt-mark hold $(cat "$WORK/held")
  [ ! -s "$WORK/automatic" ] || apt-mark auto $(cat "$WORK/automatic")
}

# apt checks each file against the source's index.
deb_download_new() { deb_get --download-only $1; }

deb_download_old() {
  mkdir -p "$WORK/old" && (cd "$WORK/old" && deb_apt apt-get download -q -o APT::Sandbox::User=root $1)
}

deb_install_new() {
  [ -z "$(deb_damage "")" ] || deb_dpkg --configure -a
  deb_get $1
}

deb_install_old() {
  # Unpacking over a half-installed package mends it. What else was cut short is configured after.
  deb_dpkg --install "$WORK"/old/*.deb
  deb_dpkg --configure -a
}

deb_dpkg() { DEBIAN_FRONTEND=noninteractive dpkg --force-confdef --force-confold "$@"; }

# postinst runs once every file is in place, so a daemon that it restarted is wholly new.
deb_restarts_cleanly() { true; }
