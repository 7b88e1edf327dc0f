"""Moodle's worksheet gives the same grades in every language."""

import csv
import io
from datetime import timedelta

import pytest

from judge.course.assignment import read_assignment
from judge.course.gradebook.fill import SheetGrade, open_gradebook
from judge.course.gradebook.moodle_status import Status
from judge.course.grades import Outcome
from judge.course.grading.scoring import JudgedAttempt, extension_of, make_grade
from judge.course.handins import open_download, read_roster
from judge.support.errors import InputError
from judge.verdicts import Verdict
from tests.course import kit
from tests.course.downloads import code, gradebook, roster, write
from tests.raising import raises
from tests.support import SHARED, needs_shared

CASES = SHARED / "cases" / "moodle"
RULES = 'due = "{}"\ntimezone = "{}"\nlate = {{ percent_per_day = 10 }}'
SENT, NOTHING = "Przesłane do oceny", "Nie przesłano"
COLOURS = ["Rote Gruppe", "Rote Gruppe", "Blau"]


def may(day, time="12:00"):
    return f"{day} maja 2027, {time}"


def polish(rows, between="Stan", after=""):
    """Each row is a name, the cells up to the grade, and when the work was submitted."""
    text = io.StringIO()
    header = f"Identyfikator,Nazwa,{between},Ocena,Maksimum,{after}Można zmienić"
    lines = [[*header.split(","), "Zmiana (praca)", "Zmiana (ocena)", "Komentarz"]]
    for number, (*cells, time) in enumerate(rows, 1):
        workflow = ["Nowe"] if after else []
        lines.append([f"Uczestnik {number}", *cells, "", "10,00", *workflow, "Tak", time, "-", ""])
    csv.writer(text).writerows(lines)
    return text.getvalue()


def graded(tmp_path, work, book, listed=(), due="2027-05-10 12:00", zone="UTC"):
    """The grades of right answers worth 8 points, and the download."""
    homework = read_assignment(kit.assignment(tmp_path / "hw", kit.CHECK, RULES.format(due, zone)))
    if isinstance(work, list):
        work = write(tmp_path / "c", {f"{n}_assignsubmission_file/a.py": code(1) for n in work})
    download = open_download(work, listed, book, deadline=homework.deadline)
    grades, right = {}, {"Formula": Outcome(Verdict.OK)}
    for handin in download.handins:
        (sent,) = handin.attempts
        attempt = JudgedAttempt(
            outcomes=right, time=sent.time, late=sent.late, late_by=sent.late_by
        )
        extension = extension_of(homework, handin.members)
        grades |= {m: make_grade(homework, m, [attempt], extension) for m in handin.members}
    return grades, download


def days(grades):
    return {student.platform_id: grade.days_late for student, grade in grades.items()}


def flagged(download, id):
    found = [h.members for h in download.handins if any(flag.id == id for flag in h.flags)]
    return sorted(member.platform_id for members in found for member in members)


def imported(book, grades):
    filled = book.fill([SheetGrade.of(student, grade, "Ok") for student, grade in grades.items()])
    return list(csv.reader(io.StringIO(filled.data.decode("utf-8-sig"))))[1:], filled


@needs_shared
@pytest.mark.parametrize("language", ["en", "de", "es", "ru", "zh_cn"])
def test_real_worksheets(tmp_path, language):
    book = open_gradebook(CASES / f"solo-{language}.csv", title="", max_points=8)
    grades, download = graded(tmp_path, CASES / "solo-zh_cn.zip", book, due="2026-12-23 11:45:30")
    assert (flagged(download, "download.draft"), download.remarks) == (["2"], [])
    rows, _ = imported(book, grades)
    assert {row[0][-1]: row[2] for row in rows} == {
        "1": "10",
        "2": "10",
        "5": "8",
        "4": "7",
        "6": "7",
    }
    assert {row[3] for row in rows} == {"2027-01-02 11:48"}


@needs_shared
@pytest.mark.parametrize("language", ["ru", "zh_cn"])
def test_real_group_worksheets(tmp_path, language):
    sheet = CASES / f"team-{language}.csv"
    book = open_gradebook(sheet, title="", max_points=8)
    grades, download = graded(tmp_path, CASES / "team-zh_cn.zip", book)
    assert [row[2] for row in imported(book, grades)[0]] == ["10"] * 6
    assert flagged(download, "download.default_group") == ["11", "12"]
    assert [s.group for s in read_roster(sheet)] == [*["Team 1"] * 2, *["Team 2"] * 2, None, None]


