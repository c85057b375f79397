"""Carries one folder of salt-pip packages over to a new bundled Python, which runs this on Linux and on Windows.

Arguments: VERB FOLDER STATE RELEASE CONFIG. A FOLDER that ends in extras-3.N is named after the Python.
BELAY_PIP holds requirements to add to it.
It answers in the host script's key=value lines. pip's own output goes to standard error.
"""
import base64, contextlib, copy, functools, hashlib, io, json, os, re, shutil, signal, sys, tarfile, tempfile, zipfile
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

# Only Salt's own libraries count as installed.
RELOCATED = Path(os.environ.pop("SALT_EXTRAS_DIR", "extras-"))
sys.path[:] = [path for path in sys.path if Path(path) != RELOCATED and not Path(path).name.startswith("extras-")]

from pip._internal.commands.install import InstallCommand
from pip._internal.models.index import PyPI
from pip._internal.models.target_python import TargetPython
from pip._internal.utils.misc import redact_auth_from_url
from pip._vendor.packaging import markers
from pip._vendor.packaging.requirements import Requirement
from pip._vendor.packaging.utils import canonicalize_name
from pip._vendor.packaging.version import Version

VERB, FOLDER, STATE, RELEASE, CONFIG = sys.argv[1:]
RUNNING = "%d.%d" % sys.version_info[:2]
ADDED = {canonicalize_name(Requirement(word).name): word for word in os.environ.pop("BELAY_PIP", "").split()}
# From each release of Salt on, the Python that it bundles.
BUNDLED = {"0": "3.10", "3006.27": "3.11", "3007": "3.10", "3007.15": "3.11", "3008": "3.14"}
# Files that pip writes, changes or puts elsewhere.
MADE_BY_PIP = re.compile(r"^\.\.|^bin/|\.pyc$|\.data/|\.egg-info/|\.dist-info/(RECORD|INSTALLER|REQUESTED|direct_url)")


def say(key, text):
    print(key + "=" + " ".join(text.split()))


def folder_for(python):
    return Path(re.sub(r"(?<=extras-)3\.N$", python, FOLDER))


def digest(data):
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def own_files(dist):
    return [file for file in dist.files or () if not MADE_BY_PIP.search(file.as_posix())]


def digest_on_disk(file):
    return digest(file.read_binary()) if file.locate().is_file() else ""


def address_of(dist):
    """Where it came from, unless that was an index."""
    origin = json.loads(dist.read_text("direct_url.json") or "{}")
    url, vcs = origin.get("url"), origin.get("vcs_info")
    if vcs:
        url = "%s+%s@%s" % (vcs["vcs"], url, vcs["commit_id"])
    parts = [origin.get("archive_info", {}).get("hash")]
    parts += ["subdirectory=" + origin["subdirectory"]] if origin.get("subdirectory") else []
    return url and (url + "#" + "&".join(filter(None, parts))).rstrip("#")


def survey(folder):
    """The packages in a folder, by name."""
    dists = {}
    for dist in metadata.distributions(path=[str(folder)]):
        if dist.read_text("METADATA") or dist.read_text("PKG-INFO"):
            dists.setdefault(canonicalize_name(dist.metadata["Name"]), []).append(dist)

    def likeness(dist):
        # --target can leave the record of another version behind. The files tell which is the true one.
        return -sum(digest_on_disk(file) != file.hash.value for file in own_files(dist) if file.hash), Version(dist.version)

    packages, needed = {}, set()
    for name, records in sorted(dists.items()):
        dist = max(records, key=likeness) if len(records) > 1 else records[0]
        for line in dist.requires or ():
            # Older pips took requirements that this one may not read.
            with contextlib.suppress(ValueError):
                need = Requirement(line)
                if not need.marker or need.marker.evaluate({"extra": ""}):
                    needed.add(canonicalize_name(need.name))
        packages[name] = {
            "version": dist.version,
            "address": address_of(dist),
            "asked": any(each.read_text("REQUESTED") is not None for each in records),
            "files": {str(file): file.hash.value if file.hash else digest_on_disk(file) for file in own_files(dist)},
        }
    # pip doesn't mark what `name[extra]` brought in.
    for name in packages.keys() - needed:
        packages[name]["asked"] = True
    return packages


