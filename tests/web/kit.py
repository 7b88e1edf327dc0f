"""A real `judge serve` on loopback, and people who use it over HTTP. The benchmark uses it too."""

import csv
import html
import http.client
import json
import os
import re
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from html import unescape
from http.cookies import SimpleCookie
from itertools import count
from urllib.parse import urlsplit

import psutil
import psycopg

from tests.support import command_for

ROSTER = """\
id,name,group,role
t1,Teacher One,,teacher
a1,Assistant One,,assistant
p1,Pair One,pair,
p2,Pair Two,pair,
""" + "".join(f"s{n},Student {n},,\n" for n in range(1, 21))


_edits = count()


def edited(code):
    """The same files sent twice in a row are one attempt. This makes another."""
    return f"{code}\n# Edit {next(_edits)}\n"


def until(condition, seconds=90, pause=0.05):
    """Give the first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s in vain"
        time.sleep(pause)
    return value


class Process:
    """A command of the judge's that runs until it is stopped."""

    def __init__(self, log, *arguments, prefix=()):
        self._log, self._command = log, [*prefix, *command_for(*arguments)]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self, *more):
        with self._log.open("a") as log:
            pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": log}
            self.process = psutil.Popen([*self._command, *more], text=True, **pipes)

    def stop(self):
        if self.process.poll() is None:
            self.process.terminate()
        self.process.communicate(timeout=60)

    def family(self):
        return [self.process, *self.process.children(recursive=True)]

    def kill_all(self):
        for member in self.family():
            with suppress(psutil.NoSuchProcess):
                member.kill()
        self.process.communicate()

    @property
    def log(self):
        return self._log.read_text()


class Server(Process):
    def __init__(self, course, *options, roster=ROSTER):
        self.course, self.data, self.port = course, course / "server-data", 0
        if roster:
            (path := course.with_suffix(".roster.csv")).write_text(roster, encoding="utf-8")
            options = [*options, "--roster", path]
        super().__init__(course.with_suffix(".log"), "serve", course, *options)

    def start(self):
        """On the same port as before, if it has run before."""
        super().start(*(() if "--port" in self._command else ("--port", str(self.port))))
        self.printed = ""
        while "access.csv" not in self.printed:
            self.printed += (line := self.process.stdout.readline())
            assert line, self.log
        self.url = re.search(r"Serving at (\S+)", self.printed)[1]
        self.port = urlsplit(self.url).port

    @property
    def access(self):
        texts = (path.read_text(encoding="utf-8-sig") for path in self.data.glob("*access.csv"))
        return {row["id"]: row for text in texts for row in csv.DictReader(text.splitlines())}

    def user(self, person=None, **options):
        """Signed in by their link, and with their token at hand."""
        client = Client(self.url, **options)
        if person:
            row = self.access[person]
            client.token = row["token"]
            assert client.get(urlsplit(row["link"]).path).status == 302
        return client

    def children(self):
        """The site's process, and the examiners."""
        site, others = None, []
        for child in self.process.children():
            with suppress(psutil.NoSuchProcess, ProcessLookupError):  # It has just ended.
                if "serve" in child.cmdline() and os.getsid(child.pid) == child.pid:
                    site = child
                elif "serve" in child.cmdline():
                    others.append(child)
        return site, others


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def words(self):
        """What a reader of the page sees, on one line."""
        return html.unescape(" ".join(re.sub(r"<[^>]*>", " ", self.text).split()))


def reply_on(connection):
    with http.client.HTTPResponse(connection) as response:
        response.begin()
        return Reply(response.status, response.headers, response.read())


