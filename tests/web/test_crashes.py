"""An accepted submission is never lost and never stuck, on either database."""

import os
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import psutil
import pytest

from judge.messages import Message
from tests.course.kit import CHECK, REVERSED, RIGHT, ZERO, assignment
from tests.orphans import no_orphans
from tests.support import judge
from tests.web.kit import Process, Server, edited, query, until, verdicts

SLOW = f"import time\ntime.sleep(0.4)\n{RIGHT}"
"""Takes long enough to be interrupted, and no CPU for that."""


def running(server, database):
    """The tasks that hosts hold."""
    return query(server, database, "SELECT id, tries FROM web_task WHERE host_id IS NOT NULL")


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def test_each_is_judged_once_whichever_processes_are_killed(tmp_path, database):
    with no_orphans(), Server(assignment(tmp_path / "hw"), *database, "--workers", 2) as server:

        def examiners():
            kill(server.children()[1])

        def what_the_examiners_started():
            kill([child for each in server.children()[1] for child in each.children()])

        def the_site():
            kill([server.children()[0]])

        def the_server_alone():
            server.process.kill()
            server.process.communicate()
            server.start()

        def everything():
            server.kill_all()
            server.start()

        crashes = [examiners, what_the_examiners_started, the_site]
        crashes += [the_server_alone, everything]
        for number, crash in enumerate(crashes, start=1):
            students = [server.user(f"s{number}"), server.user(f"s{number + 10}")]
            attempts = [student.submit(SLOW) for student in students]
            until(lambda: running(server, database), pause=0.01)
            crash()
            for student, attempt in zip(students, attempts, strict=True):
                assert student.wait(attempt)["points"] == 10, crash.__name__

        assert list(server.user("t1").points().values()) == ["10"] * 10
        assert query(server, database, "SELECT count(*) FROM web_attempt") == [(10,)]
        assert query(server, database, "SELECT * FROM web_task") == []
        again = (Message("queue.trying_again", attempt=number) for number in range(1, 11))
        assert any(str(each) in server.log for each in again)


def test_three_failures_make_an_ie_that_costs_no_attempt_and_alerts(tmp_path, database):
    with Server(
        assignment(tmp_path / "hw", CHECK, "attempts = 1"), *database, "--workers", 1
    ) as server:
        student, teacher = server.user("s1"), server.user("t1")
        attempt = student.submit(SLOW.replace("0.4", "2"))
        for tries in (1, 2, 3):
            until(lambda: [row[1] for row in running(server, database)] == [tries])  # noqa: B023
            kill(until(lambda: [each for each in server.children()[1] if each.children()]))
        record = student.wait(attempt)
        assert (verdicts(record), record["points"]) == ({"Formula": "IE"}, None)
        assert 'data-left="1"' in student.get("/assignments/hw").text
        assert re.search('banner bad.*href="/queue"', teacher.get("/assignments/hw/class").text)
        assert str(Message("support.process_killed", signal=9)) in teacher.get("/queue").words
        assert teacher.points() == {"s1": ""}

        # A retry must not push the attempt that they were given back beyond the limit.
        student.judged(REVERSED)
        teacher.act(f"/attempts/{attempt}/retry")
        until(lambda: student.look(attempt)["points"] == 8)
        assert teacher.points() == {"s1": "2"}
        assert "/retry" not in teacher.get("/queue").text
        with ZipFile(BytesIO(teacher.get("/assignments/hw/hand-ins.zip").body)) as download:
            answers = [download.read(name) for name in download.namelist() if name.endswith(".py")]
        assert answers == [REVERSED.encode()]


def test_work_waits_through_a_crash_of_postgresql(tmp_path, postgresql):
    database = ["--database", postgresql.new_database()]
    with Server(assignment(tmp_path / "hw", top="attempts = 2"), *database) as server:
        students = [server.user(f"s{n}") for n in range(1, 5)]
        attempts = [student.submit(SLOW) for student in students]
        until(lambda: running(server, database), pause=0.01)
        postgresql.crash()
        try:
            refused = students[0].send(RIGHT)
            assert (refused.status, refused.headers["Retry-After"]) == (503, "5")
            until(lambda: str(Message("queue.awaiting_database")) in server.log)
        finally:
            postgresql.start()
        for student, attempt in zip(students, attempts, strict=True):
            assert student.wait(attempt)["points"] == 10

        racers = [server.user("s1") for _ in range(8)]  # For the one attempt that is left.
        with ThreadPoolExecutor(len(racers)) as pool:
            statuses = pool.map(lambda racer: racer.send(edited(RIGHT)).status, racers)
        assert sorted(statuses) == [201] + [403] * 7
        assert "Traceback" not in server.log


