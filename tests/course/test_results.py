"""Results as data: how they are stored, read back, kept from students and put into words."""

import gettext
import html
import json
import re
import shutil
from dataclasses import replace

import pytest

from judge.course.assignment import read_assignment
from judge.course.class_summary import SummaryRow, Trouble, summarise, trouble_of
from judge.course.contest import Standings, StandingsRow
from judge.course.grades import NOT_RUN, Outcome, Override, Results, SameCode
from judge.course.gradescope.autograder_results import AutograderResults, Settings, earlier_attempts
from judge.course.gradescope.metadata import Previous
from judge.course.grading import fingerprints
from judge.course.grading.marking import judge_work
from judge.course.grading.output_folder import OutputFolder
from judge.course.grading.scoring import JudgedAttempt, heading, make_grade
from judge.course.grading.store import open_store
from judge.course.report.feedback import comment_text, feedback_text, for_student, full_text
from judge.course.report.grades_page import grades_page
from judge.course.report.results_json import read_results, results_text
from judge.course.students import named_student
from judge.language import translation
from judge.language.sentences import ENGLISH_FOLDER
from judge.messages import Message
from judge.submission.work import work_of_files
from judge.support.bundled import PACKAGE
from judge.support.errors import InputError
from judge.support.records import as_plain, from_plain
from judge.verdicts import Fault, Verdict
from judge.verdicts.counterexample import Counterexample, WrongValue
from tests.course.kit import CHECK, FIXTURES, HIDDEN, REVERSED, RUN, assignment, edit

SNAPSHOTS = FIXTURES / "snapshots"
EARLIER_RESULTS = ["results-1.json", "release-0.1/grades/results.json", "release-0.2/results.json"]
STUDENT, SETTINGS = named_student("Ada"), Settings("visible", False, 10)
text = Message.literal


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    folder = assignment(
        tmp_path_factory.mktemp("hw"), CHECK + RUN + HIDDEN + "min_precision = 56.78"
    )
    return read_assignment(folder)


def full_outcome(mark=""):
    """One with every field filled in. `mark` is put in each."""
    fault = Fault(Verdict.WA, text(f"Cause{mark}."), f"Trace{mark}", text(f"Advice{mark}."))
    fault.example, fault.place = f"call{mark}()", (f"a{mark}.py", 3)
    case = WrongValue(f"[[1], [-1]]{mark}", "1.0000", "-inf")
    return Outcome(
        Verdict.WA,
        mistake="reversed_sign",
        fault=fault,
        counterexample=Counterexample(text("split"), text("gain"), (case,)),
        notes=(text(f"Note{mark}."),),
        output=f"Printed{mark}",
        file=f"a{mark}.py",
        only_mistake=True,
        folds=(43.21,),
        near_miss=text(f"STAFF near miss{mark}."),
        staff_notes=(text(f"STAFF note{mark}."),),
    )


def wrong_attempt():
    outcomes = {"Formula": full_outcome(), "Run": Outcome(Verdict.OK, 50), "Unseen": NOT_RUN}
    return JudgedAttempt(outcomes=outcomes, file="a.py", notes=(text("About the files."),))


@pytest.fixture(scope="module")
def results(homework):
    passed = {test.name: Outcome(Verdict.OK, 90.0) for test in homework.tests}
    right = JudgedAttempt(outcomes=passed | {"Formula": Outcome(Verdict.OK)}, file="b.py")
    wrong = wrong_attempt()
    # What the report says of a known mistake is the checker's to word.
    unknown = wrong.outcomes | {"Formula": replace(full_outcome(), mistake=None)}
    grades = (
        make_grade(homework, STUDENT, [replace(wrong, outcomes=unknown)]),
        make_grade(homework, named_student("Bo"), [right], override=Override(14, "Copied")),
        make_grade(homework, named_student("Cy"), []),
    )
    return Results(
        title="Gain",
        tests=tuple(map(heading, homework.tests)),
        grades=grades,
        confinement="none",
        same_code=(SameCode((grades[1].key,), Message("grading.reference_solution"), True),),
        remarks=(Message("grading.no_lateness_known"),),
    )


def visible_text(page):
    lines = html.unescape(re.sub(r"(?s)<(style|pre|footer)>.*?</\1>|<[^>]*>", " ", page))
    return "".join(f"{' '.join(line.split())}\n" for line in lines.splitlines() if line.strip())


def test_the_feedback_as_it_reads(homework):
    grade = make_grade(homework, STUDENT, [wrong_attempt()] * 2, override=Override(1, "Oral", True))
    assert feedback_text("Gain", grade) == (SNAPSHOTS / "feedback.txt").read_text()


def test_the_report_as_it_reads(results):
    page = grades_page(results, [], lambda key: {"a.py": "pass"}, None)
    assert visible_text(page) == (SNAPSHOTS / "report.txt").read_text("utf-8")


