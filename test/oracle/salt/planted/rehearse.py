"""Rehearses SLS names with real Salt, each after an edit of one file, and prints what Salt objects to.

Reads {"root", "pillarRoots", "grains", "jobs": [{"sls", "file", "text"}, ...]} from stdin, and prints a line of JSON for each job.
A job with no "sls" is the highstate. File states run as with test=True, and the others are only checked for their
arguments. Templates may call any function, so this belongs on a lab host.
"""
import json
import logging
import pathlib
import signal
import sys
import tempfile

import salt.config
import salt.pillar
import salt.state
import salt.utils.dictupdate

from apply import apply, highstate_for, run_no_guards


# A template may wait for a network that the host doesn't have.
SECONDS_FOR_A_JOB = 20


class TooSlow(BaseException):
    pass


def give_up(*_):
    raise TooSlow()


def whole_pillar(request, scratch):
    """All that the tree's pillar gives to any minion."""
    opts = salt.config.minion_config(None, minion_id="oracle")
    opts.update(file_client="local", pillar_roots={"base": request["pillarRoots"]}, cachedir=scratch, ext_pillar=[])
    compiler = salt.pillar.Pillar(opts, request["grains"], request["grains"]["id"], "base")
    pillar = {}
    for name in sorted(set(compiler.avail.get("base", [])) - {"top"}):
        data, _ = compiler.render_pillar({"base": [name]})
        salt.utils.dictupdate.update(pillar, data)
    return pillar


def run_file_states():
    call = salt.state.State.call

    def call_for_real(state, low, *args, **options):
        state.mocked = low["state"] != "file"
        return call(state, low, *args, **options)

    salt.state.State.call = call_for_real


def objections_to(highstate, sls):
    """The reasons for refusing the run, or for failing a state, each under something that an edit leaves alone."""
    signal.alarm(SECONDS_FOR_A_JOB)
    try:
        names = [sls] if sls else highstate.top_matches(highstate.get_top()).get("base", [])
        result = apply(highstate, "base", names)
    except TooSlow:
        return {"refused": True, "objections": {}}
    except Exception as error:
        result = {"errors": [f"{type(error).__name__}: {error}"]}
    finally:
        signal.alarm(0)
    failed = {f"{step['function']} {step['id']}": step["failure"] for step in result.get("ran", []) if step["failure"]}
    refused = {error.split("\n")[0].split("; line")[0]: error for error in result.get("errors", [])}
    return {"refused": bool(refused), "objections": {**failed, **refused}}


def main():
    logging.disable(logging.CRITICAL)
    request = json.load(sys.stdin)
    root = pathlib.Path(request["root"])
    signal.signal(signal.SIGALRM, give_up)
    run_no_guards()
    run_file_states()
    with tempfile.TemporaryDirectory() as scratch:
        pillar = whole_pillar(request, scratch + "/pillar") if request["pillarRoots"] else None
        settings = {"test": True, "module_dirs": [str(root / "_modules")], "utils_dirs": [str(root / "_utils")]}
        highstate = highstate_for({**request, "mock": True}, {"base": str(root)}, scratch, pillar, **settings)
        highstate.push_active()
        for job in request["jobs"]:
            path = root / job["file"] if "file" in job else None
            original = path and path.read_bytes()
            if path:
                path.write_text(job["text"])
            print(json.dumps(objections_to(highstate, job.get("sls"))), flush=True)
            if path:
                path.write_bytes(original)


main()
