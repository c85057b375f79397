"""python-index.py FOLDER: writes the releases that standard input lists, as JSON, into a package index for pip."""
import base64
import hashlib
import io
import json
import platform
import sys
import tarfile
import zipfile
from pathlib import Path

# A build backend with no needs of its own, so that a source release builds where there is no setuptools.
BACKEND = """import os, shutil
def build_wheel(folder, *_, **__):
    {on_build}
    shutil.copy("{wheel}", folder)
    return "{wheel}"
"""
PROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'


def wheel_of(stem, tag, files):
    files = {**files, f"{stem}.dist-info/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n"}
    sums = {name: base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()) for name, text in files.items()}
    record = "".join(f"{name},sha256={sums[name].decode().rstrip('=')},{len(files[name])}\n" for name in files)
    files[f"{stem}.dist-info/RECORD"] = f"{record}{stem}.dist-info/RECORD,,\n"
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def publish(folder, name, version, python=None, needs=(), maker="its maker", onBuild=None, state=None):
    stem, tag = f"{name}-{version}", "py3-none-any"
    if python:
        tag = "cp{0}-cp{0}-linux_{1}".format(python.replace(".", ""), platform.machine())
    fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", "Provides-Extra: more"]
    fields += [f"Requires-Dist: {need}" for need in needs]
    code = f"ABOUT = {' '.join(filter(None, [name, version, python, 'by', maker]))!r}\n"
    files = {f"{name}/__init__.py": code, f"{stem}.dist-info/METADATA": "\n".join(fields) + "\n"}
    if state:
        files[f"{name}/states/{state}_mod.py"] = f'__virtualname__ = "{state}"\n'
        files[f"{stem}.dist-info/entry_points.txt"] = f"[salt.loader]\n{name} = {name}\n"
    wheel = wheel_of(stem, tag, files)
    folder.mkdir(parents=True, exist_ok=True)
    if onBuild is None:
        return (folder / f"{stem}-{tag}.whl").write_bytes(wheel)
    backend = BACKEND.format(on_build=onBuild, wheel=f"{stem}-{tag}.whl")
    files = {"pyproject.toml": PROJECT, "backend.py": backend, f"{name}/__init__.py": code, f"{stem}-{tag}.whl": wheel}
    with tarfile.open(folder / f"{stem}.tar.gz", "w:gz") as archive:
        for path, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            entry = tarfile.TarInfo(f"{stem}/{path}")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))


index = Path(sys.argv[1])
for release in json.load(sys.stdin):
    publish(index / release["name"], **release)
for project in index.iterdir():
    links = (f'<a href="{file.name}">{file.name}</a>\n' for file in project.iterdir() if file.suffix != ".html")
    (project / "index.html").write_text("<!DOCTYPE html>\n" + "".join(links))
