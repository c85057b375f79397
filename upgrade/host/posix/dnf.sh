# shellcheck shell=sh disable=SC2086,SC2046
# dnf, and yum, which takes the same options. rpm.sh calls these.

dnf_name() { if has dnf; then echo dnf; else echo yum; fi; }
dnf_plugins() { if has dnf; then echo /etc/dnf/plugins; else echo /etc/yum/pluginconf.d; fi; }

# With a cache of its own, and a copy of the plugins' settings in which the holds are lifted.
dnf_run() {
  LC_ALL=C "$(dnf_name)" -y --setopt="cachedir=$INDEX/cache" --setopt="pluginconfpath=$INDEX/plugins" --setopt=keepcache=1 \
    --setopt='*.skip_if_unavailable=1' --setopt=install_weak_deps=0 "$@"
}

dnf_unpinned() { dnf_run --disableplugin=versionlock --disableexcludes=all "$@"; }
dnf_words() { echo "$1" | sed -E 's/=([0-9]+:)?/-/g'; }

# yum's `install` never goes back.
dnf_verb() {
  first=${1%% *}
  present=$(rpm_version "${first%%=*}")
  if [ "$(printf '%s\n' "$present" "${first#*=}" | sort -V | head -n 1)" = "$present" ]; then echo install; else echo downgrade; fi
}

dnf_locklist() { sed -n 's/^locklist *= *\(file:\/\/\)\{0,1\}//p' "$(dnf_plugins)/versionlock.conf" 2>/dev/null | grep .; }

# A pattern for the lines that lock NAME=VERSION itself, as dnf and yum write them. Any other lock is a pin.
dnf_hold() {
  echo "^([0-9]+:)?${1%%=*}-([0-9]+:)?$(echo "${1#*=}" | sed -E 's/^[0-9]+://; s/-.*//; s/[.+^]/\\&/g')(-|\\.?\\*|\$)"
}

dnf_held() {
  list=$(dnf_locklist) || return 0
  for name in $1; do grep -Eqs "$(dnf_hold "$name=$(rpm_version "$name")")" "$list" && echo "$name"; done
}

dnf_refresh() {
  mkdir -p "$INDEX/plugins" && cp -a "$(dnf_plugins)/." "$INDEX/plugins" 2>/dev/null
  if list=$(dnf_locklist); then
    grep -Evs "$(for each in $(installed); do dnf_hold "$each"; done)" "$list" >"$INDEX/locks"
    rm "$INDEX/plugins/versionlock.conf"
    sed "s|^locklist *=.*|locklist = $INDEX/locks|" "$(dnf_plugins)/versionlock.conf" >"$INDEX/plugins/versionlock.conf"
  fi
  dnf_run makecache 2>&1 | grep -E '^Error:|\[Errno' | head -n 1
}

# Long lines are wrapped, so this goes by words: NAME.ARCH, then the version.
dnf_list() {
  dnf_unpinned -q -C --showduplicates list available $1 2>/dev/null | sed -n '/^Available [Pp]ackages/,$p' | xargs -n 1 |
    sed -nE "/^($(echo $1 | tr ' ' '|'))\\.(noarch|$(rpm -q --qf '%{ARCH}\n' "$AGENT_PACKAGE" | tail -n 1))\$/{s/\\.[^.]*\$//;N;s/\\n/ /p}"
}

dnf_obstacles() {
  trial=$(dnf_run -C --assumeno "$(dnf_verb "$1")" $(dnf_words "$1") 2>&1)
  if echo "$trial" | grep -Eq 'filtered out|^No (package|match)|excluded by'; then
    echo "A versionlock or an exclude keeps out ${1##* }: change it in $(dnf_locklist || dnf_plugins), or in the settings of $(dnf_name)." | tr '=' ' '
  elif ! echo "$trial" | grep -Eq 'Operation aborted|Exiting on user|Nothing to do'; then
    echo "$(dnf_name) can't install it: $(echo "$trial" | grep -E 'Problem|^ +- |^Error: .|Requires:' | head -n 3 | tr -s ' \n' ' ')"
  fi
}

# A versionlock names a version, so it has to follow the package.
dnf_save_marks() {
  list=$(dnf_locklist) && [ -e "$list" ] || return 0
  cp -a "$list" "$WORK/locks"
}

dnf_restore_marks() {
  [ -e "$WORK/locks" ] && list=$(dnf_locklist) || return 0
  moves=$(xargs -n 1 <"$WORK/old.list" | while read -r each; do
    name=${each%%=*} version=$(rpm_version "${each%%=*}")
    [ "$version" != "${each#*=}" ] || continue
    case $version in *:*) ;; *) version=0:$version ;; esac
    if has dnf; then lock=$name-$version; else lock=${version%%:*}:$name-${version#*:}; fi
    printf 's/%s.*/%s.*/\n' "$(dnf_hold "$each")" "$lock"
  done)
  cp -a "$WORK/locks" "$list.belay" && sed -E "$moves" "$WORK/locks" >"$list.belay" && flush "$list.belay" && mv -f "$list.belay" "$list"
}

# Each file is checked against the source's index, and its signature before it is installed.
dnf_download_new() { dnf_run --downloadonly "$(dnf_verb "$1")" $(dnf_words "$1"); }
dnf_download_old() { dnf_unpinned --downloadonly --downloaddir="$WORK/old" reinstall $(dnf_words "$1"); }
dnf_install() { dnf_run -C "$(dnf_verb "$1")" $(dnf_words "$1"); }