def is_archive_of(package, data, is_wheel):
    if zipfile.is_zipfile(io.BytesIO(data)):
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = {name: digest(archive.read(name)) for name in archive.namelist() if not name.endswith("/")}
    else:
        archive = tarfile.open(fileobj=io.BytesIO(data))
        members = {each.name: digest(archive.extractfile(each).read()) for each in archive if each.isfile()}
    installed, offered = set(package["files"].values()), set(members.values())
    if is_wheel:
        placed = {value for name, value in members.items() if not MADE_BY_PIP.search(name)}
        return placed <= installed <= offered
    # A build writes some files of its own.
    code = {value for name, value in package["files"].items() if name.endswith(".py")} - {digest(b"")}
    return 2 * len(code & offered) > len(code)


def without_salt(make, requirement, *others, **named):
    return make(re.sub(r"(?i)^salt(?![\w.-]).*", 'salt; python_version < "3"', requirement), *others, **named)


def modules_in(folder):
    """The state and execution modules of the Salt extensions in a folder, as "states NAME" and "modules NAME"."""
    for dist in metadata.distributions(path=[str(folder)]):
        for file in dist.files or () if any(entry.group == "salt.loader" for entry in dist.entry_points) else ():
            if file.suffix == ".py" and file.parent.name in ("states", "modules") and file.stem != "__init__":
                alias = re.search(r"^__virtualname__ = .(\w+)", file.read_text(), re.M)
                yield "%s %s" % (file.parent.name, alias.group(1) if alias else file.stem)


