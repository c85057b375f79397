#!/bin/bash
# keep.sh FOLDER CGROUP ADDRESS: holds a lab's namespaces open until its input ends, then removes the lab.
# The input is a pipe from the lab's owner, so this happens however the owner ends.
here=$(dirname "$0")
trap '' PIPE
mkdir "$2" && unshare --mount --net --pid --kill-child bash "$here/init.sh" "$@"
exec bash "$here/remove.sh" "$1" "$2"
