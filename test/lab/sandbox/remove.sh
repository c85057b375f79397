#!/bin/bash
# remove.sh FOLDER CGROUP: removes what outlasts a lab's namespaces. The folder goes last, since it marks the lab.
set -eu
folder=$1 cgroup=$2
for _ in {1..600}; do
  [ -d "$cgroup" ] || exec rm -rf "$folder"
  { echo 1 >"$cgroup/cgroup.kill" && find "$cgroup" -depth -type d -delete; } 2>/dev/null || sleep 0.1
done
echo "Processes in $cgroup will not end." >&2
exit 1
