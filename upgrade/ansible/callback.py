"""Writes each host's results as lines of JSON for Belay, beside whatever output the user has configured."""
import json
import os

from ansible.plugins.callback import CallbackBase


def field(result, name):
    """Since ansible-core 2.19 these have public names, and the old ones are on their way out."""
    return getattr(result, name if hasattr(result, name) else "_" + name)


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "belay"
    CALLBACK_NEEDS_ENABLED = False

    def write(self, **line):
        with open(os.environ["BELAY_RESULTS"], "a", encoding="ascii") as results:
            results.write(json.dumps(line) + "\n")

    def note(self, result, state):
        # What the user's own tasks print may be secret, and is kept only where it explains a failure.
        is_wanted = state != "ok" or os.environ.get("BELAY_KEEPS_OUTPUT")
        keys = ("stdout", "stderr", "msg") if is_wanted else ()
        texts = {key: str(field(result, "result").get(key) or "") for key in keys}
        host, task = (field(result, name).get_name() for name in ("host", "task"))
        self.write(host=host, task=task, state=state, **texts)

    def v2_runner_on_ok(self, result):
        self.note(result, "ok")

    def v2_runner_on_failed(self, result, ignore_errors=False):
        self.note(result, "ok" if ignore_errors else "failed")

    def v2_runner_on_unreachable(self, result):
        self.note(result, "unreachable")

    def v2_playbook_on_stats(self, stats):
        # Only the totals tell a failure from one that was rescued or ignored.
        totals = {host: stats.summarize(host) for host in stats.processed}
        self.write(
            reached=sorted(totals),
            failed=[host for host, total in totals.items() if total["failures"] or total["unreachable"]],
        )
