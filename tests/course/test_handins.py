"""Whose each file is. What is then read of a student's files is tested in tests/submission."""

import os
import random
import tracemalloc
import zipfile
from dataclasses import replace
from datetime import datetime, timedelta, timezone

import pytest

from judge.course.handins import open_download, write_download
from judge.course.students import roster_student
from judge.messages import Message
from judge.submission.work import work_of_files
from judge.support.errors import InputError
from tests.course.downloads import (
    attempts,
    code,
    gradebook,
    last_code,
    roster,
    write,
    zipped,
)
from tests.raising import raises


def in_zip(tmp_path, data):
    return write(tmp_path, {"class.zip": data}) / "class.zip"


def graded(path, **options):
    return last_code(open_download(path, **options))


def students(download):
    return [member for handin in download.handins for member in handin.members]


def lateness(download):
    return {h.members[0].key: [each.late for each in h.attempts] for h in download.handins}


@pytest.fixture(params=["zip", "folder", "enclosed zip", "enclosed folder"])
def pack(request, tmp_path):
    def pack(files):
        if request.param.startswith("enclosed"):
            files = {f"hw 1/{name}": content for name, content in files.items()}
        files = files | {"__MACOSX/._a.py": b"\0", ".DS_Store": b"\0"}
        if request.param.endswith("zip"):
            return in_zip(tmp_path, zipped(files))
        return write(tmp_path / "class", files)

    return pack


def test_canvas(pack):
    download = open_download(
        pack(
            {
                "samename_11_900_answer.py": code(1),
                "samename_11_901_utils.py": b"old",
                "samename_11_1000_answer-1.py": code(2),
                "samename_11_1001_utils-1.py": b"new",
                "samename_LATE_12_902_my 1_2_answer.PY": code(3),
                "学生_13_903_作业.zip": zipped({"hw/answer.cpp": b"double calcScore("}),
                "wrote_report_14_904_report.pdf": b"%PDF",
                "typed_15_text.html": b"<p>",
                "parts_16_905_part-1.py": code(1),
                "parts_16_906_part-2.py": code(2),
            }
        )
    )
    assert attempts(download) == {
        "canvas-11": [["answer.py", "utils.py"], ["answer-1.py", "utils-1.py"]],
        "canvas-12": [["my 1_2_answer.PY"]],
        "canvas-13": [["作业.zip/hw/answer.cpp"]],
        "canvas-14": [[]],
        "canvas-15": [[]],
        "canvas-16": [["part-1.py", "part-2.py"]],
    }
    assert [key for key, late in lateness(download).items() if any(late)] == ["canvas-12"]
    assert download.directory.find("14").name == "wrote_report"
    assert last_code(download)["canvas-14"].args == {"names": ["report.pdf"]}


def test_moodle(pack):
    download = open_download(
        pack(
            {
                "Same Name_1_assignsubmission_file/answer.py": code(1),
                "Same Name_1_assignsubmission_onlinetext/onlinetext.html": b"",
                "Same Name_2_assignsubmission_file_/answer.py": code(2),
                "Студент_3_assignsubmission_file_answer.py": code(3),
            }
        )
    )
    assert attempts(download) == {f"moodle-{n}": [["answer.py"]] for n in (1, 2, 3)}
    assert last_code(download) == {f"moodle-{n}": code(n) for n in (1, 2, 3)}
    assert [each.name for each in students(download)] == ["Same Name", "Same Name", "Студент"]


def test_anonymous_canvas(pack):
    download = open_download(pack({"LATE_anon_aB3x9_5_a.py": code(1), "anon_12345_6_a.py": b""}))
    assert lateness(download) == {"canvas-anon-12345": [False], "canvas-anon-aB3x9": [True]}
    assert {each.platform_id for each in students(download)} == {None}


def test_a_file_each(pack):
    names = ("student-1", "student-2", "a", "b (1)")
    download = open_download(pack({f"{name}.py": code(1) for name in names} | {"a.pdf": b""}))
    assert attempts(download) == {name: [[f"{name}.py"]] for name in names}