def test_gradescopes_output_as_it_reads(homework):
    report = AutograderResults(homework, replace(SETTINGS, hidden_visibility="hidden"), [STUDENT])
    written = report.failure([wrong_attempt()])
    outputs = "\n\n".join(each["output"] for each in (written, *written["tests"]))
    assert f"{outputs}\n" == (SNAPSHOTS / "gradescope.txt").read_text()


@pytest.mark.parametrize("precision", [None, 43.21])
def test_nothing_hidden_or_for_staff_reaches_a_student(homework, precision):
    hidden = replace(full_outcome("SECRET"), precision=precision)
    attempt = JudgedAttempt(outcomes={"Formula": full_outcome(), "Run": NOT_RUN, "Unseen": hidden})
    grade = replace(make_grade(homework, STUDENT, [attempt]), flags=(text("STAFF flag."),))
    told = [
        feedback_text("", grade),
        comment_text(grade),
        json.dumps(as_plain(for_student(grade).scores[2])),
        json.dumps(AutograderResults(homework, SETTINGS, [STUDENT]).results([attempt])),
    ]
    assert not re.findall(r"SECRET|STAFF|56\.78|43\.21", "".join(told))
    assert "Cause." in told[0] and "Cause." in told[1] and "Cause." in told[3]
    assert {"SECRET", "STAFF"} == set(re.findall("SECRET|STAFF", full_text("", grade)))


def test_the_seed_and_how_the_table_was_read_are_for_staff(tmp_path):
    folder = assignment(tmp_path, RUN + "seed = 987654")
    header, *rows = (folder / "small.csv").read_text().splitlines()
    numbered = [f"id,{header}", *(f"r{n},{row}" for n, row in enumerate(rows))]
    (folder / "small.csv").write_text("\n".join(numbered))
    read = read_assignment(folder)
    attempt = judge_work(read, work_of_files({"a.py": REVERSED.encode()}))
    grade = make_grade(read, STUDENT, [attempt])
    notes = read.tests[0].spec.dataset.notes
    assert notes
    for for_staff in ("987654", *map(str, notes)):
        assert for_staff in full_text("", grade) and for_staff not in feedback_text("", grade)


def test_a_summary_quotes_only_the_start_of_a_long_error():
    error = Message("worker.raised", type="E", text="x" * 5000 + "\nmore")
    outcome = Outcome(Verdict.RE, fault=Fault(Verdict.RE, error, hint=text("Advice.")))
    assert outcome.summary.find("worker.raised").args["text"] == "x" * 400
    assert outcome.summary.args["hint"] == text("Advice.")


def test_results_are_read_back_as_they_were_written(results, tmp_path):
    (tmp_path / "r.json").write_text(results_text(results))
    assert read_results(tmp_path / "r.json") == results


def assert_keeps_keys_and_types(old, new):
    if isinstance(old, dict):
        for key in old.keys() - {"fingerprints"}:
            assert_keeps_keys_and_types(old[key], new[key])
    elif isinstance(old, list):
        for each in zip(old, new, strict=False):
            assert_keeps_keys_and_types(*each)
    else:
        assert type(old) is type(new) or {type(old), type(new)} == {int, float}


@pytest.mark.parametrize("name", EARLIER_RESULTS)
def test_results_of_an_earlier_release_show_in_full_and_keep_their_keys(name):
    stored, read = json.loads((FIXTURES / name).read_text()), read_results(FIXTURES / name)
    for student, grade in zip(stored["students"], read.grades, strict=True):
        texts = [student["problem"] or "", *student["notes"], *student["flags"]]
        for test in student["tests"]:
            texts += [*test["details"].splitlines(), test.get("near_miss", "")]
        shown = full_text("", grade)
        assert grade.points == student["points"]
        assert not [each for each in texts if each not in shown]
    assert_keeps_keys_and_types(stored, json.loads(results_text(read)))


def test_an_earlier_table_is_not_taken_for_an_edit_when_the_store_is_gone():
    out = OutputFolder(FIXTURES / "release-0.2")
    with open_store() as empty:
        out.refuse_to_lose_edits(empty, out.last_results(), {})
        changed = replace(out.last_results(), same_code=())
        with pytest.raises(InputError):
            out.refuse_to_lose_edits(empty, changed, {})


@pytest.mark.parametrize(
    ("content", "id"),
    [
        ("{", "grading.results_damaged"),
        ('{"format": 1, "tests": [], "students": [7]}', "grading.results_damaged"),
        ('{"format": 2}', "grading.results_too_new"),
    ],
)
def test_results_that_cannot_be_read(tmp_path, content, id):
    (tmp_path / "r.json").write_text(content)
    with pytest.raises(InputError) as error:
        read_results(tmp_path / "r.json")
    assert error.value.message.id == id


def test_an_attempt_that_an_earlier_autograder_carried_shows_in_full(tmp_path):
    read = read_assignment(assignment(tmp_path))
    stored = json.loads((FIXTURES / "release-0.2" / "gradescope.json").read_text())
    earlier = earlier_attempts(read, [Previous(None, results=stored)])
    again = AutograderResults(read, SETTINGS, [STUDENT]).results(earlier)
    assert again["score"] == stored["score"] == 2
    for old, new in zip(stored["tests"], again["tests"], strict=True):
        assert all(line in new["output"] for line in old["extra_data"]["details"].splitlines())


