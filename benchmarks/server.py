"""`judge serve` over real HTTP, with the default assignment. The clients share its cores."""

import json
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

import judge
from benchmarks.classroom import make_class, seconds_on_all_cores, seconds_per_original
from benchmarks.timing import (
    JUDGE,
    ROOT,
    SHARED,
    SUBMISSIONS,
    header,
    need_the_original,
    once,
    ratio,
    row,
    seconds,
)
from tests.web.kit import Server, edited, until, verdicts

INFO_GAIN = (SUBMISSIONS / "info_gain.py").read_text()
ENDLESS = "def calc_score(label_groups):\n    while True:\n        pass\n"
WITH_PANDAS = (ROOT / "tests/corpus/right/with_pandas.py").read_text()
RUSH_STUDENTS, RUSH_SECONDS = 300, 10
LARGE_CLASS, ATTEMPTS_EACH = 3000, 10


def latency(folder: Path) -> None:
    need_the_original()
    script = '"$0/build" "$0/info_gain.cpp" "$1" && "$1" < "$0/../data/heart.csv"'
    original = seconds("sh", "-c", script, SHARED / "reference", folder / "original")
    print(f"The original takes {original:.2f} s.\n")
    header("Case", "Measured", "Target")
    _idle(folder, original)
    _busy(folder)


def default_server(folder: Path, students: int, old: str = "", new: str = "") -> Server:
    """`old` is replaced by `new` in the default assignment."""
    once(JUDGE, "new", course := folder / "hw")
    path = course / "assignment.toml"
    path.write_text(path.read_text().replace(old, new, 1))
    return Server(course, roster=roster_of(students))


def roster_of(students: int) -> str:
    rows = "".join(f"s{n},Student {n},\n" for n in range(1, students + 1))
    return f"id,name,role\nt1,Teacher,teacher\n{rows}"


def timed_submission(server: Server, number: int) -> tuple[float, float]:
    """Until the formula's verdict, and until the whole result. It asks every 10 ms."""
    student, formula = server.user(f"s{number}", keep_alive=True), None
    started = time.perf_counter()
    attempt = student.submit(edited(INFO_GAIN))
    while True:
        time.sleep(0.01)
        record = student.look(attempt)
        elapsed = time.perf_counter() - started
        formula = formula or (elapsed if verdicts(record)["Formula"] else None)
        if record["state"] == "done":
            assert record["points"] == record["max_points"], record
            return formula or elapsed, elapsed


def timed_run(server: Server, number: int) -> float:
    """The examples and one typed call. It asks every 10 ms."""
    student = server.user(f"s{number}", keep_alive=True)
    time.sleep(0.3)
    started = time.perf_counter()
    reply = student.post("/assignments/hw/run", code=INFO_GAIN, lines="calc_score([[1], [-1]])")
    address = f"/trials/{reply.headers['Location'].rpartition('=')[2]}"
    while reply.status != 200:
        time.sleep(0.01)
        reply = student.get(address)
    assert reply.text.count("sign good") == 5, reply.text
    return time.perf_counter() - started


def _idle(folder: Path, original: float) -> None:
    with default_server(folder / "idle", 15) as server:
        times = []
        for number in range(1, 16):
            time.sleep(0.3)
            times.append(timed_submission(server, number))
        formula, whole = map(statistics.median, zip(*times, strict=True))
        row("From POST to the formula's verdict", _against(original, formula), "42×")
        row("From POST to the whole result", _against(original, whole), "14×")
        run = statistics.median(timed_run(server, number) for number in range(1, 16))
        found = f"{1000 * run:.0f} ms, {run / formula:.2f} of the time to the formula's verdict"
        row("From pressing Run to its result", found, "at most 1")
        server.user("t1").get("/assignments/hw/class")
        memory = [process.memory_full_info() for process in server.family()]
        pss, rss = (sum(getattr(each, kind) for each in memory) >> 20 for kind in ("pss", "rss"))
        found = f"{pss} MiB ({rss} MiB if shared pages count in each of {len(memory)} processes)"
        row("Memory, idle after those", found, "300 MiB")


def _against(original: float, ours: float) -> str:
    return f"{1000 * ours:.0f} ms, {ratio(original, ours)}"


def _busy(folder: Path) -> None:
    with default_server(folder / "busy", 9, '["numpy"]', '["numpy", "pandas"]') as server:
        others = [server.user(f"s{number}") for number in range(1, 7)]
        slow = list(map(lambda user, code: user.submit(code), others, [ENDLESS, WITH_PANDAS] * 3))

        def states() -> set[str]:
            return {user.look(each)["state"] for user, each in zip(others, slow, strict=True)}

        until(lambda: states() == {"judging"})
        worst = max(timed_submission(server, number)[1] for number in (7, 8, 9))
        remark = "" if states() == {"judging"} else " (one of the six ended meanwhile)"
        case = "The whole result beside three endless and three pandas answers"
        row(case, f"{worst:.2f} s, the worst of three{remark}", "2 s")


