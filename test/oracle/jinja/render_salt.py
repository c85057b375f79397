"""Renders the files on stdin with a real Salt's Jinja renderer, for given grains and pillar."""

import copy
import json
import logging
import pathlib
import sys
import tempfile

import salt.config
import salt.loader

logging.disable(logging.CRITICAL)
request = json.load(sys.stdin)

with tempfile.TemporaryDirectory() as folder:
    root = pathlib.Path(folder, "salt")
    for name, text in request["files"].items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    opts = copy.deepcopy(salt.config.DEFAULT_MINION_OPTS)
    opts.update(
        id="web1",
        file_client="local",
        file_roots={"base": [str(root)]},
        cachedir=f"{folder}/cache",
        extension_modules=f"{folder}/modules",
        grains=request["grains"],
        pillar=request["pillar"],
    )
    functions = salt.loader.minion_mods(opts, utils=salt.loader.utils(opts))
    jinja = salt.loader.render(opts, functions)["jinja"]

    def render(name):
        path = str(root / name)
        sls = name.removesuffix(".sls").removesuffix("/init").replace("/", ".")
        try:
            return {"text": jinja(path, "base", sls, tmplpath=path).read()}
        except Exception as error:
            return {"error": str(error)[:200]}

    json.dump([render(name) for name in request["names"]], sys.stdout)
