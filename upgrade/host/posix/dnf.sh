# shellcheck shell=sh disable=SC2086,SC2046
# dnf 4, and yum, which takes the same options. rpm.sh calls these.

dnf_name() { if has dnf; then echo dnf; else echo yum; fi; }
dnf_plugins() { if has dnf; then echo /etc/dnf/plugins; else echo /etc/yum/pluginconf.d; fi; }

# With a cache of its own, and a copy of the plugins' settings in which the locks have moved.
dnf_run() {
  LC_ALL=C "$(dnf_name)" -y --setopt="cachedir=$INDEX/cache" --setopt="pluginconfpath=$INDEX/plugins" --setopt=keepcache=1 \
    --setopt='*.skip_if_unavailable=1' --setopt=install_weak_deps=0 $(section_options --disableexcludes) "$@"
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

dnf_refresh() {
  mkdir -p "$INDEX/plugins" && cp -a "$(dnf_plugins)/." "$INDEX/plugins" 2>/dev/null
  complain_if '^Error|\[Errno' dnf_run makecache
}

dnf_list() { dnf_unpinned -q -C --showduplicates list available $1 | sed -n '/^Available [Pp]ackages/,$p' | rpm_columns "$1"; }

dnf_pins() {
  repo_pins $(if has dnf; then echo /etc/dnf/dnf.conf; else echo /etc/yum.conf; fi) /etc/yum.repos.d/*.repo
  grep -Eiqs '^enabled *= *(0|false|no|off)' "$(dnf_plugins)/versionlock.conf" || lock_pins "$(dnf_locklist)"
}

dnf_lift_pins() {
  list=$(dnf_locklist) && [ -f "$list" ] || return 0
  moved_text "$list" >"$INDEX/locks"
  rm "$INDEX/plugins/versionlock.conf"
  sed "s|^locklist *=.*|locklist = $INDEX/locks|" "$(dnf_plugins)/versionlock.conf" >"$INDEX/plugins/versionlock.conf"
}

dnf_held() { locked_names; }

dnf_obstacles() {
  dnf_run -C --assumeno "$(dnf_verb "$1")" $(dnf_words "$1") 2>&1 | rpm_trial "$(dnf_name)"
}

# Each file is checked against the source's index, and its signature before it is installed.
dnf_download_new() { dnf_run --downloadonly "$(dnf_verb "$1")" $(dnf_words "$1"); }
dnf_download_old() { dnf_unpinned --downloadonly --downloaddir="$WORK/old" reinstall $(dnf_words "$1"); }
dnf_install() { dnf_run -C "$(dnf_verb "$1")" $(dnf_words "$1"); }