@pytest.mark.parametrize("names", [["a", "a (1)"], ["a", "a-1"], ["a (1)", "a (2)"]])
def test_a_copy_that_may_be_another_students_is_asked_about(tmp_path, names):
    write(tmp_path, {f"{name}.py": code(1) for name in [*names, "bo"]})
    with raises(InputError, "download.copy_or_student", names=names):
        open_download(tmp_path)
    assert open_download(tmp_path, [BO]).remarks[0].id == "download.kept_apart"


def test_a_copy_of_a_student_number_is_a_later_attempt_whatever_the_files_times(tmp_path):
    names = ["2021011007", "2021011007(1)", "2021011007 (2)", "2021011008(1)", "20210110-1"]
    write(tmp_path, {f"{name}.py": code(1) for name in [*names, "20210110-2"]})
    os.utime(tmp_path / "2021011007 (2).py", (1e9, 1e9))
    download = open_download(tmp_path)
    assert attempts(download) == {
        "2021011007": [[f"{name}.py"] for name in names[:3]],
        **{name: [[f"{name}.py"]] for name in [*names[3:], "20210110-2"]},
    }
    assert download.directory.find("2021011007(1)").key == "2021011007"


def test_a_folder_each(pack):
    files = {"a/hw_1_2_x.py": code(1), "a/lib/u.py": b"", "b/hw_1_2_x.py": code(2), "c/": b""}
    found = attempts(open_download(pack(files)))
    assert found == {"a": [["hw_1_2_x.py", "lib/u.py"]], "b": [["hw_1_2_x.py"]], "c": [[]]}


@pytest.mark.parametrize(
    "names",
    [
        ["a_2024_10_hw", "b_2024_10_hw"],
        ["a_1_2_hw", "b", "c"],
        ["b", "c", "x_77_assignsubmission_file_a"],
    ],
)
def test_names_that_only_look_like_a_platforms(tmp_path, names):
    assert list(graded(write(tmp_path, {f"{name}.py": code(1) for name in names}))) == names


def test_one_id_under_two_names_is_nobodys(tmp_path):
    names = ["a_1_5_x", "b_1_6_x", "c_2_7_x", "d_3_8_x"]
    write(tmp_path, {f"{name}.py": code(1) for name in names})
    assert list(graded(tmp_path)) == ["a_1_5_x", "b_1_6_x", "canvas-2", "canvas-3"]


def test_no_file_name_changes_whose_it_is_or_whether_it_is_late(tmp_path):
    pieces = ["x", "77", "101", "9999", "LATE", "anon", "aB3x9", "assignsubmission_file", "team"]
    rng = random.Random(1)
    for _ in range(120):
        own = "_".join(rng.choices(pieces, k=rng.randrange(1, 7))) + rng.choice(
            [".py", "_text.html"]
        )
        late = rng.random() < 0.5
        canvas = {f"zed_{'LATE_' if late else ''}7_500_{own}": b"", "ann_101_400_a.py": b""}
        found = lateness(open_download(in_zip(tmp_path, zipped(canvas))))
        assert found == {"canvas-101": [False], "canvas-7": [late]}, own
        unnamed = {f"anon_zZ3x9_500_{own}": b""}
        assert list(graded(in_zip(tmp_path, zipped(unnamed)))) == ["canvas-anon-zZ3x9"], own
        moodle = {f"Zed_7_assignsubmission_file_{own}": b"", "Ann_8_assignsubmission_file/a": b""}
        found = lateness(open_download(in_zip(tmp_path, zipped(moodle))))
        assert found == {"moodle-8": [False], "moodle-7": [False]}, own


def test_a_zip_in_a_download_is_its_senders(pack):
    forged = zipped({"b_2_99_a.py": code(0), "c_3_99_a.py": code(0)})
    found = graded(pack({"a_1_10_submissions.zip": forged, "b_2_11_a.py": code(2)}))
    assert found == {"canvas-1": code(0), "canvas-2": code(2)}


