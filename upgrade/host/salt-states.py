"""Asks a minion's own Salt what its highstate and schedule would run, and pauses that schedule. No state is run.

Arguments: VERB CONFIG WORD. It answers in the host script's key=value lines, with tabs between the fields of a value.
"""
import collections, contextlib, json, os, re, sys, time

import salt.config, salt.exceptions, salt.utils.event, salt.utils.verify, salt.utils.yaml

VERB, CONFIG, WORD = sys.argv[1:]
OPTS = salt.config.minion_config(os.path.join(CONFIG, "minion"))
OWN_FOLDER = os.path.dirname(os.path.realpath(salt.__file__)) + os.sep
PACKAGE = r"salt(?:-(?:common|minion|master|syndic|api|ssh|cloud))?"
# A state with one of these may never run.
CONDITIONS = ("unless", "onlyif", "creates", "onchanges", "onchanges_any", "onfail", "onfail_any", "onfail_all", "prereq")
UNREACHABLE = (salt.exceptions.SaltClientError, salt.exceptions.SaltReqTimeoutError, salt.exceptions.AuthenticationError)

# A highstate, or with `mods` those SLS files. `settings` are a job's saltenv, pillarenv, pillar and exclude.
Run = collections.namedtuple("Run", "label mods top settings")
Use = collections.namedtuple("Use", "kind function place")


def say(key, *fields):
    print(key + "=" + "\t".join(" ".join(str(field).split())[:300] for field in fields))


