# shellcheck shell=sh disable=SC2013
# What every action asks of each package database. Installing is in deb.sh and rpm.sh.

deb_type() { echo deb; }

deb_version() {
  dpkg-query -W -f '${Status} ${Version}\n' "$1" 2>/dev/null | awk '$3 != "not-installed" && $3 != "config-files" { print $4 }'
}

deb_busy() { holder_of '/var/lib/dpkg/lock*'; }

rpm_type() { echo rpm; }

# An interrupted upgrade leaves two versions listed.
rpm_version() {
  rpm -q --qf '=%|EPOCH?{%{EPOCH}:}|%{VERSION}-%{RELEASE}\n' "$1" 2>/dev/null | sed -n 's/^=\(0:\)\{0,1\}//p' | tail -n 1
}

rpm_busy() {
  holder_of '*/.rpm.lock' && return
  for pid in $(grep -hsx '[0-9]*' /var/lib/dnf/rpmdb_lock.pid /var/run/yum.pid /var/run/zypp.pid /var/run/.tdnf-instance-lockfile); do
    grep -Eqs 'dnf|yum|[Zz]ypp|python|packagekit|y2' "/proc/$pid/comm" && echo "process $pid ($(cat "/proc/$pid/comm"))" && return
  done
  return 1
}