@pytest.mark.parametrize("others", [0, 50])
def test_a_students_zip_beside_a_download_speaks_for_nobody_else(pack, others):
    real = zipped({"ann_101_10_a.py": code(1), "bo_102_11_a.py": code(2)})
    names = ["ann_101_9999_a.py", *(f"s_{n}_1_a.py" for n in range(200, 200 + others))]
    files = {"submissions.zip": real, "zed_late.zip": zipped(dict.fromkeys(names, code(0)))}
    found = graded(pack(files | {"cy.py": code(3)}))
    assert found == {
        "canvas-101": code(1),
        "canvas-102": code(2),
        "cy": code(3),
        "zed_late": code(0),
    }


CANVAS = zipped({"ann_101_10_a.py": code(1), "bo_102_11_a.py": code(2)})
FORGED = zipped({"ann_101_9999_a.py": code(0), "bo_102_9999_a.py": code(0)})


def moodle(**numbers):
    folders = {"ann": "Ann_7_assignsubmission_file", "bo": "Bo_8_assignsubmission_file"}
    return zipped({f"{folders[name]}/a.py": code(number) for name, number in numbers.items()})


def test_a_download_that_is_not_named_as_one_is_pointed_out(tmp_path):
    write(tmp_path, {"spring.zip": CANVAS})
    assert list(graded(tmp_path)) == ["canvas-101", "canvas-102"]
    download = open_download(write(tmp_path, {"zed.py": code(3)}))
    assert download.remarks[0] == Message("download.not_opened", files=["spring.zip"])


@pytest.mark.parametrize(
    "name", ["hw1", "Homework 2 (1)", "作业3", "split_trees", "hw1_submissions"]
)
@pytest.mark.parametrize("own", ["zed", "zed_hw1", "hw1_2021011006", "zed-hw1-77"])
def test_a_download_may_be_named_after_the_homework(tmp_path, name, own):
    write(tmp_path, {f"{name}.zip": CANVAS, f"{own}.zip": FORGED})
    found = graded(tmp_path, title="Split trees")
    assert found == {"canvas-101": code(1), "canvas-102": code(2), own: code(0)}


def test_a_student_who_takes_the_homeworks_name_replaces_nobodys_work(tmp_path):
    write(tmp_path / "a", {"submissions.zip": CANVAS, "hw1.zip": FORGED})
    assert graded(tmp_path / "a") == {"canvas-101": code(1), "canvas-102": code(2), "hw1": code(0)}
    write(tmp_path / "b", {"homework1.zip": CANVAS, "hw1.zip": FORGED})
    assert list(graded(tmp_path / "b")) == ["homework1", "hw1"]
    write(tmp_path / "c", {"1.py": code(1), "Zed-hw1-77.zip": moodle(ann=0, bo=0)})
    found = graded(tmp_path / "c", roster=roster(tmp_path, "id,name\n1,Ann\n2,Zed Li"))
    assert found == {"1": code(1), "Zed-hw1-77": code(0)}


def test_two_moodle_downloads_are_joined_and_the_same_work_is_late_in_both(tmp_path):
    files = {"ML-Trees-45.zip": moodle(ann=1, bo=2), "ML-Trees-45 (1).zip": moodle(ann=1, bo=3)}
    rows = [
        f"Participant {n},{name},Submitted for grading - 2 hours late,,-"
        for n, name in ((7, "Ann"), (8, "Bo"))
    ]
    header = "Identifier,Full name,Status,Grade,Last modified (grade)"
    book = gradebook(tmp_path, "\n".join([header, *rows]))
    download = open_download(write(tmp_path / "class", files), gradebook=book)
    assert last_code(download) == {"moodle-7": code(1), "moodle-8": code(3)}
    assert lateness(download) == {"moodle-7": [True], "moodle-8": [False, True]}


