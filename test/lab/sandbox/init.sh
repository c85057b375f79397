#!/bin/bash
# init.sh FOLDER CGROUP ADDRESS: process 1 of a lab. When it ends, the kernel ends all else and frees every mount and link.
set -euo pipefail
folder=$1 cgroup=$2 address=$3
read -r outer_pid _ </proc/self/stat
mkdir "$cgroup/init"
echo 0 >"$cgroup/init/cgroup.procs"

mount -t proc proc /proc
mount -t tmpfs -o mode=755,size=90% tmpfs /run
# Hosts see cgroup v2 alone, also where the machine mounts it beside v1.
hierarchy=$(dirname "$cgroup")
[ "$hierarchy" = /sys/fs/cgroup ] || mount --bind "$hierarchy" /sys/fs/cgroup

ip link set lo up
ip link add name switch address 02:00:00:00:ff:ff type bridge
ip address add "$address/24" dev switch
ip link set switch up
/usr/bin/python3 -m http.server --directory "$folder/www" --protocol HTTP/1.1 80 </dev/null &>"$folder/www.log" &

echo "$outer_pid"
read -r _ || true
