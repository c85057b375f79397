#!/bin/bash
# layer.sh OUT BELOW PACKAGE...: installs packages over the layers BELOW (top first, joined by colons), into OUT/files.
# A PACKAGE is a name in Debian's archive, or the path of a .deb. Run it in mount and PID namespaces of its own.
set -euo pipefail
out=$1 below=$2
shift 2
root=$out/root
mkdir -p "$out"/{files,work,root}
mount -t overlay overlay -o "lowerdir=$below,upperdir=$out/files,workdir=$out/work" "$root"
mount -t proc proc "$root/proc"
mount -t tmpfs -o mode=755 tmpfs "$root/run"
mount -t tmpfs -o mode=755 tmpfs "$root/var/lib/apt/lists"
mount -t tmpfs -o mode=755 tmpfs "$root/var/cache/apt"
for file in /etc/hosts /etc/resolv.conf; do
  touch "$root$file"
  mount --bind -o ro "$file" "$root$file"
done

inside() {
  chroot "$root" env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive \
    ${http_proxy:+"http_proxy=$http_proxy"} "$@"
}

# Services start when a host boots, not while its layer is made.
printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d"
chmod +x "$root/usr/sbin/policy-rc.d"
if [[ $1 == /* ]]; then
  mkdir "$root/run/debs"
  cp "$@" "$root/run/debs"
  inside sh -c 'apt-get install -y --no-install-recommends /run/debs/*.deb'
else
  inside apt-get -o Dir::Etc::SourceList=debian.list -o Acquire::Languages=none update
  inside apt-get -o Dir::Etc::SourceList=debian.list install -y --no-install-recommends "$@"
fi
rm "$root/usr/sbin/policy-rc.d"