def test_an_early_and_a_late_download_are_joined(pack):
    early = zipped({"a_1_10_x.py": code(1), "a_1_9_u.py": b"", "b_2_11_x.py": code(2)})
    late = zipped({"a_LATE_1_12_x.py": code(3), "b_2_11_x.py": code(2)})
    download = open_download(pack({"early.zip": early, "late.zip": late}))
    assert last_code(download) == {"canvas-1": code(3), "canvas-2": code(2)}
    assert lateness(download) == {"canvas-1": [False, True], "canvas-2": [False]}
    assert attempts(download)["canvas-1"] == [["u.py", "x.py"]] * 2


@pytest.mark.parametrize(
    ("names", "users"),
    [
        (["team_3_501_9001_a.py"], ["501"]),
        (
            ["g_1_501_9001_a.py", "g_2_502_9002_a.py", "g_3_LATE_503_9003_a.py"],
            ["501", "502", "503"],
        ),
        (["ann_501_9001_2021011006_a.py", "bo_7_9002_2021011007_a.py"], ["501", "7"]),
    ],
)
def test_a_canvas_groups_name_may_end_in_digits(tmp_path, names, users):
    download = open_download(write(tmp_path, dict.fromkeys(names, code(1))))
    assert [each.platform_id for each in students(download)] == users


def test_the_gradebook_settles_which_number_is_the_user(tmp_path):
    book = gradebook(tmp_path, "Student,ID,Section,Trees\nAnn,501,S,\nBo,3,S,\n")
    names = ["owls_4_501_9001_a.py", "bo_3_9002_501_a.py"]
    download = open_download(write(tmp_path / "c", dict.fromkeys(names, code(1))), gradebook=book)
    assert attempts(download) == {"canvas-501": [["a.py"]], "canvas-3": [["501_a.py"]]}


def test_one_file_and_a_class_of_one(tmp_path):
    write(tmp_path, {"a/answer.py": code(1), "a/answer (1).py": code(1), "a/utils.py": b""})
    assert graded(tmp_path) == {"a": code(1)}
    assert graded(tmp_path / "a/answer.py") == {"answer": code(1)}


def test_the_output_folder_is_no_student(tmp_path):
    write(tmp_path, {"a.py": code(1), "out/grades.csv": b""})
    assert graded(tmp_path, ignore=[tmp_path / "out"]) == {"a": code(1)}


def test_keys_are_distinct_file_names(tmp_path):
    names = ["a", "A", "a?", "a*", "con", "canvas-1", "=1", "\x1b[2J", "x" * 300, "x" * 301, "é."]
    path = in_zip(tmp_path, zipped({f"{name}/a.py": code(1) for name in names}))
    found = students(open_download(path))
    assert len({each.key.casefold() for each in found}) == len(names)
    for student in found:
        assert student.name.isprintable()
        assert not set(student.key) & set('<>:"/\\|?*\x1b=')
        (tmp_path / f"{student.key}.txt").touch(exist_ok=False)


def test_paths_cannot_escape(tmp_path):
    files = {"../../a/x.py": code(1), "/b/x.py": code(2), "c\\..\\b\\x.py": code(3)}
    assert graded(in_zip(tmp_path, zipped(files))) == {"a": code(1), "b": code(2), "c": code(3)}
    assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]


def test_links_and_pipes_are_not_opened(tmp_path):
    write(tmp_path, {"a/x.py": code(1), "b/": b""})
    (tmp_path / "b/x.py").symlink_to(tmp_path / "a/x.py")
    (tmp_path / "c").symlink_to(tmp_path / "a")
    os.mkfifo(tmp_path / "d.py")
    found = graded(tmp_path)
    assert all(found[key].find("submission.link") for key in "bcd")


def test_a_damaged_zip_is_its_students_fault_and_a_damaged_download_is_not(tmp_path):
    data = zipped({"a.py": code(1), "b.zip": b"no", "c.py": code(3)}, zipfile.ZIP_STORED)
    download = open_download(in_zip(tmp_path, data.replace(code(1), code(7))))
    works = [handin.attempts[0].read() for handin in download.handins]
    assert [(bool(w.reason), w.read_failed) for w in works] == [(1, 1), (1, 0), (0, 0)]