def gist(error):
    """The lines after the first can quote a template, and so a secret."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:200].rstrip(".: ")


def listed(value):
    return list(value) if isinstance(value, (list, tuple)) else [] if value is None else [value]


def live_jobs(schedule):
    jobs = schedule.items() if isinstance(schedule, dict) else ()
    return {name: job for name, job in jobs if isinstance(job, dict) and "function" in job and job.get("enabled", True)}


def runs_of(opts, jobs):
    yield Run("highstate", [], None, {})
    if opts.get("startup_states") == "sls":
        yield Run("startup_states", listed(opts["sls_list"]), None, {})
    if opts.get("startup_states") == "top":
        yield Run("startup_states", [], opts["top_file"], {})
    for name, job in jobs.items():
        keywords = job.get("kwargs") or {}
        first = next(iter(listed(job.get("args"))), keywords.get("mods") or keywords.get("topfn"))
        settings = {key: keywords[key] for key in ("saltenv", "pillarenv", "pillar", "exclude") if keywords.get(key)}
        label, functions = 'scheduled job "%s"' % name, listed(job["function"])
        if first and "state.top" in functions:
            yield Run(label, [], first, settings)
        elif first and ("state.apply" in functions or "state.sls" in functions):
            yield Run(label, re.split(r"\s*,\s*", first) if isinstance(first, str) else first, None, settings)
        elif settings and ("state.apply" in functions or "state.highstate" in functions):
            yield Run(label, [], None, settings)


class Minion:
    """Compiles runs as salt-call would, and notes which functions their templates call."""

    def __init__(self):
        import salt.loader.lazy, salt.minion, salt.pillar, salt.state, salt.utils.state, salt.utils.templates

        if OPTS["user"] != "root":
            salt.utils.verify.check_user(OPTS["user"])
        OPTS.update(__cli="salt-call", master_tries=1, auth_tries=2, retry_dns=0, caller=True)
        minion = salt.minion.SMinion(OPTS)
        self.opts, self.functions = minion.opts, minion.functions
        schedules = [self.opts["pillar"].get("schedule"), self.opts.get("schedule")]
        self.jobs = live_jobs({name: job for each in schedules if isinstance(each, dict) for name, job in each.items()})
        self.files, self.calls, self.probed, self.depth, self.version = [], [], set(), 0, None
        self.wrap(salt.loader.lazy.LoadedFunc, "__call__", self.on_call)
        self.wrap(salt.utils.templates.AliasedLoader, "__contains__", self.on_probe)
        self.wrap(salt.state.HighState, "render_state", self.on_render)
        self.wrap(salt.pillar, "get_pillar", self.on_pillar)

    @staticmethod
    def wrap(owner, name, wrapper):
        inner = getattr(owner, name)
        setattr(owner, name, lambda *words, **named: wrapper(inner, words, named))

    def on_pillar(self, get, words, named):
        """The master caches the grains that come with a request for pillar, so it only ever gets the true ones."""
        return get(words[0], self.opts["grains"], *words[2:], **named)

    def on_render(self, render, words, named):
        self.files.append(words[1])
        try:
            return render(*words, **named)
        finally:
            self.files.pop()

    def on_probe(self, contains, words, named):
        """A template that asks whether a module is there can do without it."""
        self.probed.add(str(words[1]).split(".")[0])
        return contains(*words)

    def on_call(self, call, words, named):
        function = words[0]
        if function.loader.tag != "module" or self.depth or not self.files:
            return call(*words, **named)
        self.calls.append(Use("modules", function.name, "the template " + self.files[-1]))
        if self.version and function.name == "test.version":
            return self.version
        self.depth += 1
        try:
            return call(*words, **named)
        finally:
            self.depth -= 1

    def compile(self, run, version=None):
        """Gives its states, and its first error. With `version`, templates are told that Salt is at that version."""
        self.calls, self.probed, self.version, self.state = [], set(), version, None
        try:
            opts = salt.utils.state.get_sls_opts(self.opts, **run.settings)
            if version:
                numbers = [int(number) for number in re.match(r"\d+(\.\d+)*", version).group().split(".")]
                opts["grains"] = {**opts["grains"], "saltversion": version, "saltversioninfo": numbers}
            pillar = self.opts["pillar"] if opts["pillarenv"] == self.opts["pillarenv"] else None
            high = salt.state.HighState(opts, run.settings.get("pillar"), initial_pillar=pillar)
            self.state = high.state
            if high.opts["pillar"].get("_errors"):
                return [], "Its pillar fails: " + gist(listed(high.opts["pillar"]["_errors"])[0])
            if run.top:
                high.opts["state_top"] = "salt://" + run.top
            if run.mods:
                high.get_top = lambda **_: {}
                high.top_matches = lambda _: {opts["saltenv"] or "base": run.mods}
            high.push_active()
            try:
                chunks = high.compile_low_chunks()
            finally:
                high.pop_active()
        except UNREACHABLE:
            raise
        except Exception as error:
            return [], gist(error)
        errors = [chunk for chunk in chunks if isinstance(chunk, str)]
        return ([], gist(errors[0])) if errors else (chunks, None)

    def uses(self, chunks):
        """Each function once, at the first place that needs it."""
        found = [use for chunk in chunks for use in uses_in(chunk)]
        found += [use for use in self.calls if use.function.split(".")[0] not in self.probed]
        return list({use[:2]: use for use in reversed(found)}.values())[::-1]

    def job_uses(self):
        for name, job in self.jobs.items():
            for function in listed(job["function"]):
                yield Use("modules", str(function), 'the job "%s"' % name)

    def loader_of(self, use):
        return self.state.states if use.kind == "states" else self.functions

    def loads(self, use):
        return "." in use.function and use.function in self.loader_of(use)

    def from_salt(self, use):
        """What it takes from Salt itself: an upgrade leaves the tree's own modules and extensions in place."""
        loader, module = self.loader_of(use), use.function.split(".")[0]
        path = loader[use.function].__globals__.get("__file__") if self.loads(use) else loader.file_mapping.get(module, [None])[0]
        if not is_foreign(path):
            return [use]
        # A state module that was copied into the tree still calls the execution module of its name.
        calls = re.findall(r"__salt__\[.(%s\.\w+)" % re.escape(module), source_of(path)) if use.kind == "states" else []
        return [each for call in calls[:1] for each in self.from_salt(Use("modules", call, use.place))]


def is_foreign(path):
    return bool(path) and not os.path.realpath(path).startswith(OWN_FOLDER)


def source_of(path):
    with contextlib.suppress(OSError), open(path, errors="replace") as file:
        return file.read()
    return ""


