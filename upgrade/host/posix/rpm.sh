# shellcheck shell=sh disable=SC2086,SC2046,SC2013
# rpm, under dnf, dnf5, yum, tdnf or zypper. Lists of packages are words without spaces, and are split on purpose.

# `rpm_front VERB…` calls the function of that tool's own file.
rpm_front() {
  rpm_verb=$1
  shift
  "$(rpm_tool)_$rpm_verb" "$@"
}

# `dnf` and `yum` are often links to another tool.
rpm_tool() {
  [ -d /etc/zypp/repos.d ] && has zypper && echo zypper && return
  case $(readlink -f "$(command -v dnf || command -v dnf5 || command -v tdnf)") in
  */dnf5) echo dnf5 ;;
  */tdnf) echo tdnf ;;
  *) echo dnf ;;
  esac
}

rpm_arch() { rpm -q --qf '%{ARCH}\n' "$AGENT_PACKAGE" | tail -n 1; }

# Each call to these tools takes seconds, so the offers are listed once, as NAME VERSION SECTION.
rpm_refresh() {
  mkdir -p "$INDEX" && rpm_front refresh | grep . && is_explained=yes
  rpm_front list "$AGENT_PACKAGES" >"$INDEX/offers" 2>"$INDEX/errors"
  [ -n "$is_explained" ] || [ -s "$INDEX/offers" ] || grep -iv 'No matching packages' "$INDEX/errors" | complaint
}

# The offers of these names in a listing. Long lines are wrapped, so this goes by words: NAME.ARCH, version, section.
rpm_columns() {
  tr -s ' ' '\n' | sed -nE "/^($(echo $1 | tr ' ' '|'))\\.(noarch|$(rpm_arch))\$/{s/\\.[^.]*\$//;N;N;s/\\n/ /gp}"
}

# `rpm_trial TOOL` reads what an install said that was answered with no, and prints why it would not have worked.
rpm_trial() {
  trial=$(cat)
  echo "$trial" | grep -Eq 'Operation aborted|Exiting on user|Nothing to do' && ! echo "$trial" | grep -Eq '^No (package|match)' ||
    echo "$1 can't install it: $(echo "$trial" | complaint)"
}

rpm_pins() { rpm_front pins; }
rpm_lift_pins() { rpm_front lift_pins; }
rpm_offered() { awk -v name="$1" '$1 == name { print $2 }' "$INDEX/offers" | sort -ruV; }
rpm_obstacles() { rpm_front obstacles "$1"; }

# By the installed release, and half as much again for the download.
rpm_size() { rpm -q --qf '%{SIZE}\n' $(names_in "$1") | awk '{ total += $1 } END { printf "%d\n", total * 1.5 / 1024 }'; }

rpm_damage() {
  twice=$(rpm -q --qf '=%{NAME}\n' ${1:-$AGENT_PACKAGES} | sed -n 's/^=//p' | uniq -d | xargs)
  if [ -n "$twice" ]; then
    echo "rpm lists $twice twice, so an upgrade was interrupted: remove the duplicates."
  elif is_ours && [ -n "$(get transaction)" ]; then
    echo "rpm was interrupted."
  fi
}

rpm_held() { rpm_front held "$1"; }

# A lock that names a version moves as a pin does, and no other is ever changed.
rpm_save_marks() { true; }
rpm_restore_marks() { true; }

# `rpm_files FOLDER OPTIONS…` runs rpm on every package file below a folder.
rpm_files() {
  rpm_folder=$1
  shift
  find "$rpm_folder" -name '*.rpm' -exec rpm "$@" {} +
}

rpm_download_new() { rpm_front download_new "$1" && rpm_files "$INDEX" -qpl --nosignature | sort >"$WORK/new.files"; }

# Whatever else the install replaces has to come back too, or the old packages would lack what they need.
rpm_download_old() {
  wanted=$(for name in $({ names_in "$1" | xargs -n 1 && rpm_files "$INDEX" -qp --nosignature --qf '%{NAME}\n'; } | sort -u); do
    version=$(rpm_version "$name")
    [ -z "$version" ] || echo "$name=$version"
  done | xargs)
  mkdir -p "$WORK/old" && rpm_front download_old "$wanted" && rpm_files "$WORK/old" -K --nosignature || return
  fingerprint='%{NAME} %{SHA1HEADER}\n'
  [ "$(rpm_files "$WORK/old" -qp --nosignature --qf "$fingerprint" | sort -u)" = "$(rpm -q --qf "$fingerprint" $(names_in "$wanted") | sort -u)" ] && return
  echo "Error: they are not the ones that are installed."
  return 1
}

# rpm's database doesn't show a transaction that was cut short among the files, so a mark does.
# The subshell lives on with the installer if the worker is killed.
rpm_transaction() (
  put transaction yes && flush "$WORK"
  "$@"
  status=$?
  [ "$status" -gt 128 ] || { flush && rm -f "$WORK/transaction"; }
  return "$status"
)

rpm_force() { rpm_files "$1" -Uv --oldpackage --replacepkgs --replacefiles; }

rpm_install_new() {
  if [ -n "$(rpm_damage "")" ]; then rpm_transaction rpm_force "$INDEX"; else rpm_transaction rpm_front install "$1"; fi
}

rpm_install_old() {
  [ -z "$(get transaction)" ] || rpm_sweep
  rpm_transaction rpm_force "$WORK/old"
}

# Removes what an interrupted install unpacked, which no package owns and the old release might load.
rpm_sweep() {
  find "$AGENT_HOME" -name '*;[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f]' ! -type d -delete
  rpm_files "$WORK/old" -qpl --nosignature | sort | comm -23 "$WORK/new.files" - | grep "^$AGENT_HOME/" | sort -r |
    while read -r path; do rm -f "$path" 2>/dev/null || rmdir "$path" 2>/dev/null; done
}

# The old package's script restarts the daemon while files of both releases are there.
rpm_restarts_cleanly() { false; }
