"""Applies SLS names with real Salt in one process, and prints what ran, or why nothing did.

Reads {"root", "jobs": [[name, ...], ...], "mock", "apart", "ownPillar", "grains", "jinja"} from stdin, and prints a line of JSON for each job.
With "apart", each job has a tree of its own, in the folder of the root that is named by its number.
With "ownPillar", it also gets the pillar that the folder "pillar" of that tree gives.
With "mock", no state and no guard really runs, and a template that asks the host for more than data is refused.
"""
import json
import logging
import re
import sys
import tempfile

import salt.config
import salt.loader
import salt.pillar
import salt.state
import salt.utils.templates

DATA_CALLS = re.compile(r"(pillar|grains|config|defaults|log)(\.|$)|slsutil(\.(merge|update|(de)?serialize|boolstr)|$)")
DATA_RENDERERS = re.compile(r"#!\s*(jinja\s*\|\s*)?(yaml|json)(\s*\|\s*gpg)?\s*$|#!/|#!yaml_jinja|(?!#!)")
beyond_data = []


def keep_to_data():
    def guarded(look_up):
        def guard(loader, name):
            if not name.startswith("_") and not DATA_CALLS.match(name):
                beyond_data.append(name)
                raise RuntimeError(f"{name} is no data function")
            return look_up(loader, name)

        return guard

    def compile_data(path, *args, **options):
        with open(path, errors="replace") as file:
            first_line = file.readline()
        if not DATA_RENDERERS.match(first_line):
            beyond_data.append(first_line.strip())
            return {}
        return compile_any(path, *args, **options)

    loader = salt.utils.templates.AliasedLoader
    loader.__getitem__, loader.__getattr__ = guarded(loader.__getitem__), guarded(loader.__getattr__)
    compile_any, salt.state.compile_template = salt.state.compile_template, compile_data


def run_no_guards():
    salt.state.State._run_check = lambda *_: {}
    salt.state.State._run_check_cmd = lambda *_: {}
    salt.state.State.check_refresh = lambda *_: None
    salt.state.State.check_failhard = lambda *_: False
    salt.state.State.verify_retry_data = lambda *_: {"attempts": 1, "until": True, "splay": 0, "interval": 0}


def highstate_for(request, roots, scratch, pillar=None, **settings):
    opts = salt.config.minion_config(None, minion_id="oracle")
    opts.update(
        file_client="local",
        file_roots={name: [root] for name, root in roots.items()},
        pillar_roots={"base": []},
        states_dirs=[root + "/_states" for root in roots.values()],
        root_dir=scratch,
        cachedir=scratch,
        sock_dir=scratch,
        pki_dir=scratch,
        extension_modules=scratch + "/extensions",
        grains=request["grains"],
        id=request["grains"]["id"],
        jinja_sls_env=request.get("jinja", {}),
        fileserver_list_cache_time=10**6,
        **settings,
    )
    salt.loader.grains = lambda *_, **__: dict(request["grains"])
    return salt.state.HighState(opts, mocked=request["mock"], initial_pillar=pillar)


def give_pillar(highstate, folder):
    opts = dict(highstate.opts, pillar_roots={"base": [folder]}, pillar={})
    pillar = salt.pillar.Pillar(opts, opts["grains"], opts["id"], "base").compile_pillar()
    highstate.opts["pillar"] = highstate.state.opts["pillar"] = pillar
    highstate.state.load_modules()


def apply(highstate, environment, names):
    highstate.building_highstate = type(highstate.building_highstate)()
    highstate.iorder = 10000
    highstate.state.pre, highstate.state.active = {}, set()
    high, errors = highstate.render_highstate({environment: names})
    result = errors or highstate.state.call_high(high)
    if isinstance(result, list):
        return {"errors": [str(error) for error in result]}
    ran = []
    for tag, outcome in sorted(result.items(), key=lambda item: item[1]["__run_num__"]):
        module, id_, name, fun = tag.split("_|-")
        failure = str(outcome["comment"]) if outcome["result"] is False else None
        ran.append({"id": id_, "name": name, "function": f"{module}.{fun}", "failure": failure, "skipped": not outcome["changes"]})
    return {"ran": ran}


def main():
    logging.disable(logging.CRITICAL)
    request = json.load(sys.stdin)
    if request["mock"]:
        keep_to_data()
        run_no_guards()
    environments = [str(index) if request.get("apart") else "base" for index in range(len(request["jobs"]))]
    roots = {name: f"{request['root']}/{name}" for name in environments} | {"base": request["root"]}
    with tempfile.TemporaryDirectory() as scratch:
        highstate = highstate_for(request, roots, scratch)
        highstate.push_active()
        for environment, names in zip(environments, request["jobs"]):
            beyond_data.clear()
            if request.get("ownPillar"):
                give_pillar(highstate, roots[environment] + "/pillar")
            try:
                result = apply(highstate, environment, names)
            except Exception as error:
                result = {"errors": [f"{type(error).__name__}: {error}"], "aborted": True}
            print(json.dumps({**result, "beyondData": beyond_data[:1]}), flush=True)


if __name__ == "__main__":
    main()
