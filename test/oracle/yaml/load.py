"""Reads a JSON list of YAML texts, and prints what Salt's loader makes of each."""
import json
import sys

from salt.utils.yamlloader import load


def tagged(value):
    if isinstance(value, dict):
        return {"map": [[tagged(key), tagged(item)] for key, item in value.items()]}
    if isinstance(value, list):
        return [tagged(item) for item in value]
    if isinstance(value, float):
        return {"float": "%.6e" % value}
    if isinstance(value, int) and not isinstance(value, bool):
        return float(value)
    return value if value is None or isinstance(value, (str, bool)) else {"other": True}


def outcome(text):
    try:
        return {"value": tagged(load(text))}
    except Exception as error:
        return {"error": str(error)}


json.dump([outcome(text) for text in json.load(sys.stdin)], sys.stdout)