def place_of(chunk):
    return 'the state "%s" in %s' % (chunk["__id__"], chunk.get("__sls__"))


def uses_in(chunk):
    yield Use("states", "%s.%s" % (chunk["state"], chunk["fun"]), place_of(chunk))
    checks = listed(chunk.get("unless")) + listed(chunk.get("onlyif"))
    functions = [check.get("fun") for check in checks if isinstance(check, dict)]
    if chunk["state"] == "module":
        functions += [key for key in chunk if "." in str(key)] or [chunk["name"]]
    if chunk["state"] == "schedule" and chunk["fun"] == "present":
        functions.append(chunk.get("function"))
    for function in functions:
        if re.fullmatch(r"\w+\.\w+", str(function)):
            yield Use("modules", function, place_of(chunk))


def versions_in(chunk):
    """The versions that a state asks of Salt's packages, as pkg.installed spells them."""
    function = "%s.%s" % (chunk["state"], chunk["fun"])
    if function == "pkg.uptodate" and not chunk.get("pkgs") or ("modules", "pkg.upgrade") in [use[:2] for use in uses_in(chunk)]:
        yield "latest"
    elif function in ("pkg.installed", "pkg.latest"):
        for entry in listed(chunk.get("pkgs") or chunk.get("sources")) or [{chunk["name"]: chunk.get("version")}]:
            name, version = next(iter(entry.items())) if isinstance(entry, dict) and entry else (entry, None)
            if not re.fullmatch(PACKAGE, str(name)):
                continue
            if chunk.get("sources"):
                yield from re.findall(r"[-_](3\d{3}\.\d+)[^/]*$", str(version))
            elif function == "pkg.latest" or version == "latest":
                yield "latest"
            elif version:
                yield (">=" if chunk.get("allow_updates") and str(version)[0].isdigit() else "") + str(version)
    elif function == "cmd.run":
        yield from re.findall(r"\b(?:install|downgrade)\s[^;&|\n]*?\s?%s[=-]['\"]?(3\d{3}\.[\d*]+)" % PACKAGE, str(chunk["name"]))


def keeps_pin(chunk, functions):
    """It writes an apt pin as it is now, and with a priority that lets apt go back to an older version."""
    if (chunk["state"], chunk["fun"]) != ("file", "managed") or "/apt/preferences" not in str(chunk["name"]):
        return False
    present, text = source_of(chunk["name"]), chunk.get("contents")
    if not re.search(r"(?im)^Pin-Priority:\s*\d{4}", present) or not chunk.get("replace", True):
        return False
    with contextlib.suppress(Exception):
        if chunk.get("contents_pillar"):
            text = functions["pillar.get"](chunk["contents_pillar"])
        if str(chunk.get("source")).startswith("salt://"):
            text = functions["cp.get_file_str"](chunk["source"], chunk["__env__"])
        text = "\n".join(listed(text))
        if chunk.get("template"):
            text = functions["file.apply_template_on_contents"](text, *map(chunk.get, ("template", "context", "defaults", "__env__")))
        return text.split() == present.split()


def is_sure(chunk, version):
    """It runs whenever Salt is at another version: it has no condition, or only such as name its own."""
    return all(version in str(chunk[key]) for key in CONDITIONS if chunk.get(key))


def survey():
    """For preflight. WORD is the target, as which the runs are rendered: they may branch on the version."""
    minion = Minion()
    for run in runs_of(minion.opts, minion.jobs):
        chunks, error = minion.compile(run, WORD)
        if error:
            chunks, error = minion.compile(run)
        if error:
            say("fails", run.label, error)
        elif not chunks:
            say("empty", run.label)
        for use in minion.uses(chunks) if chunks else ():
            for each in minion.from_salt(use):
                say("uses", run.label, *each)
        for chunk in chunks:
            for version in dict.fromkeys(versions_in(chunk)):
                say("wants", run.label, version, place_of(chunk), "surely" if is_sure(chunk, version) else "maybe")
            if keeps_pin(chunk, minion.state.functions):
                say("keeps", run.label, chunk["name"], place_of(chunk), "maybe" if any(map(chunk.get, CONDITIONS)) else "surely")
    for use in minion.job_uses():
        for each in minion.from_salt(use):
            say("uses", "schedule", *each)
        if use.function == "pkg.upgrade":
            say("wants", "schedule", "latest", use.place, "surely")
    for name, (path, *_) in minion.functions.file_mapping.items():
        if is_foreign(path):
            say("supplies", "modules " + [*re.findall(r"(?m)^__virtualname__ = .(\w+)", source_of(path)), name][0])