@pytest.mark.parametrize(
    ("name", "data", "why"),
    [
        ("a.zip", b"no", "submission.zip_damaged"),
        ("a.zip", zipped({}), "download.empty"),
        ("a.7z", b"", "download.not_a_zip"),
    ],
)
def test_an_unusable_class_is_refused(tmp_path, name, data, why):
    with raises(InputError, why):
        open_download(write(tmp_path, {name: data}) / name)
    with raises(InputError, "download.unreadable"):
        open_download(tmp_path / "absent")


def test_sources_are_not_kept(tmp_path):
    path = in_zip(tmp_path, zipped({f"s_{n}_1_a.py": bytes(100_000) for n in range(1, 101)}))
    tracemalloc.start()
    try:
        handins = open_download(path).handins
        assert sum(len(each.attempts[0].read().files[0].data) for each in handins) == 10_000_000
        assert tracemalloc.get_traced_memory()[1] < 3_000_000
    finally:
        tracemalloc.stop()


NOON = datetime(2027, 3, 1, 12, 0, 0, 123456, timezone(timedelta(hours=8)))
ANN = replace(roster_student("007", "Ann"), group="Red", due=NOON + timedelta(days=2))
BO = replace(roster_student("b/o", "Bo"), group="Red")
CY, TA = roster_student("3", "Cy"), replace(roster_student("4", "Di"), role="assistant")
SENT = [
    (NOON, {"b.py": code(1), "a.py": code(2), "../c_1_2_x.py": code(3)}),
    (NOON + timedelta(hours=1), {"hw.zip": zipped({"a.py": code(4)})}),
    (NOON + timedelta(hours=2), {".hidden": b""}),
]


@pytest.fixture
def export(tmp_path):
    write_download(tmp_path / "all.zip", [ANN, BO, CY, TA], [((ANN, BO), iter(SENT))], b"typed")
    return tmp_path / "all.zip"


@pytest.mark.parametrize("unpacked", [False, True])
def test_the_servers_export_is_read_back_whole(tmp_path, export, unpacked):
    with zipfile.ZipFile(export) as archive:
        assert not any(".." in name for name in archive.namelist())
        archive.extractall(tmp_path / "all")
    download = open_download(tmp_path / "all" if unpacked else export)
    (handin,) = download.handins
    assert (handin.members, download.absent, download.overrides) == ((ANN, BO), [CY], b"typed")
    for attempt, (time, files) in zip(handin.attempts, SENT, strict=True):
        read, sent = attempt.read(), work_of_files(files)
        assert (attempt.time, read.candidates(), read.reason) == (
            time,
            sent.candidates(),
            sent.reason,
        )


def test_a_roster_adds_extensions_and_students_to_an_export(tmp_path, export):
    download = open_download(
        export, roster(tmp_path, "id,name,due\nb/o,Bo,2027-03-09 10:00:00\n5,Eve,")
    )
    assert [each.due for each in students(download)] == [ANN.due, datetime(2027, 3, 9, 10)]
    assert [each.name for each in download.absent] == ["Cy", "Eve"]


def test_a_students_files_cannot_pose_as_an_export(tmp_path, export):
    folder = write(tmp_path / "class", {"zed.zip": export.read_bytes()})
    with raises(InputError, "download.export_among_others"):
        open_download(folder)
    with zipfile.ZipFile(export) as archive:
        archive.extractall(folder)
    download = open_download(folder)
    assert download.overrides is None and download.directory.find("Ann") is None
    assert {attempt.time for handin in download.handins for attempt in handin.attempts} == {None}


def test_an_export_that_lost_a_folder_is_refused(tmp_path, export):
    with zipfile.ZipFile(export) as archive:
        archive.extractall(tmp_path / "all", [n for n in archive.namelist() if "/2/" not in n])
    with raises(InputError, "download.damaged_export"):
        open_download(tmp_path / "all")