@pytest.mark.parametrize(
    ("date", "remark", "hours"),
    [
        ("Friday, 7 May 2027, 5:00 PM", "3 mins 36 secs late", 0.06),
        ("Friday, 7 May 2027, 5:00 PM", "1 year 1 day late", 366 * 24),
        ("Friday, 7 May 2027, 5:00 PM", "2 blinks late", None),
        ("viernes, 7 de mayo de 2027, 17:00", "1 día 2 horas después", 26),
        ("Freitag, 7. Mai 2027, 17:00", "2 Minuten 24 Sekunden zu spät", 0.04),
        ("vendredi 7 mai 2027, 17:00", "En retard de 1 heure 30 min", 1.5),
        ("vrijdag, 7 mei 2027, 17:00", "2 dagen 3 uren te laat", 51),
        ("vrijdag, 7 mei 2027, 17:00", "3 uren 30 min te laat", 3.5),
        ("sexta-feira, 7 de maio de 2027 às 17:00", "'1 dia 1 hora' atrasado", 25),
        ("venerdì, 7 maggio 2027, 17:00", "2 giorni 2 ore in ritardo", 50),
        ("пятница, 7 мая 2027, 17:00", "2 мин. 24 сек. назад", 0.04),
        ("piątek, 7 maja 2027, 17:00", "2 dni 3 godz. po terminie", 51),
        ("7 Mayıs 2027, Cuma, 17:00", "1 gün 2 saat geç", 26),
        ("2027年05月7日 星期五 17:00", "1 天 2 小时之后", 26),
        ("2027年05月7日 星期五 17:00", "迟2 分钟 24 秒", 0.04),
        ("2027年 05月 7日(週五) 17:00", "遲交1 日 2 小時", 26),
        ("2027年 05月 7日(金曜日) 17:00", "1 日 2 時間遅く提出", 26),
        ("2027년 5월 7일, 금요일, 오후 5:00", "1 일 2 시간 늦음", 26),
    ],
)
def test_how_late_moodle_says_it_is(date, remark, hours):
    status = Status(f"State - {remark} - Graded - Until: {date}", date)
    assert (status.lateness, status.has_extension, status.is_draft) == (remark, True, False)
    assert status.late_by == (hours and timedelta(hours=hours, seconds=1))


@pytest.mark.parametrize(
    "state", ["Trabalho em curso (não submetido)", "下書き (未提出)", "草稿（未提交）"]
)
def test_a_draft(state):
    assert Status(state).is_draft


@pytest.mark.parametrize(
    ("between", "after", "rows", "groups"),
    [
        ("Wydział,Stan", "", [["Fizyka", SENT]] * 3, [None] * 3),
        (
            "Stan,Gruppe",
            "",
            [[SENT, "Sowy"], [SENT, "Sowy"], [SENT, "Lisy"]],
            ["Sowy", "Sowy", "Lisy"],
        ),
        (
            "Stan,Grupa",
            "",
            [[SENT, f"Lab - {x}"] for x in ("2b", "2b", "3c")],
            ["Lab - 2b"] * 2 + ["Lab - 3c"],
        ),
        ("Stan,Od,Do,Grupa", "", [[SENT, "", may(9), "A1"]] * 3, ["A1"] * 3),
        ("Stan,Oceniający", "Etap,", [[f"{SENT} - Nowe", who] for who in "XYY"], [None] * 3),
        (
            "Stan,Gruppe",
            "",
            [[SENT, name] for name in ("Rote Gruppe", "Rote Gruppe", "Standard-Gruppe")],
            ["Rote Gruppe"] * 2 + [None],
        ),
        ("Stan,Gruppe", "", [[SENT, name] for name in COLOURS], COLOURS),
    ],
)
def test_columns_are_found_by_their_places(tmp_path, between, after, rows, groups):
    times = may(1), may(1), may(2)
    text = polish([[n, *r, t] for n, r, t in zip("ABC", rows, times, strict=True)], between, after)
    assert [(s.name, s.group) for s in roster(tmp_path, text)] == list(
        zip("ABC", groups, strict=True)
    )
    assert {row.status.state for row in gradebook(tmp_path, text).rows.values()} == {SENT}


def test_a_roster_whose_default_group_has_an_unknown_name_is_refused(tmp_path):
    text = polish([["A", SENT, "Sowy", may(1)], ["B", SENT, "Lisy 2", may(2)]], "Stan,Grupa")
    with raises(InputError, "gradebook.which_default_group", names=["Sowy"]):
        roster(tmp_path, text)


@pytest.mark.parametrize(("zone", "due"), [("UTC", "12:00"), ("Asia/Shanghai", "20:00")])
def test_lateness_does_not_depend_on_the_teachers_time_zone(tmp_path, zone, due):
    rows = [
        ["Ann", SENT, may(10, "11:59")],
        ["Bo", f"{SENT} - 2 dni po terminie", may(12, "12:40")],
        ["Cy", "Szkic (nie przesłano) - 5 min po terminie", may(10, "12:05")],
    ]
    book = gradebook(tmp_path, polish(rows))
    grades, download = graded(
        tmp_path, ["Ann_1", "Bo_2", "Cy_3"], book, (), f"2027-05-10 {due}", zone
    )
    assert days(grades) == {"1": 0, "2": 3, "3": 1}
    assert [each.id for each in download.remarks] == ["download.other_due_time"] * (zone != "UTC")


