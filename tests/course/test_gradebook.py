import csv
import io
import random

import pytest

from judge.course.gradebook.fill import Mark, open_gradebook
from judge.course.handins import Student
from judge.support.errors import InputError

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Trees (12345),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"Name, Same",11,0071,login-a,S1,4.00,,80
"Name, Same",12,0072,login-b,S1,3.00,6.00,60
"Élève, Première",13,0073,login-c,S1,,,
"One, Excused",14,0074,login-d,S1,,EX,
"Student, Test",99,,abc,S1,,,
"""
ENGLISH = (
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)
GERMAN = (
    "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert "
    "werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar"
)
CHINESE = "标识,全名,电子邮件,状态,成绩,最高成绩,成绩可修改,最后修改（作业）,最后修改（得分）,评语"
MOODLE_ROWS = """
Participant 1,Same Name,a@example.org,Submitted for grading - 2 hours late,,100.00,Yes,-,-,
Participant 2,Same Name,b@example.org,Submitted for grading,50.00,100.00,Yes,-,-,Well argued
Participant 3,Locked Out,c@example.org,Submitted for grading,,100.00,No,-,-,
Participant 4,Nothing Sent,d@example.org,No submission,,100.00,Yes,-,-,
"""
MOODLE = ENGLISH + MOODLE_ROWS


def student(name, platform=None, platform_id=None):
    key = f"{name}-{platform_id}"
    return Student(key=key, name=name, platform=platform, platform_id=platform_id)


def parse(text):
    return list(csv.reader(io.StringIO(text)))


def rows_of(filled):
    return parse(filled.data.decode("utf-8-sig"))


def column(filled, number):
    return [row[number] for row in rows_of(filled)[1:]]


@pytest.fixture
def book(tmp_path):
    def book(data, title="Trees"):
        path = tmp_path / "book.csv"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return open_gradebook(path, title=title, max_points=10)

    return book


@pytest.mark.parametrize(
    ("separator", "encoding"),
    [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16"), (";", "utf-8-sig")],
)
def test_canvas_changes_only_the_grades(book, separator, encoding):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows(parse(CANVAS))
    filled = book(saved.getvalue().encode(encoding)).fill(
        [
            Mark(student("namesame", "canvas", "11"), 7.5),
            Mark(student("namesame", "canvas", "12"), None),
            Mark(student("oneexcused", "canvas", "14"), 0),
        ]
    )
    expected = parse(CANVAS)
    expected[3][6] = "15"
    assert rows_of(filled) == expected
    assert (filled.graded, filled.unmatched, filled.absent) == (1, [], ["Élève, Première"])
    assert "scaled from 10 points to the sheet's 20" in filled.notes[0]
    assert "One, Excused is excused" in filled.notes[1]


def test_a_replaced_grade_is_told(book):
    filled = book(CANVAS).fill([Mark(student("login-b"), 0)])
    assert rows_of(filled)[4][6] == "0"
    assert "Name, Same had 6.00, which is now 0." in filled.notes


def test_a_missing_column_is_added(book):
    filled = book("Student,ID,Section,Quiz (7)\nA,1,S,3\n").fill([Mark(student("a"), 10)])
    assert rows_of(filled) == [
        ["Student", "ID", "Section", "Quiz (7)", "Trees"],
        ["Points Possible", "", "", "", "10"],
        ["A", "1", "S", "3", "10"],
    ]
    assert "Quiz (7)" in filled.notes[0]


def test_names_in_two_columns(book):
    text = "LastName,FirstName,ID,Section,Trees (1)\nOne,Student,5,S,\n"
    filled = book(text).fill([Mark(student("student_one"), 3)])
    assert filled.data == b"LastName,FirstName,ID,Section,Trees (1)\r\nOne,Student,5,S,3\r\n"


def test_the_whole_title_settles_a_tie(book):
    text = CANVAS.replace("Quiz", "Trees")
    with pytest.raises(InputError, match="both fit"):
        book(text)
    assert column(book(text, "Trees (7)").fill([Mark(student("login-c"), 10)]), 5)[4] == "5"


@pytest.mark.parametrize("name", ["premiere_eleve", "Élève Première", "LOGIN-C", "0073", "13"])
def test_a_unique_name_or_login_matches(book, name):
    assert column(book(CANVAS).fill([Mark(student(name), 5)]), 6)[4] == "10"


@pytest.mark.parametrize(
    ("students", "words"),
    [
        ([student("Same Name")], "2 rows"),
        ([student("nobody")], "no row has this name"),
        ([student("élèvepremière", "canvas", "77")], "no row has the id 77"),
        ([student("élèvepremière", "canvas", "11")], "fits another row"),
        ([student("someone", "moodle", "11")], "no row has this name"),
        ([student("anon_aB3x9", "canvas")], "anonymous"),
        ([student("login-c"), student("0073")], "also fits"),
    ],
)
def test_in_doubt_no_grade_is_written(book, students, words):
    filled = book(CANVAS).fill([Mark(each, 5) for each in students])
    assert rows_of(filled) == parse(CANVAS)
    assert [each for each, why in filled.unmatched if words in why] == students


def test_an_id_outranks_a_name(book):
    by_name = student("login-a")
    filled = book(CANVAS).fill([Mark(by_name, 1), Mark(student("x", "canvas", "11"), 2)])
    assert (column(filled, 6)[2], filled.unmatched[0][0]) == ("4", by_name)


def test_every_grade_lands_on_its_own_row_among_namesakes(book):
    rng = random.Random(1)
    names = {number: f"name{rng.randrange(150)}x" for number in range(1000, 1200)}
    text = "Student,ID,Section,Trees\n" + "".join(f"{names[n]},{n},S,\n" for n in names)
    sure = set(rng.sample(sorted(names), 100))
    marks = [
        Mark(student(name, "canvas", str(n)) if n in sure else student(name), n)
        for n, name in names.items()
    ]
    rng.shuffle(marks)
    for name, number, _, grade in rows_of(book(text).fill(marks))[1:]:
        is_known = int(number) in sure or list(names.values()).count(name) == 1
        assert grade == (number if is_known else "")


@pytest.mark.parametrize(
    "text",
    [
        MOODLE,
        "Worksheet\n\n" + MOODLE,
        GERMAN + MOODLE_ROWS.replace("Participant ", "Teilnehmer/in").replace("100.00", '"100,00"'),
        CHINESE + MOODLE_ROWS.replace("Participant ", "参与者"),
    ],
)
def test_moodle_in_any_language(book, text):
    students = [student("Same Name", "moodle", "1"), student("b"), student("Out Locked")]
    comments = ["=1 <b>\nn <= 2", "Right", "Right"]
    gradebook = book(text)
    filled = gradebook.fill(list(map(Mark, students, [10 / 3, 10, 1], comments)))
    assert column(filled, 4) == ["33.33", "100", "", ""]
    assert column(filled, 9) == [
        "Automatic grading: =1 &lt;b&gt;<br>n &lt;&#61; 2",
        "Well argued<br>Automatic grading: Right",
        "",
        "",
    ]
    assert column(filled, 8) == ["-"] * 4
    assert filled.absent == ["Nothing Sent"]
    assert gradebook.late_keys(students) == {students[0].key}


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        (GERMAN, "cp1252"),
        (CHINESE, "gbk"),
        (
            "Идентификатор,Полное имя,Почта,Статус,Оценка,Максимальная оценка,Оценка может быть "
            "изменена,Последнее изменение (ответ),Последнее изменение (оценка),Отзыв",
            "cp1251",
        ),
    ],
)
def test_headings_come_back_from_excel_as_moodle_wrote_them(book, header, encoding):
    saved = (header + MOODLE_ROWS).replace(",", ";").replace(".00", ",00").encode(encoding)
    filled = book(saved).fill([Mark(student("a"), 1)])
    assert (rows_of(filled)[0], column(filled, 4)[0]) == (header.split(","), "10")


def test_a_long_comment_is_not_taken_for_rows(book):
    comment = "Well argued\n" + "and clear, " * 20 + "\na; b; c\n" * 80
    filled = book(MOODLE.replace("Well argued", f'"{comment}"')).fill([])
    assert column(filled, 9) == ["", comment, "", ""]


def test_a_regrade_replaces_only_our_comment(book):
    first = book(MOODLE).fill([Mark(student("b"), 1, "Wrong")])
    second = book(first.data).fill([Mark(student("b"), 10, "Right")])
    assert column(second, 9)[1] == "Well argued<br>Automatic grading: Right"


def test_blind_marking(book):
    text = "Identifier,Grade,Last modified (grade)\nParticipant 8,,-\nParticipant 9,,-\n"
    filled = book(text).fill([Mark(student("Participant", "moodle", "9"), 4, "Right")])
    assert (column(filled, 1), filled.absent) == (["", "4"], ["Participant 8"])


def test_a_groups_id_is_not_taken_for_a_participants(book):
    text = "Identifier,Full name,Group,Grade,Last modified (grade)\n"
    text += "Participant 1,A,Red,,-\nParticipant 2,B,Blue,,-\n"
    assert column(book(text).fill([Mark(student("Blue", "moodle", "1"), 4)]), 3) == ["", ""]


def test_full_marks_stay_in_moodles_range_and_a_bonus_is_told(book):
    marks = [Mark(student("a"), 10), Mark(student("b"), 11)]
    filled = book(MOODLE.replace("100.00", "6.667")).fill(marks)
    assert column(filled, 4)[:2] == ["6.667", "7.33"]
    assert "Moodle will skip the 7.33" in filled.notes[-1]


def test_no_cell_is_a_formula(book):
    filled = book(CANVAS.replace("Élève", "=A1"), title="@Trees").fill([])
    assert (rows_of(filled)[0][-1], column(filled, 0)[4]) == ("'@Trees", "'=A1, Première")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "neither"),
        ("First name,Surname,Email address,Assignment: Trees (Real)\nA,B,c,1\n", "neither"),
        (CANVAS.replace("Section", "Group"), "Section"),
        (CANVAS.replace("20.00", "(read only)"), "does not import"),
        (CANVAS.replace('"One, Excused"', "One, Excused") + "A,B,1,2,c,S,,,5\n", "more cells"),
        ("Student,ID,Section,Trees\n", "no students"),
        (MOODLE.replace("Maximum grade", "Scale"), "scale"),
        (MOODLE.replace("100.00", "10.00", 1), "same number"),
        ("Identifier,Grade\nParticipant 1,\n", "Last modified"),
    ],
)
def test_an_unusable_gradebook_is_refused_on_opening(book, text, words):
    with pytest.raises(InputError, match=words):
        book(text)