class Reinstall(InstallCommand):
    """`pip install`, with each package tied to the source that it came from.

    pip keeps no record of that, and takes a name from any of its sources. So the source is the one whose archive
    holds the very files that are installed. Archives are only read for this: no stranger's setup.py runs.
    """

    def __init__(self, packages, old, new):
        super().__init__("install", "")
        self.packages, self.old, self.new = packages, old, new
        self.bundled = {canonicalize_name(dist.metadata["Name"] or ""): dist.version for dist in metadata.distributions()}
        self.untraced = {}

    def _build_package_finder(self, options, session, **others):
        def finder(python, **settings):
            changed = copy.copy(options)
            vars(changed).update(settings)
            target = TargetPython(py_version_info=tuple(map(int, python.split("."))))
            return InstallCommand._build_package_finder(self, changed, session, target_python=target)

        def offers(source, python, name):
            if source in options.find_links:
                return finder(python, no_index=True, find_links=[source]).find_all_candidates(name)
            return finder(python, index_url=source, extra_index_urls=[], find_links=[]).find_all_candidates(name)

        indexes = [] if options.no_index else [*options.extra_index_urls, options.index_url]
        # The most private first.
        self.sources = sorted([*options.find_links, *indexes], key=lambda url: url.rstrip("/") == PyPI.simple_url)
        self.offers, self.session = offers, session
        whole = finder(self.new)
        whole.find_all_candidates = self.candidates
        whole.make_candidate_evaluator = functools.partial(self.evaluator, whole.make_candidate_evaluator)
        return whole

    def make_resolver(self, **settings):
        python = (*map(int, self.new.split(".")), 0)
        resolver = super().make_resolver(**{**settings, "ignore_installed": False, "py_version_info": python})
        # pip would remove a library of Salt's own where a package needs a newer one.
        resolver.factory.get_dist_to_uninstall = lambda candidate: None
        # An extension may need the new Salt, which the trial doesn't have. And no second Salt may ever hide the first.
        for name in ("make_requirement_from_spec", "make_requirements_from_spec"):
            if hasattr(resolver.factory, name):
                setattr(resolver.factory, name, functools.partial(without_salt, getattr(resolver.factory, name)))
        return resolver

    @functools.lru_cache(None)
    def origin(self, name):
        """Its source, and whether it was built from source code."""
        package = self.packages[name]
        shown = ", ".join(map(redact_auth_from_url, self.sources)) or "none"
        fault = "is at none of the sources that pip can reach (it is set to use %s)" % shown
        for source in self.sources:
            links = [each.link for each in self.offers(source, self.old, name) if each.version == Version(package["version"])]
            for link in sorted(links, key=lambda link: not link.is_wheel):
                reply = self.session.get(link.url_without_fragment, headers={"Accept-Encoding": "identity"})
                if not reply.ok:
                    fault = "can't be fetched from %s (status %d)" % (redact_auth_from_url(source), reply.status_code)
                elif is_archive_of(package, reply.content, link.is_wheel):
                    return source, not link.is_wheel
                else:
                    fault = "is not the package that %s has under that name" % redact_auth_from_url(source)
        self.untraced[name] = "%s %s %s" % (name, package["version"], fault)
        return None, False

    @functools.lru_cache(None)
    def candidates(self, name):
        name = canonicalize_name(name)
        sources = [self.origin(name)[0]] if name in self.packages else self.sources
        found = next(filter(None, (self.offers(source, self.new, name) for source in sources if source)), [])
        # The folder comes first on the path, where an older copy would hide Salt's own.
        return [each for each in found if each.version >= Version(self.bundled.get(name, "0.dev0"))]

    def evaluator(self, make, project_name, **others):
        """Prefers what needs no new build, then the installed version, then the newest."""
        evaluator, name = make(project_name=project_name, **others), canonicalize_name(project_name)
        known, usual = self.packages.get(name), evaluator._sort_key
        evaluator._sort_key = lambda each: (
            each.link.is_wheel or bool(known) and self.origin(name)[1],
            bool(known) and each.version == Version(known["version"]),
            usual(each),
        )
        return evaluator

    def into(self, target):
        """Installs what was asked for, and gives the cause of a failure."""
        asked = {name: package for name, package in self.packages.items() if package["asked"]}
        kept = {name: each["address"] or name + ">=" + Version(each["version"]).public for name, each in asked.items()}
        words = {**kept, **ADDED}.values()
        flags = ["--no-input", "--no-cache-dir", "--no-color", "--disable-pip-version-check", "--retries=1"]
        output = io.StringIO()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            status = self.main([*flags, "--progress-bar=off", "--no-warn-conflicts", "--target", str(target), *words])
            if status and self.untraced:
                list(ThreadPoolExecutor(16).map(self.origin, [name for name in asked if not asked[name]["address"]]))
        sys.stderr.write(output.getvalue())
        if not status:
            return None
        if self.untraced:
            return "; ".join(sorted(self.untraced.values())) + ". Name the source in pip's settings"
        errors = re.findall(r"^ *ERROR: (?!Ignored|Exception:)(.*)", output.getvalue(), re.M)
        said = errors[0] if errors else output.getvalue().strip().splitlines()[-1]
        return 'pip says "%s". Mend that' % re.sub(r" \(from versions: .*", "", said)[:300]


def failure(verb, python, cause):
    if ADDED:
        return "%s %s be installed for Python %s: %s." % (", ".join(ADDED.values()), verb, python, cause)
    return "Its salt-pip packages %s be installed for Python %s: %s, or pass --skip-salt-pip." % (verb, python, cause)


def act_as_salt_pip():
    import salt.config, salt.utils.verify

    settings = salt.config.minion_config(os.path.join(CONFIG, "minion"))
    for name in ("no_index", "no_deps"):
        if settings.get("saltpip_" + name):
            os.environ["PIP_" + name.upper()] = "1"
    if not settings.get("saltpip_allow_find_links", True):
        os.environ.pop("PIP_FIND_LINKS", None)
    if settings.get("user", "root") != "root":
        salt.utils.verify.check_user(settings["user"])


