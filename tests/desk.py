"""Run a kind in this process, on a backend that is a script. Such a test takes milliseconds."""

import json
import uuid

from advisor.backends.contract import Evidence
from advisor.core.errors import AdvisorError, no_evidence
from advisor.core.records import Usage
from advisor.doors.cli import pages
from advisor.doors.cli.drawing import text
from advisor.engine.envelope import Envelope
from advisor.jobs import running
from advisor.jobs.request import Request
from advisor.standin.replies import canned
from advisor.system import config
from tests.world import Machine, checked


class Scripted:
    """A backend. It says what is in `script`, and then what `respond` gives for the call.

    A reply is text, a value to send as JSON, an error to raise, a function that changes the
    evidence of a canned answer, or None for that canned answer.
    """

    transport = "scripted"
    sandbox = "no-tools"
    originators = ("test",)

    def __init__(self):
        self.calls, self.script = [], []
        self.respond = lambda call: None
        self._threads = {}

    def send(self, call):
        self.calls.append(call)
        reply = self.script.pop(0) if self.script else self.respond(call)
        if isinstance(reply, BaseException):
            raise reply
        earlier = self.recall(call.resume).prompts if call.resume else []
        evidence = Evidence(
            thread_id=call.resume or str(uuid.uuid4()),
            originator="test",
            provider=call.seat.provider,
            models=[call.seat.model],
            efforts=[call.seat.effort],
            sandboxes=[self.sandbox],
            prompts=[*earlier, call.prompt],
            usage=Usage(input=100, output=20),
        )
        if reply is None or callable(reply):
            evidence.answer = json.dumps(canned(call.schema))
        else:
            evidence.answer = reply if isinstance(reply, str) else json.dumps(reply)
        if callable(reply):
            reply(evidence)
        self._threads[evidence.thread_id] = evidence
        return evidence

    def recall(self, thread_id, sessions=None):
        if thread_id not in self._threads:
            raise no_evidence("there is no such thread")
        return self._threads[thread_id]

    def is_model(self, seat, seen):
        return seen == seat.model

    def seat_problem(self, seat):
        return None


class Desk(Machine):
    def __init__(self, folder):
        super().__init__(folder)
        self.model = Scripted()

    @property
    def heard(self):
        """Each `Call`, with its `.prompt`, `.instructions`, `.schema`, `.seat` and `.resume`."""
        return self.model.calls

    def say(self, *replies):
        self.model.script += replies

    def ask(self, kind, **given):
        """The envelope. Beside the kind's own arguments it takes `seat`, `parent` and `cwd`."""
        envelope = running.run(self._request(kind, **given))
        return checked(json.loads(envelope.to_line()))

    def preview(self, kind, **given):
        """What --dry-run shows. A refusal is raised."""
        return running.preview(self._request(kind, **given)).to_json()

    def shown(self, result):
        """That envelope as piped text."""
        return text.draw(pages.result(Envelope.from_json(result)))

    def _request(self, kind, seat=None, parent=None, cwd=None, **arguments):
        return Request(
            kind=kind,
            arguments=arguments,
            folder=str(cwd or self.project),
            seat=seat and config.load().named(seat),
            parent=parent,
        )


def rate_limited():
    return AdvisorError("rate_limited", "The provider's limit is reached.", "Wait.")


def swapped(evidence):
    evidence.served_models.append("another-model")
