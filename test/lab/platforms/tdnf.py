#!/usr/bin/python3
"""A stand-in for tdnf 3.5, which Debian lacks. dnf's library does the work. The rest follows tdnf's source:
its options (tools/cli/lib/parseargs.c), settings (client/config.c), locks (client/goal.c) and output."""
import argparse
import configparser
import fnmatch
import glob
import os
import sys

import dnf


def fail(number, sentence):
    print(f"Error({number}) : {sentence}", file=sys.stderr)
    sys.exit(number % 256)


parser = argparse.ArgumentParser(allow_abbrev=False)
parser.add_argument("-c", "--config", default="/etc/tdnf/tdnf.conf")
parser.add_argument("--downloaddir")
for flags in ["-y --assumeyes", "-C --cacheonly", "-q --quiet", "--assumeno", "--downloadonly", "--disableexcludes"]:
    parser.add_argument(*flags.split(), action="store_true")
parser.add_argument("words", nargs="+")
options, unknown = parser.parse_known_intermixed_args()
if unknown:
    sys.exit(f"No such option: {unknown[0]}. Please use /usr/bin/tdnf --help")
if options.downloaddir and not options.downloadonly:
    sys.exit("--downloaddir requires --downloadonly")
command, *specs = options.words

settings = configparser.ConfigParser(interpolation=None)
settings.read(options.config)
main = settings["main"]
base = dnf.Base()
base.conf.cachedir = main.get("cachedir", "/var/cache/tdnf")
base.conf.reposdir = [main.get("repodir", "/etc/yum.repos.d")]
base.conf.keepcache = main.getboolean("keepcache", False)
base.conf.cacheonly = options.cacheonly
base.conf.releasever = "5.0"
# A repo section's exclude means nothing to tdnf.
base.conf.disable_excludes = ["all"]
base.read_all_repos()
for repo in list(base.repos.iter_enabled()):
    try:
        repo.load()
    except dnf.exceptions.RepoError:
        print(f"Error: Failed to synchronize cache for repo '{repo.name}'", file=sys.stderr)
        print(f"Disabling Repo: '{repo.name}'")
        repo.disable()
base.fill_sack()
available = base.sack.query().available()

if command == "makecache":
    print("Metadata cache created.")
    sys.exit()
if command == "list" and specs[0] == "available":
    found = available.filter(name=specs[1:])
    if not found:
        fail(1011, "No matching packages")
    for package in found:
        print(f"{package.name + '.' + package.arch + ' ':44} {package.evr + ' ':20} {package.reponame:>12}")
    sys.exit()
if command not in ("install", "reinstall"):
    sys.exit(f"No such command: {command}. Please use /usr/bin/tdnf --help")

locks = [line.strip() for path in glob.glob(f"{os.path.dirname(options.config)}/locks.d/*.conf") for line in open(path)]
excludes = [] if options.disableexcludes else main.get("excludepkgs", "").split()
for spec in specs:
    found = [each for each in available if spec in (each.name, f"{each.name}-{each.version}", f"{each.name}-{each.evr}")]
    if not found:
        print(f"{spec} package not found or not installed", file=sys.stderr)
        fail(1011, "No matching packages")
    package = max(found)
    if package.name in locks or any(fnmatch.fnmatch(package.name, pattern) for pattern in excludes):
        print(f"1. package {package} is disabled\nFound 1 problem(s) while resolving", file=sys.stderr)
        fail(1301, "Solv general runtime error")
    base.package_reinstall(package) if command == "reinstall" else base.package_install(package, strict=True)
try:
    if not base.resolve():
        print("Nothing to do.", file=sys.stderr)
        sys.exit()
except dnf.exceptions.DepsolveError as error:
    print(f"1. {str(error).splitlines()[-1].strip(' -')}\nFound 1 problem(s) while resolving", file=sys.stderr)
    fail(1301, "Solv general runtime error")
if options.assumeno or not options.assumeyes:
    fail(1032, "Operation aborted.")
if options.downloaddir:
    base.repos.all().pkgdir = options.downloaddir
base.download_packages(base.transaction.install_set)
if not options.downloadonly:
    print("Testing transaction\nRunning transaction", flush=True)
    base.do_transaction()