def preflight():
    """Installs into a scratch folder what the target's Python would get."""
    packages = survey(folder_for(RUNNING))
    asked = {name: package["version"] for name, package in packages.items() if package["asked"]}
    for name, version in asked.items():
        say("extra", name + "==" + version)
    release = Version(re.match(r"\d+(\.\d+)?|", RELEASE).group() or "0")
    python = [python for first, python in BUNDLED.items() if Version(first) <= release][-1]
    if not RELEASE or not ADDED and (not asked or python == RUNNING):
        return
    if VERB == "skip":
        return say("note", "Python %s will be without salt-pip's %s, as --skip-salt-pip asks." % (python, ", ".join(asked)))
    act_as_salt_pip()
    environment = {**markers.default_environment(), "python_version": python, "python_full_version": python + ".0"}
    markers.default_environment = environment.copy
    with tempfile.TemporaryDirectory(prefix="belay-") as scratch:
        cause = Reinstall(packages, RUNNING, python).into(scratch)
        versions = {name: package["version"] for name, package in survey(scratch).items()}
        for module in sorted(set(modules_in(scratch))):
            say("supplies", module)
    if cause:
        return say("problem", failure("can't", python, cause))
    if ADDED:
        added = ", ".join(("%s %s" % (name, versions.get(name, ""))).strip() for name in ADDED)
        say("note", "These packages are added for Python %s, and a rollback removes them: %s." % (python, added))
    listed = [
        "%s %s" % (name, old) if versions.get(name, old) == old else "%s %s in place of %s" % (name, versions[name], old)
        for name, old in asked.items()
    ]
    if listed:
        say("note", "These salt-pip packages are installed again for Python %s: %s." % (python, ", ".join(listed)))


def write(name, value):
    with open(Path(STATE, name + ".new"), "w") as file:
        json.dump(value, file)
        file.flush()
        os.fsync(file.fileno())
    os.replace(file.name, Path(STATE, name))


def read(name):
    path = Path(STATE, name)
    return json.loads(path.read_text()) if path.exists() else None


def save():
    os.makedirs(STATE, 0o700, exist_ok=True)
    folder = folder_for(RUNNING)
    if folder.exists() or ADDED:
        nearest = next(path for path in (folder, *folder.parents) if path.exists())
        write("record", {"python": RUNNING, "owner": nearest.stat()[4:6], "packages": survey(folder)})


def empty(folder):
    """The folder itself stays, since it can be a mount."""
    for path in folder.iterdir() if folder.exists() else ():
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()


def fill(folder, owner, source=None):
    folder.mkdir(parents=True, exist_ok=True)
    if source and source.exists():
        shutil.copytree(source, folder, symlinks=True, dirs_exist_ok=True)
    if os.name == "posix" and os.geteuid() == 0:
        for path in [folder.resolve(), *folder.rglob("*")]:
            os.lchown(path, *owner)


def restore():
    """Installs for the new Salt, and undoes that for the old one. It can be cut short and run again."""
    record, touched, before = read("record"), read("touched"), Path(STATE, "before")
    if not record or record["python"] == RUNNING and not ADDED:
        if touched:
            say("changed", "yes")
            empty(Path(touched))
            fill(Path(touched), record["owner"], before)
            if not before.exists():
                os.rmdir(touched)
        return
    say("changed", "yes")
    folder = folder_for(RUNNING)
    if not touched:
        shutil.rmtree(before, ignore_errors=True)
        if folder.exists():
            shutil.copytree(folder, before, symlinks=True)
        if os.name == "posix":
            os.sync()
        write("touched", str(folder))
    fill(folder, record["owner"])
    act_as_salt_pip()
    with tempfile.TemporaryDirectory(prefix="belay-") as scratch:
        staged = Path(scratch, "packages")
        cause = Reinstall(record["packages"], record["python"], RUNNING).into(staged)
        if not cause:
            # A folder that is not named after the Python still holds the old one's builds.
            if folder == folder_for(record["python"]):
                empty(folder)
            fill(folder, record["owner"], staged)
    if cause:
        say("problem", failure("could not", RUNNING, cause))


# On a timeout, too, the scratch folders go.
signal.signal(signal.SIGTERM, signal.default_int_handler)
{"try": preflight, "skip": preflight, "save": save, "restore": restore}[VERB]()
