#!/bin/bash
# bundle-python.sh VERSION PYTHON TOOLS: in an unpacked salt-common, puts the Python at PYTHON in place of Debian's.
# As in the official packages, relenv's runtime starts with it, and salt-pip needs that.
set -euo pipefail
version=$1 python=$2 tools=$3
prefix=/opt/saltstack/salt
cd ".$prefix"
home=$PWD
lib=lib/$(basename "$(readlink -f "$python/bin/python3")")

mv lib/python3.*/site-packages .
rm -r pyvenv.cfg bin/python* lib lib64
mkdir lib
cp -a "$python"/bin/python3{,.*[0-9]} bin
tar --create --directory "$python" --exclude={__pycache__,site-packages,test,tests,idlelib,'lib[tT][ck]*','libicu*','*.a'} \
  "$lib" $(cd "$python" && echo lib/*.so*) | tar --extract
mv site-packages "$lib"
find "$lib" -name __pycache__ -prune -exec rm -r {} +

# uv replaces the libraries that were built for another Python, and adds those that this one needs.
cp -a bin programs
printf '%s\n' apache-libcloud virtualenv timelib vultr typer typer-slim >unused.txt
"$tools/bin/uv" pip install --quiet --python bin/python3 --link-mode copy --excludes unused.txt \
  --cache-dir "$tools/downloads" "salt==$version" pip==25.2 relenv==0.22.31
rm -r bin unused.txt
mv programs bin

# During a build pip shows this file to the system's Python too. relenv would start that again and again.
cat >"$lib/site-packages/onedir.pth" <<PTH
import os, sys; sys.path.insert(0, os.environ.get("SALT_EXTRAS_DIR") or "%s/extras-%d.%d" % (sys.prefix, *sys.version_info[:2]))
import os, sys; os.path.exists(sys.prefix + "/salt-pip") and __import__("relenv.runtime").runtime.bootstrap()
PTH

# Byte code holds its source's time. Packing keeps an old time as it is, so the code stays valid once installed.
find lib -name '*.py' -exec touch --date=2020-01-01 {} +
"$python/bin/python3" -m compileall -qq -s "$home" -p "$prefix" "$home/lib"