def rush(folder: Path) -> None:
    need_the_original()
    per_original = seconds_per_original(folder)
    print(f"The original takes {per_original:.2f} s for each submission, on all cores.\n")
    header("Case", "Measured", "Target")
    make_class(folder / "answers", RUSH_STUDENTS)
    answers = [path.read_text() for path in sorted((folder / "answers").iterdir())]
    checks = seconds_on_all_cores(_seconds_to_check, folder / "answers")
    with default_server(folder / "rush", RUSH_STUDENTS) as server:
        users = [server.user(f"s{n + 1}") for n in range(RUSH_STUDENTS)]
        teacher, pages, formulas, started = server.user("t1"), [], {}, time.perf_counter()

        def load(user, address):
            before = time.perf_counter()
            assert user.get(address).status == 200
            pages.append(time.perf_counter() - before)

        def submit(place):
            """Open the page, submit, poll as `judge submit` does, and read the result."""
            user, due = users[place], started + place * RUSH_SECONDS / RUSH_STUDENTS
            time.sleep(max(0, due - time.perf_counter()))
            load(user, "/assignments/hw")
            reply, sent = user.send(answers[place]), time.perf_counter()
            assert reply.status == 201, reply.text
            record = reply.json
            while record["state"] != "done":
                time.sleep(
                    max(record["poll_seconds"], min((time.perf_counter() - sent) / 4, 2), 0.05)
                )
                record = user.look(record["id"])
                if verdicts(record)["Formula"]:
                    formulas.setdefault(place, time.perf_counter() - started)
            assert record["verdict"] != "IE"
            load(user, f"/attempts/{record['id']}")
            return time.perf_counter() - started

        with ThreadPoolExecutor(RUSH_STUDENTS) as pool:
            waiting = [pool.submit(submit, place) for place in range(RUSH_STUDENTS)]
            while not all(each.done() for each in waiting):
                load(teacher, "/assignments/hw/class")
                time.sleep(2)
        last = max(each.result() for each in waiting)
        graded = sum(points != "" for points in teacher.points().values())
    case = f"{RUSH_STUDENTS} students within {RUSH_SECONDS} s"
    row(f"{case}: accepted and graded", graded, RUSH_STUDENTS)
    row(
        f"{case}: pages, 95th percentile",
        f"{1000 * statistics.quantiles(pages, n=20)[-1]:.0f} ms",
        "300 ms",
    )
    formula = max(formulas.values())
    found = f"{formula:.0f} s, {ratio(formula, checks)} the {checks:.0f} s of their checks alone"
    row(f"{case}: all have seen the formula's verdict", found, "1.5×")
    row(
        f"{case}: all have their result",
        f"{last:.0f} s, {ratio(per_original * RUSH_STUDENTS, last)}",
        "4×",
    )


def _seconds_to_check(submission: Path) -> float:
    started = time.perf_counter()
    judge.check(submission, "info_gain")
    return time.perf_counter() - started


def large_class(folder: Path) -> None:
    """One student's attempts are really judged, and copied to the others."""
    header("Case", "Measured", "Target")
    answers = list(islice(cycle(sorted(ROOT.glob("docs/example-class/*.py"))), ATTEMPTS_EACH))
    with default_server(
        folder / "large", 2, "counts =", 'leaderboard = "Heart"\ncounts ='
    ) as server:
        for path in answers:
            assert server.user("s1").judged(path.read_text())["verdict"] != "IE"
    program = [sys.executable, "-m", "tests.web.large_class", server.course]
    few = json.loads(subprocess.check_output(program, cwd=ROOT))
    with Server(server.course, roster=roster_of(LARGE_CLASS)):
        pass
    many = json.loads(subprocess.check_output(program, cwd=ROOT))
    with Server(server.course, roster=None) as server:
        times = {}
        for person, addresses in many.items():
            user = server.user(person)
            for address in addresses:
                times[address] = max(times.get(address, 0), median_seconds(user, address))
    case = f"{LARGE_CLASS:,} students with {LARGE_CLASS * len(answers):,} attempts"
    slowest = max(times, key=times.get)
    row(f"{case}: the slowest page", f"{1000 * times[slowest]:.0f} ms, `{slowest}`", "300 ms")
    most = max(count for counts in many.values() for count in counts.values())
    growth = "as for 2 students" if many == few else "MORE than for 2 students"
    row(f"{case}: queries for a page", f"at most {most}, {growth}", "no growth")


def median_seconds(user, address: str, count: int = 5) -> float:
    times = []
    for _ in range(count):
        started = time.perf_counter()
        assert user.get(address).status == 200
        times.append(time.perf_counter() - started)
    return statistics.median(times)
