#!/bin/bash
# release.sh VERSION OUT TOOLS: packs a Salt release as .debs, by its own Debian rules, units and maintainer scripts.
# Only the Python differs from the official packages: a virtual environment on the host's, not a bundled one.
# TOOLS is a virtual environment that holds pip and uv.
set -euo pipefail
version=$1 out=$2 tools=$3
work=$out/work prefix=/opt/saltstack/salt
mkdir -p "$work"
cd "$work"

"$tools/bin/pip" download --quiet --no-deps --no-binary salt "salt==$version"
tar --extract --file "salt-$version.tar.gz" --exclude='*/doc' --exclude='*/tests'
mv "salt-$version" source

# No lab host uses these, and each upgrade would have to unpack them.
printf '%s\n' apache-libcloud virtualenv timelib vultr typer typer-slim >unused.txt
/usr/bin/python3 -m venv --without-pip onedir
"$tools/bin/uv" pip install --quiet --python onedir/bin/python3 --link-mode copy --excludes unused.txt \
  --cache-dir "$tools/downloads" --requirements source/requirements/zeromq.txt "./salt-$version.tar.gz"
for program in onedir/bin/salt* onedir/bin/spm; do
  { echo "#!$prefix/bin/python3" && sed '1d; /^'"'''"'exec/,+1d' "$program"; } >"onedir/${program##*/}"
  chmod 755 "onedir/${program##*/}"
  cp "onedir/${program##*/}" "$program"
done

# Byte code holds its source's time. Packing keeps an old time as it is, so the code stays valid once installed.
find onedir -name '*.py' -exec touch --date=2020-01-01 {} +
onedir/bin/python3 -m compileall -qq -f -s onedir -p "$prefix" onedir/lib

# Debhelper's passes over every file change nothing that matters here, so it gets the real tree only at the end.
mkdir -p empty/salt/bin
tar --create --file empty.tar --directory empty salt
cd source
cp -r pkg/debian debian
rm debian/*.manpages
chmod +x debian/rules debian/salt-common.install
cat >>debian/rules <<RULES

override_dh_strip override_dh_dwz override_dh_makeshlibs override_dh_shlibdeps override_dh_installchangelogs:
	true
override_dh_installdeb:
	rm -r debian/salt-common$prefix
	mv ../onedir debian/salt-common$prefix
	dh_installdeb
override_dh_builddeb:
	dh_builddeb --destdir='$out' -- -Zzstd -z1
RULES
SALT_ONEDIR_ARCHIVE=$work/empty.tar DH_OPTIONS='-psalt-common -psalt-minion -psalt-master -psalt-api' \
  debian/rules binary
rm -r "$work"