def health(minion):
    """For each run that has states: its label, its error, and what it needs that doesn't load."""
    for run in runs_of(minion.opts, minion.jobs):
        chunks, error = minion.compile(run)
        if chunks or error:
            yield run.label, error, [use for use in minion.uses(chunks) if not minion.loads(use)]
    if any(not name.startswith("__") for name in map(str, minion.jobs)):
        yield "schedule", None, [use for use in minion.job_uses() if not minion.loads(use)]


def baseline():
    """Before the install: the runs that compile, each with the functions that are missing already."""
    working = {label: [use[:2] for use in missing] for label, error, missing in health(Minion()) if not error}
    if working:
        print("baseline=" + json.dumps(working))


def prove():
    """After the install. WORD is the baseline."""
    minion, before = Minion(), json.loads(WORD)
    for label, error, missing in health(minion):
        if label not in before:
            continue
        lost = ["%s (%s)" % use[1:] for use in missing if list(use[:2]) not in before[label]]
        if error:
            say("broken", "Its %s no longer compiles" % label, error)
        elif lost:
            more = " and %d more" % (len(lost) - 3) if lost[3:] else ""
            say("broken", "Its %s needs what no longer loads" % label, ", ".join(lost[:3]) + more)


def tell_daemon(order, answer, **more):
    """Gives the daemon's schedule after the order, with that of its pillar, or None if it doesn't answer."""
    with contextlib.suppress(Exception), salt.utils.event.get_event("minion", opts=OPTS) as replies:
        with salt.utils.event.get_event("minion", opts=OPTS, listen=False) as orders:
            orders.fire_event({"func": order, "persist": False, **more}, "manage_schedule")
        return replies.get_event(tag="/salt/minion/minion_schedule_%s_complete" % answer, wait=10)["schedule"]


def hold():
    """WORD is a settings file to write, which holds the daemons that start later. The running one is told."""
    own = OPTS.get("schedule") or {}
    schedule = tell_daemon("list", "list")
    settings = {"startup_states": ""} if OPTS.get("startup_states") else {}
    has_states = schedule is None or re.search(r"\bstate\.\w|\bpkg\.upgrade", str(live_jobs(schedule)))
    if has_states and (schedule or own).get("enabled", True):
        # A schedule in this folder replaces that of the main file, so it has to repeat the jobs.
        settings["schedule"] = {**own, "enabled": False}
    if not settings:
        return
    with open(os.open(WORD + ".new", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(salt.utils.yaml.safe_dump(settings, default_flow_style=False))
        file.flush()
        os.fchown(file.fileno(), *os.stat(os.path.dirname(WORD))[4:6])
        os.fsync(file.fileno())
    os.replace(WORD + ".new", WORD)
    if "schedule" in settings:
        tell_daemon("disable", "disabled")


def release():
    if not any(tell_daemon("enable", "enabled") for _ in range(4)):
        raise TimeoutError("The daemon does not answer")
    # Left in place, `enabled: True` would overrule the pillar's. It can go once the scheduler has had its next turn.
    time.sleep(1.5)
    if tell_daemon("list", "list"):
        tell_daemon("delete", "delete", name="enabled")


try:
    {"survey": survey, "baseline": baseline, "prove": prove, "hold": hold, "release": release}[VERB]()
    say("done", "yes")
except Exception as failure:
    say("trouble", gist(failure))
# Salt's connections can keep a process from ending.
sys.stdout.flush()
os._exit(0)
