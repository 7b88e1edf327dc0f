"""A request counts only when it is whole, counts from its last byte, and holds nobody up."""

import asyncio
import io
import random
import shutil
import signal
import socket
import sqlite3
import time
import zipfile
from contextlib import ExitStack, closing, suppress
from datetime import datetime, timedelta, timezone

import psutil
import pytest
import uvicorn

from judge.messages import Message
from judge.web.site import connections
from tests.course.kit import CHECK, RIGHT, assignment
from tests.web.https import documented_nginx, make_certificate
from tests.web.kit import Server, query, reply_on, until

API, FORM = "/api/assignments/hw/submissions", "/assignments/hw/submit"
FILES = [("answer.py", RIGHT), ("helper.py", "X = 1\n")]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(assignment(tmp_path_factory.mktemp("receiving") / "hw", CHECK)) as running:
        yield running
    assert "Traceback" not in running.log


@pytest.mark.parametrize("way", ["plain", "TLS", "nginx"])
def test_a_submission_that_is_cut_anywhere_is_not_stored(tmp_path, way):
    with ExitStack() as stack:
        options, context = (), None
        if way != "plain":
            cert, key, context = make_certificate(tmp_path)
            options = "--cert", cert, "--key", key
        if way == "nginx":
            _, options = stack.enter_context(documented_nginx(tmp_path))
        course = assignment(tmp_path / "hw", CHECK)
        server = stack.enter_context(Server(course, *options, "--workers", 0))
        student = server.user("s1", context=context)
        # The form's files replace the editor's text, which comes before them.
        others = [FILES[0], ("helper.py", "X = 2\n")]
        for whole in (student.written(API, FILES), student.written(FORM, others, code="pass")):
            between_parts = [n for n in range(len(whole)) if whole[n - 2 : n + 2] == b"\r\n--"]
            anywhere = random.Random(1).sample(range(1, len(whole)), 40)
            for cut in {*anywhere, *between_parts, *range(len(whole) - 6, len(whole))}:
                with student.connect() as connection:
                    connection.sendall(whole[:cut])
                    socket.socket.shutdown(connection, socket.SHUT_WR)
                    with suppress(OSError):
                        while connection.recv(1 << 16):
                            pass
            with student.connect() as connection:
                connection.sendall(whole)
                assert reply_on(connection).status in (201, 302)
        size = sum(len(content) for _, content in FILES)
        assert query(server, [], "SELECT size_bytes FROM web_attempt") == [(size,), (size,)]
    assert "Traceback" not in server.log


def test_stalled_connections_hold_no_thread(server):
    student = server.user("s1")
    whole = student.written(API, FILES)
    with ExitStack() as stack:
        for cut in [30, len(whole) - 30] * 50:
            stack.enter_context(student.connect()).sendall(whole[:cut])
        assert student.get("/assignments/hw").status == 200
        assert student.judged(RIGHT)["number"] == 1
        assert server.children()[0].num_threads() < 20


def received_at(connection):
    return datetime.fromisoformat(reply_on(connection).json["received_at"].replace("Z", "+00:00"))


def test_the_time_is_that_of_the_last_byte_whatever_the_server_then_waits_for(server):
    student, tick = server.user("s2"), timedelta(milliseconds=50)  # The kernel's clock is coarse.
    whole, site = student.written(API, FILES), server.children()[0]
    database = sqlite3.connect(server.data / "database.sqlite3", timeout=30, isolation_level=None)
    with closing(database), ExitStack() as stack:
        database.execute("BEGIN IMMEDIATE")
        opened = [stack.enter_context(student.connect()) for _ in range(20)]
        for number, connection in enumerate(opened):  # Each is another attempt.
            connection.sendall(whole[:-1].replace(b"X = 1", b"X =%2d" % number))
        time.sleep(0.3)
        site.send_signal(signal.SIGSTOP)
        try:
            before = datetime.now(timezone.utc)
            for connection in opened:
                connection.sendall(whole[-1:])
            after = datetime.now(timezone.utc)
            time.sleep(1)
        finally:
            site.send_signal(signal.SIGCONT)
        assert student.get("/assignments/hw").status == 200  # Though every form is waiting.
        database.execute("ROLLBACK")
        times = [received_at(connection) for connection in opened]
    assert before - tick < min(times) and max(times) < after + 10 * tick


def test_a_head_has_a_limit_of_size(server):
    with server.user().connect() as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nCookie: " + b"x" * connections.MOST_HEAD_BYTES)
        assert reply_on(connection).status == 400


