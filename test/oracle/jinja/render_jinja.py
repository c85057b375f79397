"""Renders the cases on stdin with real Jinja2, set up as Salt sets it up."""

import json
import sys
import warnings

import jinja2
import jinja2.sandbox

warnings.simplefilter("ignore")
request = json.load(sys.stdin)


def render(case):
    environment = jinja2.sandbox.SandboxedEnvironment(
        loader=jinja2.DictLoader(request["library"]),
        undefined=jinja2.StrictUndefined,
        extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
        trim_blocks=case["trimBlocks"],
        lstrip_blocks=case["lstripBlocks"],
        line_statement_prefix=case.get("statementPrefix"),
        line_comment_prefix=case.get("commentPrefix"),
        optimized=False,
    )
    try:
        return {"text": environment.from_string(case["source"]).render()}
    except jinja2.TemplateSyntaxError as error:
        return {"error": "syntax", "message": str(error)}
    except Exception as error:
        return {"error": "runtime", "message": str(error)}


json.dump([render(case) for case in request["cases"]], sys.stdout)
