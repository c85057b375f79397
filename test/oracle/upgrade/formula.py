"""Takes a state that calls the upgrade formula through real Salt: its renderer, its slot and the reading of its result.

Reads {"files", "cases", "env"} from stdin, and prints each case's result as JSON. A case's "calls" stand in for the
functions that ask the host, and its "answers" for the host script's verbs. Without "answers", the script really runs.
"""

import copy
import functools
import json
import logging
import os
import pathlib
import re
import shlex
import subprocess
import sys
import tempfile
import types

import salt.config
import salt.loader
import salt.state
import salt.states.cmd
import salt.template

logging.disable(logging.CRITICAL)
request = json.load(sys.stdin)


def run(command, stdin, **_):
    env = {**os.environ, **request.get("env", {})}
    done = subprocess.run(shlex.split(command), input=stdin, env=env, capture_output=True, text=True, check=False)
    return {"retcode": done.returncode, "stdout": done.stdout.rstrip(), "stderr": done.stderr}


@functools.cache
def minion(kind):
    grains, jinja = json.loads(kind)
    own = {**opts, "grains": grains, "jinja_env": jinja, "jinja_sls_env": jinja}
    functions = salt.loader.minion_mods(own, utils=salt.loader.utils(own))
    return functions, salt.loader.render(own, functions)


def outcome(case):
    answers = case.get("answers")

    def answer(_, stdin, **__):
        return {"stdout": answers.get(re.search(r"belay_(\w+) </dev/null\n$", stdin)[1], ""), "stderr": ""}

    functions, renderers = minion(json.dumps([case["grains"], case.get("jinja", {})]))
    functions["cmd.run_all"] = run if answers is None else answer
    for name, value in case["calls"].items():
        functions[name] = lambda *_, value=value, **__: value
    high = salt.template.compile_template(":string:", renderers, "jinja|yaml", [], [], sls="main", input_data=case["sls"])
    arguments = {name: value for item in high["up"]["cmd.run"] for name, value in item.items()}
    script = salt.state.State._State__eval_slot(types.SimpleNamespace(functions=functions), arguments["stdin"])
    # Where the host is only pretended, the state runs as under test=True, which starts nothing.
    command = arguments["name"] if answers is None else arguments["stateful"][0]["test_name"]
    done = run(command, script)
    state = salt.states.cmd._reinterpreted_state({"changes": done, "result": done["retcode"] == 0})
    return {"result": state["result"], "changed": bool(state["changes"]), "comment": state["comment"]}


with tempfile.TemporaryDirectory() as folder:
    root = pathlib.Path(folder, "salt")
    for path, text in request["files"].items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8", newline="")
    opts = copy.deepcopy(salt.config.DEFAULT_MINION_OPTS)
    opts.update(
        id="web1",
        file_client="local",
        file_roots={"base": [str(root)]},
        cachedir=f"{folder}/cache",
        extension_modules=f"{folder}/modules",
        pillar={},
    )
    json.dump([outcome(case) for case in request["cases"]], sys.stdout)