def test_lateness_that_the_worksheet_does_not_settle_is_told(tmp_path):
    rows = [["Ann", f"{NOTHING} - Opóźnienie: 3 dni", "-"], ["Bo", SENT, may(12)]]
    grades, download = graded(tmp_path, ["Ann_1", "Bo_2"], gradebook(tmp_path, polish(rows)))
    unknown, other = download.remarks
    assert days(grades) == {"1": 0, "2": 0}
    assert (unknown.id, other.id) == ("download.lateness_unknown", "download.other_due_time")
    assert "Ann" in str(unknown.args["names"]) and "Bo" in str(other.args["names"])


def test_work_that_is_newer_than_the_worksheet_waits_for_its_late_days(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kit.assignment(tmp_path / "hw", kit.CHECK, RULES.format("2027-05-10 12:00", "UTC"))
    write(tmp_path / "class", {"Ann_1_assignsubmission_file/a.py": kit.RIGHT})
    write(tmp_path, {"book.csv": polish([["Ann", NOTHING, "-"]])})
    asked = kit.grade_class(gradebook=tmp_path / "book.csv")
    assert asked.filled.graded == 0
    assert asked.results.grades[0].why_no_points.id == "results.may_be_late"
    kit.edit(tmp_path / "out" / "late-days.csv", "Ann,,", "Ann,2,")
    assert kit.moved(kit.grade_class(gradebook=tmp_path / "book.csv")) == [("Ann", None, 6.4)]


@pytest.mark.parametrize(("day", "late"), [(11, 3), (12, 3), (14, 1)])
def test_of_two_extensions_the_later_counts(tmp_path, day, late):
    rows = [["Ann", f"{SENT} - 2 dni 1 godz. po terminie - Do: {may(12)}", may(14, "13:00")]]
    listed = roster(tmp_path, f"id,name,due\ns1,Ann,2027-05-{day} 12:00")
    grades, download = graded(tmp_path, ["Ann_1"], gradebook(tmp_path, polish(rows)), listed)
    assert (days(grades), flagged(download, "download.two_extensions")) == ({"1": late}, ["1"])


def test_a_group_has_its_longest_extension_and_the_default_group_its_folder(tmp_path):
    late = f"{SENT} - 1 dzień po terminie"
    rows = [
        ["Ann", late, "A1"],
        ["Bo", f"{SENT} - Do: {may(12)}", "A1"],
        ["Cy", late, "Standard-Gruppe"],
    ]
    book = gradebook(tmp_path, polish([[*row, may(11)] for row in rows], "Stan,Grupa"))
    grades, download = graded(tmp_path, ["A1_7", "Default group"], book)
    assert days(grades) == {"1": 0, "2": 0, "3": 2}
    assert flagged(download, "download.default_group") == ["3"]


def test_a_regrade_has_a_date_that_moodle_reads_and_a_lock_keeps_its_comment(tmp_path):
    text = polish([[name, SENT, may(1)] for name in ("Ann", "Bo", "Cy")])
    text = text.replace(',,"10,00"', ',5,"10,00"').replace(",-,", f',"{may(2, "9:05")}",')
    book = gradebook(tmp_path, "Nie".join(text.rsplit("Tak", 1)))
    rows, filled = imported(book, graded(tmp_path, ["Ann_1", "Cy_3"], book)[0])
    assert [(row[3], bool(row[4])) for row in rows] == [
        ("2027-05-02 09:05", n) for n in (True, False)
    ]
    assert {"gradebook.may_be_locked", "gradebook.regrade"} <= {note.id for note in filled.notes}


@pytest.mark.parametrize(
    ("top", "name", "told"),
    [
        ('counts = "best"', "ann_101_9_wrong-1.py", ["download.best_needs_history"]),
        ('counts = "best"', "ann_101_9_wrong.py", []),
        ('counts = "best"', "ann_101_9_a-1.py", []),
        ('counts = "best"', "Ann_1_assignsubmission_file_wrong-1.py", []),
        ("attempts = 2", "Ann_1_assignsubmission_file/a.py", ["download.limit_needs_history"]),
        ('counts = "best"\nattempts = 2', "ann.py", []),
    ],
)
def test_rules_that_need_earlier_submissions_are_pointed_out(
    tmp_path, monkeypatch, top, name, told
):
    monkeypatch.chdir(tmp_path)
    kit.assignment(tmp_path / "hw", kit.CHECK, top)
    write(tmp_path / "class", {name: "" if "wrong" in name else kit.RIGHT})
    results = kit.grade_class().results
    assert [each.id for each in (*results.remarks, *results.grades[0].flags)] == told