def test_hosts_with_no_copy_of_the_course_share_its_work(tmp_path, postgresql):
    own_network = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
    if not shutil.which("unshare") or subprocess.run([*own_network, "true"]).returncode:
        pytest.skip("this user cannot make a network namespace")
    database = ["--database", postgresql.new_database()]

    def worker(name):
        arguments = "worker", *database, "--workers", 1
        return Process(tmp_path / f"{name}.log", *arguments, prefix=own_network)

    def holders():
        sql = "SELECT name FROM web_task, web_judgehost WHERE host_id = web_judgehost.id"
        return {int(name.rpartition(":")[2]) for (name,) in query(server, database, sql)}

    with Server(assignment(tmp_path / "hw"), *database, "--workers", 0) as server:
        students, teacher = [server.user(f"s{n}") for n in range(1, 7)], server.user("t1")
        attempts = [student.submit(SLOW) for student in students]
        (server.course / "small.csv").unlink()
        set_python = "UPDATE web_course SET judge = replace(judge, '\"{}.', '\"{}.')".format
        query(server, database, set_python(3, 9))
        with worker("first") as first, worker("second") as second:
            processes = [server.process, first.process, second.process]
            ours, theirs = (f"{major}.{sys.version_info.minor}" for major in (3, 9))
            refusal = str(Message("queue.other_python", ours=ours, theirs=theirs))
            until(lambda: teacher.get("/queue").words.count(refusal) == 2)
            assert refusal in first.log and students[0].look(attempts[0])["state"] == "queued"
            query(server, database, set_python(9, 3))

            assert len({Path(f"/proc/{each.pid}/ns/net").readlink() for each in processes}) == 3
            attempts += [student.submit(edited(SLOW)) for student in students]
            until(lambda: holders() == {first.process.pid, second.process.pid}, pause=0.01)
            # It falls silent, loses its lease, and comes back with results that no longer count.
            first.process.send_signal(signal.SIGSTOP)
            try:
                for student, attempt in zip(students * 2, attempts, strict=True):
                    assert student.wait(attempt)["points"] == 10
            finally:
                first.process.send_signal(signal.SIGCONT)
            second.kill_all()
            until(lambda: str(first.process.pid) in teacher.get("/queue").words)
            assert students[0].judged(REVERSED)["points"] == 2
            assert "Traceback" not in first.log + second.log + server.log


def test_a_backup_of_a_running_server_restores_into_the_other_database(tmp_path, postgresql):
    course, backup = assignment(tmp_path / "hw"), tmp_path / "monday.backup"
    database = ["--database", postgresql.new_database()]
    with Server(course) as server:
        student, teacher = server.user("s1"), server.user("t1")
        first = student.judged(REVERSED)
        teacher.act(f"{teacher.page_of('s2')}/override", points="3", reason="On paper")
        waiting = server.user("s3").submit(SLOW.replace("0.4", "1.5"))
        assert str(backup) in judge("backup", course, backup).stdout
        student.judged(ZERO)
        assert (
            str(Message("server.running", folder=course)) in judge("restore", course, backup).stderr
        )

    assert judge("serve", course, "--port", 0, *database).returncode == 2
    assert judge("restore", course, backup, *database).returncode == 0
    with Server(course, *database) as server:
        student, teacher = server.user("s1"), server.user("t1")
        assert student.look(first["id"])["feedback"] == first["feedback"]
        assert server.user("s3").wait(waiting)["points"] == 10
        assert teacher.grades()["s2"]["points"] == "3"
        assert student.judged(RIGHT)["number"] == 2
        judge("backup", course, backup, *database)

    # The old SQLite data are still there, and must be neither served nor backed up.
    for command in (["serve", course, "--port", 0], ["backup", course, tmp_path / "stale"]):
        done = judge(*command)
        assert (done.returncode, str(server.data / "database-id") in done.stderr) == (2, True)

    assert "before-restore-" in judge("restore", course, backup).stdout
    sql = "SELECT key, points FROM web_mark, web_person WHERE person_id = web_person.id AND points"
    assert sorted(query(server, [], sql)) == [("s1", 10), ("s2", 3), ("s3", 10)]