class Bracketed(gettext.NullTranslations):
    """A language that puts each of our sentences between brackets."""

    def gettext(self, message):
        return f"«{message}»"

    def ngettext(self, one, other, count):
        return f"«{other}»"


def words_outside_brackets(shown):
    while (inner := re.sub("«[^«»]*»", " ", shown)) != shown:
        shown = inner
    return set(re.findall("[A-Za-z]+", shown))


@pytest.fixture
def bracketed(monkeypatch):
    languages = {"en": gettext.NullTranslations(), "xx": Bracketed()}
    monkeypatch.setattr(translation, "_catalogue", languages.get)
    return translation.speaking("xx")


def test_one_stored_attempt_reads_in_two_languages(homework, bracketed):
    judged = judge_work(homework, work_of_files({"a.py": REVERSED.encode()}))
    stored = json.dumps(as_plain(judged))
    grade = make_grade(homework, STUDENT, [from_plain(json.loads(stored), JudgedAttempt)])
    english = full_text("", grade)
    with bracketed:
        other = full_text("", grade)
    assert "«" not in english and str(judged.outcomes["Formula"].fault.hint) in english
    assert "calc_score(" in other and not words_outside_brackets(other)
    assert '"text.literal"' not in stored


def test_every_word_of_the_report_can_be_translated(results, bracketed):
    with bracketed:
        page = visible_text(grades_page(results, [], lambda key: {}, None))
    theirs = {"Gain", "Ada", "Bo", "Cy", "Formula", "Run", "Unseen", "OK", "WA", "nbsp"}
    assert words_outside_brackets(page) <= theirs


def test_a_standing_in_the_report_can_be_translated(results, bracketed):
    row = StandingsRow("Elm", results.grades[0].key, 90, (90,), rank=1)
    with bracketed:
        page = grades_page(results, [], lambda key: {}, Standings(True, ("Run",), [row], []))
    assert "leader" not in words_outside_brackets(visible_text(page))


def test_wording_is_no_part_of_the_judges_fingerprint(tmp_path, monkeypatch):
    copy = shutil.copytree(PACKAGE, tmp_path / "j", ignore=shutil.ignore_patterns("*.pyc", "web"))
    monkeypatch.setattr(fingerprints, "PACKAGE", copy)
    digest = fingerprints.code_digest.__wrapped__
    before = digest()
    shown = ["course/report/feedback.py", "verdicts/fault_text.py", "cli/grade.py"]
    for path in [
        *(copy / ENGLISH_FOLDER.relative_to(PACKAGE)).iterdir(),
        *map(copy.joinpath, shown),
    ]:
        edit(path, "e", "E")
    assert digest() == before
    edit(copy / "course" / "grading" / "run_test.py", "e", "E")
    assert digest() != before
    assert all((PACKAGE / name).exists() for name in fingerprints.NO_PART_IN_OUTCOMES)


def test_a_class_is_summarised_from_light_rows():
    slow, wrong = Trouble(Message("verdicts.TLE")), Trouble(Message("verdicts.WA"))
    students = [(10, None), (0, slow), (2, wrong), (1, wrong), (None, None), (12, None)]
    summary = summarise((SummaryRow(str(n), "", *each) for n, each in enumerate(students)), 10)
    assert (summary.students, summary.mean, summary.median, summary.full_points) == (6, 5, 2, 2)
    stuck = [(trouble, [row.key for row in rows]) for trouble, rows in summary.troubles]
    assert stuck == [(wrong, ["2", "3"]), (slow, ["1"])]
    assert summarise([], 10).mean is None


@pytest.mark.parametrize(
    ("fault", "id"),
    [
        (Fault(Verdict.CE, Message("worker.no_function")), "results.not_written"),
        (Fault(Verdict.RE, Message("worker.raised", type="KeyError")), "results.raises"),
        (Fault(Verdict.TLE, text("")), "verdicts.TLE"),
    ],
)
def test_a_trouble_names_the_part_where_there_are_several(tmp_path, fault, id):
    second = CHECK.replace("Formula", "Ratio") + 'function = "ratio"\n'
    read = read_assignment(assignment(tmp_path, CHECK + second))
    outcomes = {"Formula": Outcome(Verdict.OK), "Ratio": Outcome(fault.verdict, fault=fault)}
    title = trouble_of(make_grade(read, STUDENT, [JudgedAttempt(outcomes=outcomes)])).title
    assert (title.args["function"], title.args["trouble"].id) == ("ratio", id)


def test_an_example_that_was_stored_with_its_comment_is_shown_as_it_is():
    stored = Fault(Verdict.WA, Message("call.differs")).as_plain()
    del stored["should_be"]
    assert Fault.from_plain(stored | {"example": "f()  # is 1"}).shown_example == "f()  # is 1"
