"""The whole site in the tests' own process, with no HTTP server. Import it before the models.

Attempts are really judged, but each piece of code meets each test only once in a run.
"""

import csv
import io
import os
import secrets
import shutil
import tempfile
from contextlib import ExitStack
from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from unittest.mock import patch

from django.conf import settings

from judge.web.settings import configure

if not settings.configured:
    configure(Path("unused"))

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.template.backends.jinja2 import Template
from django.test import Client, override_settings

from judge.course.grading import readiness
from judge.course.handins import read_roster_rows
from judge.web import assignments, marks, queue, startup, storage, trials
from judge.web.access_file import access_on_file
from judge.web.judging import results
from judge.web.judging.finding import Job, examine
from judge.web.models import JudgeHost, Mark, Person, ServedAssignment, Task
from judge.web.trial_run import TrialJob, run_trial
from judge.web.views import forms
from tests.web.shared_start import share_database

if "JUDGE_TEST_CACHE" in os.environ:
    share_database(os.environ["JUDGE_TEST_CACHE"])

_findings = {}


def _use_database(path):
    connection.close()
    connection.settings_dict["NAME"] = path


@cache
def _empty_database():
    with tempfile.TemporaryDirectory() as folder:
        _use_database(path := Path(folder, "empty.sqlite3"))
        storage.migrate()
        connection.close()
        return path.read_bytes()


class Site:
    """Its course is a folder of assignments."""

    def __init__(self, course, roster):
        self.course, self.roster, self._exits = course, roster, ExitStack()

    def __enter__(self):
        data = self.course / "server-data"
        data.mkdir(mode=0o700)
        (data / "database.sqlite3").write_bytes(_empty_database())
        _use_database(data / "database.sqlite3")
        self._exits.enter_context(override_settings(COURSE_FOLDER=self.course, SERVER_DATA=data))
        self._exits.enter_context(patch.object(startup, "migrate"))
        for slow in ("require_full_marks", "require_confinement"):
            self._exits.enter_context(patch.object(readiness, slow))
        self.restart()
        return self

    def __exit__(self, *error):
        connection.close()
        self._exits.close()
        shutil.rmtree(self.course / "server-data")

    def restart(self):
        assignments._snapshots.clear()
        (path := self.course.with_suffix(".csv")).write_text(self.roster, encoding="utf-8")
        startup.prepare(read_roster_rows(path) if self.roster else None)

    def user(self, id=None):
        user = User()
        if id:
            user.get(f"/sign-in/{access_on_file(person(id)).link_secret}")
        return user

    def submit(self, id, code, name="hw1"):
        """Give the attempt's address, or None if it is refused."""
        token = access_on_file(person(id)).token
        reply = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"}).post(
            f"/api/assignments/{name}/submissions", {"file": upload("answer.py", code)}
        )
        self.settle()
        return f"/attempts/{reply.json()['id']}" if reply.status_code == 201 else None

    def settle(self, most_tasks=10_000):
        """Do what the server's loop would, until nothing is left."""
        host = JudgeHost.objects.create(name="test", cores=1, seen_at="2100-01-01 00:00Z")
        for _ in range(most_tasks):
            for served in ServedAssignment.objects.all():
                marks.refresh_stale(served)
            if not (waiting := Task.objects.order_by("priority", "pk").first()):
                break
            task = queue.claim(host, waiting.pk)
            assignment = assignments.snapshot_of(task.attempt.served).assignment
            results.record(assignment, task, _finding(assignment, task))
        for pk in trials.next_trials(ServedAssignment.objects.all()).values():
            trial = trials.claim(host, pk)
            assignment = assignments.snapshot_of(trial.served).assignment
            trials.finish(trial, run_trial(assignment, TrialJob(0, trial.files, trial.lines)))
        host.delete()


def _finding(assignment, task):
    attempt, is_hidden = task.attempt, task.may_run_hidden
    files = {each.name: bytes(each.content) for each in attempt.uploads.all()}
    tests = [(test.name, test.function, test.spec.digest) for test in assignment.tests]
    key = repr((tests, files, sorted(attempt.known), task.test, is_hidden))
    if key not in _findings:
        _findings[key] = examine(
            assignment, Job(0, files, attempt.known, task.test, is_hidden, True)
        )
    return _findings[key]


def upload(name, text):
    return SimpleUploadedFile(name, text.encode())


def person(id):
    return Person.objects.get(shown_id=id)


def points(name="hw1"):
    """Of everybody who has any."""
    rows = Mark.objects.filter(served__name=name, points__isnull=False)
    return dict(rows.values_list("person__shown_id", "points"))


def page_of(id, name="hw1"):
    return f"/assignments/{name}/class/{person(id).pk}"


class _HiddenFields(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.fields = {}
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        if (found := dict(attributes)).get("type") == "hidden":
            self.fields[found["name"]] = found["value"]


class User:
    """A browser. Each reply has `.context`, which is what its template was given."""

    def __init__(self):
        self.client = Client(headers={"Host": "localhost"})

    def get(self, address):
        return self._with_context(self.client.get, address)

    def post(self, address, **fields):
        return self._with_context(
            self.client.post, address, {"once": secrets.token_hex(20)} | fields
        )

    def answer(self, page, answers=lambda question: "yes"):
        """Go on from a page that asks, for as long as pages ask."""
        while proposal := page.context.get("proposal"):
            given = {forms._ANSWER + q.name: answers(q) for q in proposal.pending.questions}
            page = self.post(page.request["PATH_INFO"], **_HiddenFields(page.text).fields, **given)
        return page

    def act(self, address, **fields):
        """Send a form, and agree to whatever is asked."""
        reply = self.answer(self.post(address, **fields))
        assert reply.status_code in (200, 302), reply.text
        return reply

    def upload_roster(self, text, **fields):
        return self.post("/people/add", roster="", file=upload("roster.csv", text), **fields)

    def table(self, address, key="id"):
        text = self.get(address).getvalue().decode("utf-8-sig")
        return {row[key]: row for row in csv.DictReader(io.StringIO(text))}

    def _with_context(self, send, *arguments):
        render, contexts = Template.render, [{}]

        def noting_context(template, context, request):
            contexts.append(context)
            return render(template, context, request)

        with patch.object(Template, "render", noting_context):
            reply = send(*arguments)
        reply.context = contexts[-1]
        return reply
