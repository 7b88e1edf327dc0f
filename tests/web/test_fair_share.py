"""Who gets the cores: by the rule alone on a simulated clock, and on a real server."""

import random
import re
import time
from collections import Counter
from dataclasses import dataclass
from io import BytesIO
from multiprocessing.connection import wait
from zipfile import ZipFile

import psutil
import pytest

from judge.course.assignment import read_assignment
from judge.messages import Message
from judge.verdicts import Verdict
from judge.web.judging.fair_share import FairShare
from tests.course.kit import CHECK, HIDDEN, REVERSED, RIGHT, assignment
from tests.orphans import no_orphans
from tests.web.kit import Server, edited, query, until

HIDDEN_TESTS, REJUDGES = 3, 4
STEP = 0.05


@dataclass(eq=False)
class Simulated:
    party: str | int
    length: float
    seconds: float = 0.0
    is_paused: bool = False


class Machine:
    def __init__(self, cores=2, places=20):
        self.cores, self.places, self.share = cores, places, FairShare(cores, places)
        self.waiting, self.begun, self.finished, self.dropped = {}, [], Counter(), 0

    def add(self, party, count, length):
        self.waiting.setdefault(party, []).extend([length] * count)

    def run(self, seconds):
        for _ in range(round(seconds / STEP)):
            self._take_turns()
            running = [test for test in self.begun if not test.is_paused]
            assert len(running) <= self.cores and len(self.begun) <= self.places
            assert len(running) == self.cores or not (self._waiting() or self.begun[len(running) :])
            self.share.forget(STEP)
            for test in running:
                self.share.charge(test.party, STEP)
                test.seconds += STEP
                if test.seconds > test.length - STEP / 2:
                    self.begun.remove(test)
                    self.finished[test.party] += 1

    def _waiting(self):
        return [party for party, lengths in self.waiting.items() if lengths]

    def _take_turns(self):
        while turn := self.share.next_turn(self.begun, self._waiting()):
            if turn.pause:
                turn.pause.is_paused = True
            if turn.drop:
                self.begun.remove(turn.drop)
                self.add(turn.drop.party, 1, turn.drop.length)
                self.dropped += 1
            if turn.resume:
                turn.resume.is_paused = False
            else:
                self.begun.append(Simulated(turn.party, self.waiting[turn.party].pop()))


def crowded(students, **size):
    machine = Machine(**size)
    for number in range(students):
        machine.add(f"slow {number}", 60, 25)
    machine.run(60)
    return machine


@pytest.mark.parametrize(("students", "places"), [(1, 20), (8, 20), (8, 2), (25, 20)])
def test_a_newcomer_does_not_wait_for_slow_answers(students, places):
    machine = crowded(students, places=places)
    machine.add("newcomer", 2, 0.3)
    machine.run(0.3)
    assert machine.finished["newcomer"] == 2


def test_hidden_tests_keep_half_their_rate_and_slow_students_are_still_served():
    machine = crowded(8)
    machine.add(HIDDEN_TESTS, 10_000, 0.25)
    machine.run(600)
    assert machine.finished.pop(HIDDEN_TESTS) > 2 * 600 / 0.25 / 2
    assert len(machine.finished) == 8 and not machine.dropped


def test_a_rush_of_students_and_the_work_for_the_class_do_not_stop_each_other():
    machine = Machine()
    for party in (HIDDEN_TESTS, REJUDGES):
        machine.add(party, 10_000, 0.25)
    for number in range(100):
        machine.add(f"student {number}", 2, 0.25)
    machine.run(60)
    assert min(machine.finished.pop(HIDDEN_TESTS), machine.finished.pop(REJUDGES)) > 20
    assert machine.finished.total() == 200


@pytest.mark.parametrize(("length", "finished"), [(3.5, 1), (25, 0)])
def test_in_a_rush_an_endless_loop_gets_its_verdict_but_a_slow_answer_yields(length, finished):
    machine = Machine(cores=1)
    machine.add("first", 1, length)
    for number in range(200):
        machine.add(f"student {number}", 1, 0.25)
    machine.run(30)
    assert machine.finished["first"] == finished and machine.finished.total() > 95


@pytest.mark.parametrize("seed", range(10))
def test_everything_is_finished_and_little_is_wasted(seed):
    draw, work, count = random.Random(seed), 0, 0
    machine = Machine(cores := draw.randint(1, 3), cores * draw.choice([1, 2, 10]))
    for _ in range(30):
        party, length = draw.choice([*"abcdefgh", HIDDEN_TESTS, REJUDGES]), draw.choice([0.1, 1, 9])
        machine.add(party, tests := draw.randint(1, 3), length)
        work, count = work + tests * length, count + tests
        machine.run(draw.random())
    machine.run(2 * work / cores + 9)
    assert machine.finished.total() == count