def test_a_malformed_header_is_not_logged(server):
    token = server.access["s3"]["token"]
    for header in (f"Host: localhost\r\nAuthorization Bearer {token}", f"Host: {token}"):
        with server.user().connect() as connection:
            connection.sendall(f"GET /api/submissions/1 HTTP/1.1\r\n{header}\r\n\r\n".encode())
            assert reply_on(connection).status == 400
    assert "HTTP_HOST" in server.log and token not in server.log


HALF_A_HEAD = b"POST / HTTP/1.1\r\nHost: x\r\n"
HALF_A_BODY = HALF_A_HEAD + b"Content-Length: 100\r\n\r\n12345"


@pytest.mark.parametrize(
    ("limits", "most", "kept"),
    [
        ({}, 9, [0, 1, 2, 3]),
        ({"HEAD_SECONDS": 0}, 9, [1, 3]),
        ({"BODY_SECONDS": 0}, 9, [0, 2]),
        ({"SILENT_SECONDS": 0}, 9, []),
        ({}, 3, [1, 2, 3]),
        ({"MOST_ARRIVING_BYTES": len(HALF_A_HEAD + HALF_A_BODY)}, 9, [2, 3]),
    ],
)
def test_connections_end_when_overdue_or_when_room_is_short(monkeypatch, limits, most, kept):
    for name, value in limits.items():
        monkeypatch.setattr(connections, name, value)

    async def never_answer(scope, receive, send):
        await asyncio.Event().wait()

    async def survivors():
        config = uvicorn.Config(never_answer, log_config=None, ws="none")
        state, loop, opened = uvicorn.server.ServerState(), asyncio.get_running_loop(), []
        with socket.create_server(("127.0.0.1", 0)) as listener, ExitStack() as stack:
            for sent in [HALF_A_HEAD, HALF_A_BODY] * 2:
                stack.enter_context(socket.create_connection(listener.getsockname())).sendall(sent)
                opened.append(connection := connections.TimedConnection(config, state, {}))
                await loop.connect_accepted_socket(lambda: opened[-1], listener.accept()[0])
                stack.callback(connection.transport.abort)
                while not connection.received_bytes:
                    await asyncio.sleep(0.001)
            connections.sweep(opened, most)
            return [n for n, each in enumerate(opened) if not each.transport.is_closing()]

    assert asyncio.run(survivors()) == kept


def test_a_large_upload_comes_back_as_it_was_sent(server):
    student, content = server.user("s4"), random.Random(2).randbytes(3_000_001)
    attempt = student.judged(RIGHT, beside=[("论文.pdf", content)])["id"]
    sql = f"SELECT max(id) FROM web_upload WHERE attempt_id = {attempt}"
    [(upload,)] = query(server, [], sql)
    assert student.get(f"/attempts/{attempt}/files/{upload}").body == content


def test_an_upload_that_the_disk_has_no_room_for_is_refused(server):
    student, site = server.user("s6"), server.children()[0]
    before = site.rlimit(psutil.RLIMIT_FSIZE)
    site.rlimit(psutil.RLIMIT_FSIZE, (100_000, before[1]))
    try:
        replies = [student.send(b"#" * size) for size in (100_000, 1_000_000)]
    finally:
        site.rlimit(psutil.RLIMIT_FSIZE, before)
    assert [reply.json for reply in replies] == [{"error": str(Message("site.disk_full"))}] * 2
    assert student.judged(RIGHT)["number"] == 1


def test_what_is_derived_from_an_upload_is_bounded_and_counts_in_the_quota(server):
    student, packed = server.user("s5"), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(38):
            archive.writestr(f"helper{number}.py", "\n" * 100_000)
        archive.writestr("answer.py", "".join(f"import helper{n}\n" for n in range(38)) + RIGHT)
    record = student.judged(packed.getvalue(), name="hw.zip")
    page = student.get(f"/attempts/{record['id']}")
    assert record["points"] == 8
    assert "def calc_score" in page.text and len(page.body) < 500_000
    this = f"WHERE id = {record['id']}"
    [(derived,)] = query(server, [], f"SELECT derived_bytes FROM web_attempt {this}")
    assert 5000 < derived < 100_000
    query(server, [], f"UPDATE web_attempt SET derived_bytes = {256 << 20} {this}")
    assert student.send(RIGHT).json == {"error": str(Message("site.quota", mib=256))}


def test_nothing_is_accepted_once_the_data_folder_is_deleted(tmp_path):
    with Server(assignment(tmp_path / "hw", CHECK), "--workers", 0) as server:
        student = server.user("s1")
        student.submit(RIGHT)
        shutil.rmtree(server.data)
        reply = student.send(RIGHT)
        assert (reply.status, reply.json["error"]) == (503, str(Message("site.data_gone")))
        until(lambda: "database.sqlite3" in server.log)
