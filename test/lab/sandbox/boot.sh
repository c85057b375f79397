#!/bin/bash
# boot.sh NAME CGROUP NUMBER ADDRESS NSPAWN_OPTION...: runs a host until it powers off. With no ADDRESS it has no network.
set -euo pipefail
name=$1 cgroup=$2 number=$3 address=$4
shift 4
home=/run/hosts/$name port=port$number
REBOOT=133

plug_in() {
  ip link add "$port" type veth peer name eth0 address "02:00:00:00:00:$(printf %02x "$number")" netns "$name"
  ip link set "$port" up
  [ -e "$home/unplugged" ] || ip link set "$port" master switch
  ip -n "$name" address add "$address/24" dev eth0
  ip -n "$name" link set eth0 up
}

status=$REBOOT
while [ $status = $REBOOT ]; do
  # A new network namespace for each boot, so that sockets and firewall rules don't outlive it.
  ip netns add "$name"
  ip -n "$name" link set lo up
  [ -z "$address" ] || plug_in
  mkdir "$cgroup"
  status=0
  (
    echo 0 >"$cgroup/cgroup.procs"
    # Entered beforehand too, or the host's /sys would list the links of the lab.
    SYSTEMD_NSPAWN_TMPFS_TMP=0 exec nsenter --net="/run/netns/$name" \
      systemd-nspawn --quiet --boot --directory="$home/root" --machine="$name" \
      --register=no --keep-unit --console=pipe --resolv-conf=off --timezone=off --link-journal=no \
      --network-namespace-path="/run/netns/$name" --capability=CAP_NET_ADMIN "$@"
  ) </dev/null || status=$?
  [ -z "$address" ] || ip link delete "$port"
  ip netns delete "$name"
  until find "$cgroup" -depth -type d -delete 2>/dev/null; do sleep 0.1; done
done
