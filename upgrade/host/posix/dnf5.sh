# shellcheck shell=sh disable=SC2086,SC2046
# dnf5. rpm.sh calls these.

DNF5_LOCKS=/etc/dnf/versionlock.toml

# With a cache of its own.
dnf5_run() {
  LC_ALL=C dnf5 --setopt="cachedir=$INDEX/cache" --setopt="system_cachedir=$INDEX/cache" --setopt=keepcache=1 \
    --setopt='*.skip_if_unavailable=1' --setopt=install_weak_deps=0 $(section_options --setopt=disable_excludes) "$@"
}

dnf5_unpinned() { dnf5_run --setopt='disable_excludes=*' "$@"; }

# dnf5 reads its locks from one place only, so until they have moved it is told to pass over them.
dnf5_ahead() { if moving_files | grep -qFx "$DNF5_LOCKS"; then dnf5_unpinned "$@"; else dnf5_run "$@"; fi; }

dnf5_refresh() { complain_if '^>>>' dnf5_run -y makecache; }

dnf5_list() {
  dnf5_unpinned -q -C repoquery --available --arch="noarch,$(rpm_arch)" --queryformat '%{name} %{evr} %{repoid}\n' $1
}

# `dnf5 config-manager setopt` leaves a repo file as it is, and overrides it.
dnf5_pins() {
  repo_pins /etc/dnf/dnf.conf /etc/yum.repos.d/*.repo /etc/dnf/repos.override.d/*.repo
  lock_pins "$DNF5_LOCKS"
}

dnf5_lift_pins() { true; }
dnf5_held() { locked_names; }
dnf5_obstacles() { dnf5_ahead -C --assumeno install $(dnf_words "$1") 2>&1 | rpm_trial dnf5; }
dnf5_download_new() { dnf5_ahead -y install --downloadonly $(dnf_words "$1"); }
dnf5_download_old() { dnf5_unpinned -y download --destdir="$WORK/old" --arch=noarch --arch="$(rpm_arch)" $(dnf_words "$1"); }
dnf5_install() { dnf5_run -y -C install $(dnf_words "$1"); }
