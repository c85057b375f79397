#!/bin/bash
# base.sh ROOT: the Debian system that every lab host starts from.
set -euo pipefail
root=$1

unshare --mount mmdebstrap --quiet --mode=root --variant=apt --dpkgopt=force-unsafe-io \
  --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
  --include=systemd,systemd-sysv,dbus,procps,iproute2,python3,perl,dctrl-tools,lsb-release,at,sudo,curl \
  --include=openssh-server,ca-certificates \
  bookworm "$root"

# Debian's archive serves only to build layers: a running host sees nothing but its lab.
mv "$root/etc/apt/sources.list" "$root/etc/apt/debian.list"
: >"$root/etc/resolv.conf"
: >"$root/etc/machine-id"
rm -f "$root"/etc/hostname "$root"/var/lib/dbus/machine-id "$root"/etc/ssh/ssh_host_*

systemctl --quiet --root="$root" disable ssh.service
systemctl --quiet --root="$root" mask console-getty.service getty-static.service e2scrub_reap.service \
  apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer e2scrub_all.timer fstrim.timer
