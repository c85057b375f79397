"""Prints, as JSON, the signatures of every state and execution function of the Salt that this Python has.

Salt's own listing covers only the modules that load on this host, so each file is imported instead.
"""
import ast
import importlib
import inspect
import json
import pkgutil
import re
import sys

import jinja2
import salt.modules
import salt.state
import salt.states
import salt.utils.decorators.jinja
import salt.utils.jinja

KWARG_READS = re.compile(r"""kwargs(?:\.get\(|\.pop\(|\[)\s*["'](\w+)["']|["'](\w+)["'] (?:not )?in kwargs""")


def loaded_names(module, source):
    """The names under which Salt's loader can offer a file."""
    if hasattr(module, "__virtualname__"):
        return [module.__virtualname__]
    returned = [
        value.value
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef) and node.name == "__virtual__"
        for statement in ast.walk(node)
        if isinstance(statement, ast.Return)
        for value in [statement.value]
        if isinstance(value, ast.Constant) and isinstance(value.value, str)
    ]
    return returned or [module.__name__.rsplit(".", 1)[1]]


def parameters(function):
    words = []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            words.append("**" + name)
        elif parameter.kind is parameter.VAR_POSITIONAL:
            words.append("*" + name)
        elif parameter.default is parameter.empty:
            words.append(name)
        else:
            plain = isinstance(parameter.default, (str, int, float, type(None), list, dict, tuple))
            default = repr(parameter.default)
            words.append(f"{name}={default if plain and len(default) <= 40 else '...'}")
    return words


def functions(module):
    """Its public functions, with those that it takes over from a sibling file."""
    aliases = getattr(module, "__func_alias__", {})
    package = module.__name__.rsplit(".", 1)[0]
    for name, value in vars(module).items():
        if not name.startswith("_") and inspect.isfunction(value) and value.__module__.startswith(package):
            yield aliases.get(name, name), value


def forwarded_to(source):
    """The execution functions that a file calls with its own **kwargs."""
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and any(keyword.arg is None for keyword in call.keywords):
            yield from re.findall(r"^__salt__\['(\w+)\.(\w+)'\]$", ast.unparse(call.func))


def describe(package):
    """module -> function -> parameters. Files that share a name are merged, since any of them may be the one loaded."""
    table, sources = {}, {}
    for found in pkgutil.iter_modules(package.__path__):
        try:
            module = importlib.import_module(f"{package.__name__}.{found.name}")
        except Exception as error:
            print(f"{package.__name__}.{found.name} left out: {error}", file=sys.stderr)
            continue
        source = inspect.getsource(module) if not found.ispkg else ""
        for name in loaded_names(module, source):
            sources.setdefault(name, []).append(source)
            for fun, function in functions(module):
                known = table.setdefault(name, {}).setdefault(fun, [])
                seen = {word.split("=")[0] for word in known}
                known.extend(word for word in parameters(function) if word.split("=")[0] not in seen)
    return table, sources


def reads(sources):
    return {a or b for source in sources for a, b in KWARG_READS.findall(source)}


def passed_on_by(sources):
    """What a state module reads from **kwargs, and what the functions that it hands them to take."""
    names = reads(sources)
    for module, fun in {call for source in sources for call in forwarded_to(source)}:
        names |= reads(module_sources.get(module, []))
        names |= {word.split("=")[0] for word in modules.get(module, {}).get(fun, []) if word[0] != "*"}
    return sorted(names)


if __name__ == "__main__":
    states, state_sources = describe(salt.states)
    modules, module_sources = describe(salt.modules)
    passed_on = {name: passed_on_by(sources) for name, sources in state_sources.items()}
    keywords = sorted(word for word in salt.state.STATE_INTERNAL_KEYWORDS if not word.startswith("__"))
    environment = jinja2.Environment(extensions=[salt.utils.jinja.SerializerExtension])
    filters = sorted({*environment.filters, *salt.utils.decorators.jinja.JinjaFilter.salt_jinja_filters})
    listing = {"states": states, "modules": modules, "passedOn": passed_on, "keywords": keywords, "filters": filters}
    json.dump(listing, sys.stdout)
