#!/bin/bash
# rpms.sh SOURCE COMMON_DEB KEYS OUT EDIT: packs a Salt release as signed .rpms, by its own spec, with its own scriptlets.
# The program files are those of the lab's .deb. EDIT is a script that runs among them first.
set -euo pipefail
source=$1 deb=$2 keys=$3 out=$4 edit=$5
work=$out/work
mkdir -p "$work"
cd "$work"

dpkg-deb --extract "$deb" deb
(cd deb/opt/saltstack/salt && sh -ec "$edit")
tar --create --file onedir.tar --directory deb/opt/saltstack salt

# The manual pages are not built in a source release, and the spec's own change to bin/ is for a bundled Python.
cp -r "$source" source
mkdir -p source/doc/man
grep -o 'doc/man/[a-z-]*\.[17]' source/pkg/rpm/salt.spec | (cd source && xargs touch)
sed -i -e '/^%changelog/,$d' -e '/^%debug_package/d' -e '/^%_no_recompute_build_ids/d' -e '/^ *find salt\/bin\//d' \
  -e '/^%global __os_install_post/d' source/pkg/rpm/salt.spec

# Byte code stays valid if the files keep the time that they have in the .deb.
SOURCE_DATE_EPOCH=$(stat -c %Y deb/opt/saltstack/salt/lib/*/site-packages/salt/minion.py) SALT_ONEDIR_ARCHIVE=$work/onedir.tar \
  rpmbuild --quiet -bb --nodeps --define "_topdir $work/top" --define "_salt_src $work/source" --define "_dbpath $work/db" \
  --define '_unitdir /lib/systemd/system' --define '__os_install_post %{nil}' --define 'debug_package %{nil}' \
  --define '_use_internal_dependency_generator 0' --define '__find_provides %{nil}' --define '__find_requires %{nil}' \
  --define '_binary_payload w1.zstdio' --define 'clamp_mtime_to_source_date_epoch 1' source/pkg/rpm/salt.spec
mv top/RPMS/*/salt-[0-9]*.rpm top/RPMS/*/salt-minion-*.rpm "$out"

# Debian's own packages are not in rpm's database, so one package stands for all that Salt requires of them.
# Its name spells the release in letters: an exclude such as *3008* that fits a name is not tried on versions.
{
  printf '%s\n' "Name: lab-system-$(dpkg-deb --field "$deb" Version | tr 0-9 a-j)" 'Version: 1' 'Release: 1' 'Summary: What Debian provides' 'License: MIT' 'BuildArch: noarch'
  rpm --dbpath "$work/db" -qp --requires "$out"/*.rpm | grep -Ev '^(rpmlib|config|salt)\b' | sort -u | sed 's/^/Provides: /'
  printf '%s\n' '%description' '%files'
} >system.spec
rpmbuild --quiet -bb --define "_topdir $work/top" --define "_dbpath $work/db" system.spec
mv top/RPMS/noarch/lab-system-*.rpm "$out"

trap 'GNUPGHOME=$keys gpgconf --kill gpg-agent' EXIT
GNUPGHOME=$keys rpmsign --addsign --define '_gpg_name lab' --define '__gpg /usr/bin/gpg' "$out"/*.rpm
rm -r "$work"