def sleepy(calls, naps):
    """A right answer that holds a core for long, but spares the tests' machine."""
    return f"""{RIGHT}
import time
right, calls = calc_score, [0] * {calls}

def calc_score(groups):
    for _ in range({naps} if calls else 0):
        time.sleep(0.01)
    del calls[-1:]
    return right(groups)
"""


def workers(examiners):
    """The states of the processes that submissions run in."""
    try:
        servers = [child for examiner in examiners for child in examiner.children()]
        return [worker.status() for server in servers for worker in server.children()]
    except psutil.NoSuchProcess:
        return ["changing"]


def test_pauses_are_not_held_against_a_submission(tmp_path):
    """It may sleep for 2 s. It sleeps for half a second, and is paused for several."""
    import tests.web.in_process  # noqa: F401 (it sets Django up)
    from judge.web.judging.examiner import Examiner
    from judge.web.judging.finding import Job

    code = sleepy(calls=1, naps=50)
    examiner = Examiner({1: read_assignment(assignment(tmp_path, CHECK, "time_limit = 0.5"))})
    try:
        examiner.begin("a task", Job(1, {"answer.py": code.encode()}, {}, "Formula", False, False))
        while not wait([examiner], 0.07):
            examiner.pause()
            time.sleep(0.45)
            examiner.resume()
        outcome = examiner.collect().outcome
    finally:
        examiner.close()
    assert outcome.verdict == Verdict.OK


def test_slow_answers_hold_up_nobody_and_staff_can_cancel_them(tmp_path):
    course = tmp_path / "course"
    assignment(course / "hw", CHECK, 'attempts = 5\ncounts = "last"')
    assignment(course / "exam", CHECK + HIDDEN)
    with no_orphans(), Server(course, "--workers", 1) as server:
        hog, other, teacher = server.user("s1"), server.user("s2"), server.user("t1")
        hog.judged(REVERSED)
        attempts = [hog.submit(edited(sleepy(calls=9, naps=300))) for _ in range(4)]
        until(lambda: hog.look(attempts[0])["state"] == "judging")
        first = other.send(RIGHT, "exam").json
        assert (first["ahead"], hog.look(attempts[3])["ahead"]) == (0, 2)
        assert other.wait(first["id"])["points"] == 8
        trial = other.post("/assignments/exam/run", code=RIGHT, lines="6 * 7001").headers[
            "Location"
        ]
        until(lambda: "42006" in other.get(trial).text)
        teacher.act("/assignments/exam/close")
        until(lambda: teacher.points("exam") == {"s2": "13"})
        assert hog.look(attempts[0])["state"] == "judging"

        page = server.user("a1").get("/queue").text
        address = re.search(r'action="(/attempts/\d+/cancel)"', page)[1]
        server.user("a1").act(address, keep_newest="")
        assert [hog.look(each)["cancelled"] for each in attempts] == [True] * 3 + [False]
        teacher.act(address)
        said, record = str(Message("queue.cancelled")), hog.look(attempts[-1])
        assert (record["state"], record["points"], record["feedback"]) == ("done", None, said)
        assert said in hog.get("/assignments/hw").words
        assert said in hog.get(f"/attempts/{attempts[0]}").words
        until(lambda: not workers(server.children()[1]))

        teacher.act("/assignments/hw/rejudge")
        until(lambda: not query(server, [], "SELECT * FROM web_task"))
        until(lambda: teacher.points() == {"s1": "2"})
        with ZipFile(BytesIO(teacher.get("/assignments/hw/hand-ins.zip").body)) as download:
            assert sum(name.endswith(".py") for name in download.namelist()) == 1
        assert hog.judged(RIGHT)["points"] == 8  # The sixth of five, but four were cancelled.

        teacher.act(f"/attempts/{attempts[0]}/retry")
        assert not hog.look(attempts[0])["cancelled"]
        until(lambda: hog.look(attempts[0])["state"] == "judging")
        server.user("s3").submit(sleepy(calls=9, naps=300))
        until(lambda: psutil.STATUS_STOPPED in workers(server.children()[1]))
        server.process.kill()  # Not even a paused submission may outlive it.
    assert "Traceback" not in server.log