class Client:
    """Keeps cookies and follows no redirect. Under /api/ it sends its token and no cookie."""

    def __init__(self, url, token="", context=None, keep_alive=False):
        self.url, self.token, self.cookies = url, token, {}
        address, self._keep_alive = urlsplit(url), keep_alive
        options = {"context": context} if context else {}
        kind = http.client.HTTPSConnection if context else http.client.HTTPConnection
        self._connection = kind(address.hostname, address.port, timeout=90, **options)

    def _credentials(self, path):
        if path.startswith("/api/"):
            return {"Authorization": f"Bearer {self.token}"} if self.token else {}
        return {"Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items())}

    def request(self, method, path, body=None, headers=()):
        try:
            self._connection.request(method, path, body, self._credentials(path) | dict(headers))
            response = self._connection.getresponse()
            reply = Reply(response.status, response.headers, response.read())
        finally:
            if not self._keep_alive:
                self._connection.close()
        for header in reply.headers.get_all("Set-Cookie", []):
            self.cookies |= {name: each.coded_value for name, each in SimpleCookie(header).items()}
        return reply

    def get(self, path, **headers):
        return self.request("GET", path, headers=headers)

    def post(self, path, files=(), **fields):
        """As a form on one of the site's pages would. `files` are pairs of name and content."""
        return self.request("POST", path, *self._form(files, fields))

    def written(self, path, files=(), **fields):
        """The bytes that `post` would send."""
        body, headers = self._form(files, fields)
        headers |= {"Host": urlsplit(self.url).netloc, "Content-Length": len(body)}
        lines = [f"{name}: {value}" for name, value in (headers | self._credentials(path)).items()]
        return "\r\n".join([f"POST {path} HTTP/1.1", *lines, "", ""]).encode() + body

    def connect(self):
        """A socket of its own, for sending such bytes."""
        self._connection.connect()
        connection, self._connection.sock = self._connection.sock, None
        return connection

    def _form(self, files, fields):
        token = self.cookies.setdefault("csrftoken", "t" * 32)
        parts = [(f'name="{name}"', value) for name, value in fields.items()]
        parts += [(f'name="file"; filename="{name}"', content) for name, content in files]
        boundary, body = os.urandom(16).hex(), b""
        for names, value in parts:
            body += f"--{boundary}\r\nContent-Disposition: form-data; {names}\r\n\r\n".encode()
            body += (value if isinstance(value, bytes) else value.encode()) + b"\r\n"
        headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        headers |= {"X-CSRFToken": token, "Origin": self.url}
        return body + f"--{boundary}--\r\n".encode(), headers

    def act(self, path, files=(), **fields):
        """Send a form, and say yes to whatever is asked, and give the page that it leads to."""
        reply = self.post(path, files, **fields)
        while 'id="question"' in reply.text:
            inputs = re.findall(
                r'type="(?:hidden|radio)" name="([^"]+)" value="([^"]*)"', reply.text
            )
            reply = self.post(path, **{unescape(name): unescape(value) for name, value in inputs})
        assert reply.status == 302, reply.words
        return self.get(reply.headers["Location"])

    def send(self, code, assignment="hw", name="answer.py", beside=()):
        return self.post(f"/api/assignments/{assignment}/submissions", [(name, code), *beside])

    def submit(self, *arguments, **options):
        reply = self.send(*arguments, **options)
        assert reply.status == 201, reply.text
        return reply.json["id"]

    def look(self, attempt):
        return self.get(f"/api/submissions/{attempt}").json

    def wait(self, attempt):
        def if_done():
            with suppress(ConnectionError):  # The site may have been killed in mid-answer.
                return (found := self.look(attempt)).get("state") == "done" and found

        return until(if_done)

    def judged(self, *arguments, **options):
        return self.wait(self.submit(*arguments, **options))

    def page_of(self, person, assignment="hw"):
        """The address of a student's page for staff."""
        found = self.get(f"/assignments/{assignment}/class?q={person}").text
        return re.search(rf'href="([^"]+/class/\d+)">[^<]*</a><small>{person}\b', found)[1]

    def grades(self, assignment="hw"):
        table = self.get(f"/assignments/{assignment}/grades.csv").body.decode("utf-8-sig")
        return {row["id"]: row for row in csv.DictReader(table.splitlines())}

    def points(self, assignment="hw"):
        """Of those who handed something in. Blank until it is final."""
        rows = self.grades(assignment).items()
        return {key: row["points"] for key, row in rows if row["verdict"]}


def verdicts(record):
    return {test["name"]: test["verdict"] for test in record["tests"]}


def query(server, database, sql):
    if database:
        connection = psycopg.connect(database[1])
    else:
        connection = sqlite3.connect(server.data / "database.sqlite3", timeout=30)
    with closing(connection):
        cursor = connection.execute(sql)
        rows = cursor.fetchall() if cursor.description else []
        connection.commit()
        return rows
