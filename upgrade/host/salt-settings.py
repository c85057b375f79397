"""Reads a minion's settings as its next daemon would, on Linux and on Windows. It changes nothing.

Arguments: CONFIG LIVE. LIVE is empty, or says of the running daemon: the SHA-256 of its id, its master's address and port.
"""
import hashlib, logging, os, socket, sys

import salt.config

CONFIG, LIVE = sys.argv[1], "".join(sys.argv[2:])
DEFAULT_PUBLISH_PORT = 4505
complaints = []


class Listener(logging.Handler):
    def emit(self, record):
        complaints.append(record.getMessage())


def say(key, value):
    print(key + "=" + " ".join(str(value).split())[:400])


def listed(value):
    return list(value) if isinstance(value, (list, tuple)) else [value] if value else []


def place_of(master, port):
    """A master is a name or an address, with or without a port."""
    host, colon, own = str(master).rpartition(":")
    if colon and own.isdigit() and (":" not in host or host.endswith("]")):
        return host.strip("[]"), int(own)
    return str(master).strip("[]"), int(port)


def addresses_of(host):
    try:
        return {each[4][0] for each in socket.getaddrinfo(host, None)}
    except (OSError, UnicodeError):
        return set()


def refusal(host, ports):
    for port in ports:
        try:
            socket.create_connection((host, port), 5).close()
        except (OSError, UnicodeError, OverflowError) as error:
            return "%s, port %d: %s." % (host, port, getattr(error, "strerror", None) or error)


def read():
    opts = salt.config.minion_config(os.path.join(CONFIG, "minion"), ignore_config_errors=False)
    publish_port = int(opts.get("publish_port", DEFAULT_PUBLISH_PORT))
    places = [place_of(master, opts["master_port"]) for master in listed(opts["master"])]
    if os.name == "posix":
        __import__("pwd").getpwnam(opts["user"])
    for key in ("id", "log_file", "cachedir"):
        say(key, opts[key])
    say("publish_port", publish_port)
    for master in listed(opts["master"]):
        say("master", master)
    say("keep", opts["pki_dir"])
    for pattern in listed(opts.get("include")) + listed(opts["default_include"]):
        say("keep", os.path.normpath(os.path.join(CONFIG, os.path.expanduser(pattern))))
    if not os.path.exists(os.path.join(opts["pki_dir"], "minion.pem")):
        say("keyless", "yes")
    # With any other type, only Salt can tell who the master is.
    is_named = opts["master_type"] in ("str", "failover", "distributed") and not opts.get("discovery")
    # Unless it is set, the master names the port on which it publishes.
    further = [] if publish_port == DEFAULT_PUBLISH_PORT else [publish_port]
    refusals = []
    for host, port in places if is_named else ():
        refusals.append(refusal(host, [port] + further))
        if not refusals[-1]:
            break
    if refusals and all(refusals):
        say("closed", "It can't connect to " + refusals[0])
    if LIVE:
        identity, address, port = LIVE.split(",")
        if hashlib.sha256(opts["id"].encode()).hexdigest() != identity:
            say("renamed", "yes")
        if is_named and address and not any(address.strip("[]") in addresses_of(host) and int(port) == own for host, own in places):
            say("moved", "yes")


logging.getLogger("salt.config").addHandler(Listener(logging.ERROR))
try:
    read()
    say("read", "yes")
except (Exception, SystemExit) as failure:
    say("fault", (complaints[0] if complaints else str(failure).strip("\"")).rstrip(". ") + ".")
