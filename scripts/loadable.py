"""Prints, as JSON, what the loader of this Python's Salt finds: its own modules, or those of one extension.

usage: loadable.py [PACKAGE FOLDER], where FOLDER is on the path and holds that extension.

A module counts if the loader finds its file and the file imports. Whether it then wants a program or a library that
this host lacks is not asked, since the answer would be the same before the upgrade.
"""
import ast
import contextlib
import importlib
import importlib.metadata
import importlib.util
import inspect
import json
import pathlib
import re
import sys

import salt.config
import salt.loader
import salt.version
from catalog import loaded_names, parameters

# Each kind by its folder, with the loader's other two names for it.
KINDS = {
    "states": ("states", None),
    "modules": ("module", None),
    "runners": ("runner", "runner_dirs"),
    "pillar": ("pillar", None),
    "returners": ("returner", None),
    "renderers": ("render", "render_dirs"),
    "beacons": ("beacons", None),
    "engines": ("engines", None),
    "sdb": ("sdb", None),
    "fileserver": ("fileserver", None),
    "tops": ("top", None),
    "auth": ("auth", None),
    "cache": ("cache", None),
}
SITE = pathlib.Path(salt.__file__).resolve().parent.parent


def dotted(path, top):
    return ".".join(path.relative_to(top).with_suffix("").parts).removesuffix(".__init__")


def files_of(kind, top):
    """The importable names of the files below `top` that the loader offers for a kind."""
    opts = {**salt.config.DEFAULT_MASTER_OPTS, **salt.config.DEFAULT_MINION_OPTS}
    tag, setting = KINDS[kind]
    folders = [pathlib.Path(each).resolve() for each in salt.loader._module_dirs(opts, kind, tag, ext_type_dirs=setting)]
    loader = salt.loader.LazyLoader([str(each) for each in folders if top in each.parents], opts, tag=tag)
    return [dotted(pathlib.Path(path), top) for path, *_ in loader.file_mapping.values()]


def needs(source):
    """The execution functions that a file's __virtual__ looks for."""
    return [
        name
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef) and node.name == "__virtual__" and "__salt__" in ast.unparse(node)
        for name in re.findall(r"'(\w+\.\w+)'", ast.unparse(node))
    ]


def describe(name):
    module = importlib.import_module(name)
    source = inspect.getsource(module)
    aliases = getattr(module, "__func_alias__", {})
    own = tuple(name.rsplit(".", 1)[:1]) + ("salt.modules", "salt.states")
    return {
        "file": name.rsplit(".", 1)[1],
        "names": [*loaded_names(module, source), *getattr(module, "__virtual_aliases__", ())],
        "needs": needs(source),
        "functions": {
            aliases.get(fun, fun): parameters(value)
            for fun, value in vars(module).items()
            if not fun.startswith("_") and inspect.isfunction(value) and value.__module__.startswith(own)
        },
    }


def modules_below(top):
    found = {kind: [] for kind in KINDS}
    for kind, modules in found.items():
        for name in files_of(kind, top):
            try:
                modules.append(describe(name))
            except Exception as error:
                print(f"{name} left out: {error!r}", file=sys.stderr)
    if not any(found.values()):
        print(f"Nothing loads from {top}.", file=sys.stderr)
    return found


def top_level_names(path):
    """What a file defines, and every word in it, one of which any name that it still binds must be."""
    source = path.read_text(encoding="utf8")
    defined = re.findall(r"^(?:def|class) ([a-zA-Z]\w*)", source, re.M)
    return {"defines": defined, "words": "*" if "import *" in source else sorted(set(re.findall(r"\w+", source)))}


def importable(name):
    try:
        return importlib.util.find_spec(name) is not None
    except ImportError:
        return False


def salt_itself():
    files = {dotted(path, SITE): path for path in (SITE / "salt").rglob("*.py")}
    return {
        "release": salt.version.__version__,
        "python": "%d.%d" % sys.version_info[:2],
        "modules": modules_below(SITE),
        "files": {name: top_level_names(path) for name, path in files.items()},
        "standard": sorted(filter(importable, sys.stdlib_module_names)),
        "installed": sorted(filter(importable, json.load(sys.stdin))),
    }


def extension(package, folder):
    from packaging.requirements import Requirement
    from packaging.specifiers import SpecifierSet

    about = importlib.metadata.distribution(package)
    on_salt = [each.specifier for each in map(Requirement, about.requires or []) if each.name == "salt"]
    on_python = SpecifierSet(about.metadata.get("Requires-Python") or "")
    return {
        # pip would replace Salt to satisfy an extension that doesn't accept it.
        "accepts": [
            release
            for release, python in json.load(sys.stdin)
            if python in on_python and all(release in each for each in on_salt)
        ],
        "modules": modules_below(pathlib.Path(folder).resolve()),
    }


with contextlib.redirect_stdout(sys.stderr):
    listing = extension(*sys.argv[1:]) if sys.argv[1:] else salt_itself()
json.dump(listing, sys.stdout)
