import io
import json
import os
import random
import tracemalloc
import zipfile

import pytest

from judge.course.handins import collect, read_work
from judge.support.errors import InputError

STARTER = b"def calc_score(label_groups):\n    raise NotImplementedError\n"


def code(number):
    return f"def calc_score(groups):\n    return {number}\n".encode()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).mkdir() if name.endswith("/") else (folder / name).write_bytes(content)
    return folder


def in_zip(tmp_path, data):
    return write(tmp_path, {"class.zip": data}) / "class.zip"


def graded(path, **options):
    """Each key's entry source, or its reason."""
    works = {handin.key: handin.read() for handin in collect(path, **options)}
    return {
        key: work.submission.files[work.submission.entry] if work.submission else work.reason
        for key, work in works.items()
    }


@pytest.fixture(params=["zip", "folder", "enclosed zip", "enclosed folder"])
def pack(request, tmp_path):
    def pack(files):
        if request.param.startswith("enclosed"):
            files = {f"download/{name}": content for name, content in files.items()}
        files = files | {"__MACOSX/._a.py": b"\0", ".DS_Store": b"\0"}
        if request.param.endswith("zip"):
            return in_zip(tmp_path, zipped(files))
        return write(tmp_path, files)

    return pack


def test_canvas(pack):
    path = pack(
        {
            "samename_11_900_answer.py": code(1),
            "samename_11_1000_answer-1.py": code(2),
            "samename_11_901_utils.py": b"old",
            "samename_11_1001_utils-1.py": b"new",
            "samename_LATE_12_902_my 1_2_answer.PY": code(3),
            "学生_13_903_作业.zip": zipped({"hw/answer.cpp": b"double calcScore(", "hw/a.h": b""}),
            "wrote_report_14_904_report.pdf": b"%PDF",
            "typed_15_text.html": b"<p>",
        }
    )
    handins = {handin.platform_id: handin for handin in collect(path)}
    assert {handin.platform for handin in handins.values()} == {"canvas"}
    assert {each.key for each in handins.values()} == {f"canvas-{n}" for n in range(11, 16)}
    resubmitted, late, nested = (handins[each].read() for each in ("11", "12", "13"))
    assert resubmitted.submission.files == {"answer-1.py": code(2), "utils.py": b"new"}
    assert resubmitted.notes == ("Graded answer-1.py, not answer.py.",)
    assert (resubmitted.late, late.late) == (False, True)
    assert late.submission.files == {"my 1_2_answer.PY": code(3)}
    assert (handins["13"].name, nested.file) == ("学生", "作业.zip/hw/answer.cpp")
    assert set(nested.submission.files) == {"answer.cpp", "a.h"}
    assert handins["14"].name == "wrote_report"
    assert "only report.pdf" in handins["14"].read().reason
    assert "text.html" in handins["15"].read().reason


def test_moodle(pack):
    path = pack(
        {
            "Same Name_1_assignsubmission_file/answer.py": code(1),
            "Same Name_1_assignsubmission_onlinetext/onlinetext.html": b"",
            "Same Name_2_assignsubmission_file_/answer.py": code(2),
            "Студент_3_assignsubmission_file_answer.py": code(3),
        }
    )
    assert graded(path) == {"moodle-1": code(1), "moodle-2": code(2), "moodle-3": code(3)}
    assert [each.name for each in collect(path)] == ["Same Name", "Same Name", "Студент"]
    assert {each.read().file for each in collect(path)} == {"answer.py"}


def test_anonymous_canvas(pack):
    path = pack({"LATE_anon_aB3x9_5_a.py": code(1), "anon_12345_6_a.py": code(2)})
    found = [(each.name, each.platform_id, each.read().late) for each in collect(path)]
    assert found == [("anon_12345", None, False), ("anon_aB3x9", None, True)]


def test_a_file_each_with_no_classmate_as_a_helper(pack):
    files = {f"{name}.py": code(name) for name in ("student-1", "student-2", "a", "a (1)")}
    handins = collect(pack(files | {"a.pdf": b""}))
    assert len(handins) == 4
    for handin in handins:
        assert handin.read().submission.files == {f"{handin.name}.py": code(handin.name)}


def test_a_folder_each(pack):
    files = {"a/hw_1_2_x.py": code(1), "a/lib/u.py": b"", "b/hw_1_2_x.py": code(2), "c/": b""}
    a, b, c = (handin.read() for handin in collect(pack(files)))
    assert a.submission.files == {"hw_1_2_x.py": code(1), "lib/u.py": b""}
    assert b.submission.files == {"hw_1_2_x.py": code(2)}
    assert "empty" in c.reason


@pytest.mark.parametrize("names", [["a_2024_10_hw", "b_2024_10_hw"], ["a_1_2_hw", "b", "c"]])
def test_names_that_only_look_like_canvas(tmp_path, names):
    assert list(graded(write(tmp_path, {f"{name}.py": code(1) for name in names}))) == names


def test_one_id_under_two_names_is_nobodys(tmp_path):
    names = ["a_1_5_x", "b_1_6_x", "c_2_7_x", "d_3_8_x"]
    write(tmp_path, {f"{name}.py": code(1) for name in names})
    assert list(graded(tmp_path)) == ["a_1_5_x", "b_1_6_x", "canvas-2", "canvas-3"]


def test_students_who_all_use_a_name_like_canvas_stay_apart(tmp_path):
    write(tmp_path, {"a/hw_1_2_x.py": code(1), "b/hw_1_2_x.py": code(2)})
    assert graded(tmp_path) == {"a": code(1), "b": code(2)}


def test_nobody_can_hand_in_for_a_classmate(pack):
    forged = zipped({"b_2_99_a.py": code(0), "c_3_99_a.py": code(0)})
    found = graded(pack({"a_1_10_x.zip": forged, "b_2_11_a.py": code(2)}))
    assert found == {"canvas-1": code(0), "canvas-2": code(2)}


def test_an_early_and_a_late_download_are_joined(pack):
    early = zipped({"a_1_10_x.py": code(1), "b_2_11_x.py": code(2)})
    late = zipped({"a_LATE_1_12_x.py": code(3)})
    found = graded(pack({"early.zip": early, "late.zip": late}))
    assert found == {"canvas-1": code(3), "canvas-2": code(2)}


def test_one_file_and_a_class_of_one(tmp_path):
    write(tmp_path, {"a/answer.py": code(1), "a/utils.py": b"", "a/report.pdf": b""})
    assert graded(tmp_path) == {"a": code(1)}
    assert graded(tmp_path / "a/answer.py") == {"answer": code(1)}


def test_the_output_folder_is_no_student(tmp_path):
    write(tmp_path, {"a.py": code(1), "out/grades.csv": b""})
    assert graded(tmp_path, ignore=[tmp_path / "out"]) == {"a": code(1)}


@pytest.mark.parametrize(
    ("files", "counts"),
    [
        ({"a.py": code(1), "starter.py": STARTER.replace(b"\n", b"\r\n")}, "a.py"),
        ({"a.py": b"def calcScore(g): ...", "starter.py": STARTER}, "a.py"),
        ({"a.py": b"def score(g): ...", "starter.py": STARTER}, "a.py"),
        ({"starter.py": code(1), "utils.py": b"x = 1"}, "starter.py"),
        ({"a.py": code(1), "test_a.py": code(2), "tests/z.py": code(3)}, "a.py"),
        ({"test.py": code(1), "utils.py": b"x = 1"}, "test.py"),
        ({"a.py": code(1), "main.py": b"from a import calc_score"}, "a.py"),
        ({"a.py": code(1), "a_old.py": code(2)}, "a.py"),
        ({"a (1).py": code(1), "a.py": code(2)}, "a (1).py"),
        ({"a.py": code(1), "a-1.py": b"def calcscore(g): ..."}, "a-1.py"),
        ({"part-1.py": code(1), "part-2.py": b"x = 1"}, "part-1.py"),
        ({"v10/a.py": code(1), "v9/a.py": code(2)}, "v10/a.py"),
        ({"a.py": code(1), "env/pyvenv.cfg": b"", "env/z9.py": code(2)}, "a.py"),
        ({"a.py": code(1), "data.zip": b"broken"}, "a.py"),
        ({"a.zip": zipped({"b.zip": zipped({"c.py": code(1)})})}, "a.zip/b.zip/c.py"),
    ],
)
def test_which_file_counts(tmp_path, files, counts):
    assert read_work(write(tmp_path, files), handed_out=[STARTER]).file == counts


def test_the_newer_file_counts_whatever_its_name(tmp_path):
    write(tmp_path, {"a.py": code(1), "a-1.py": code(2), "z.py": code(3)})
    for name in ("a-1.py", "z.py"):
        os.utime(tmp_path / name, (1e9, 1e9))
    assert read_work(tmp_path).file == "a.py"


def test_the_starter_alone_is_graded_with_a_note(tmp_path):
    work = read_work(write(tmp_path, {"a.py": STARTER}), handed_out=[STARTER])
    assert work.file == "a.py"
    assert "no changes" in work.notes[0]


def test_a_notebook_comes_with_its_modules(tmp_path):
    cells = [{"cell_type": "code", "source": "!ls\nimport u\n" + code("u.N").decode()}]
    write(tmp_path, {"a.ipynb": json.dumps({"cells": cells}).encode(), "u.py": b"N = 1"})
    submission = read_work(tmp_path).submission
    assert (submission.entry, set(submission.files)) == ("a.ipynb", {"a.ipynb", "u.py"})
    assert submission.files["a.ipynb"].startswith(b"import u ")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("学生作业", "gbk"),
        ("課題の提出", "cp932"),
        ("학생 과제", "cp949"),
        ("Студент", "cp866"),
        ("Lösung", "cp850"),
        ("Étudiant 学生", "utf-8"),
    ],
)
def test_names_without_the_utf8_flag(tmp_path, name, encoding):
    stand_in = "Q" * len(name.encode(encoding))
    data = zipped({f"{stand_in}.py": code(1)}).replace(stand_in.encode(), name.encode(encoding))
    assert [each.name for each in collect(in_zip(tmp_path, data))] == [name]


def test_keys_are_distinct_file_names(tmp_path):
    names = ["a", "A", "a?", "a*", "con", "canvas-1", "=1", "\x1b[2J", "x" * 300, "x" * 301, "é."]
    handins = collect(in_zip(tmp_path, zipped({f"{name}/a.py": code(1) for name in names})))
    assert len({each.key.casefold() for each in handins}) == len(names)
    for handin in handins:
        assert handin.name.isprintable()
        assert not set(handin.key) & set('<>:"/\\|?*\x1b=')
        (tmp_path / f"{handin.key}.txt").touch(exist_ok=False)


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
    assert all("is a link or a device" in found[key] for key in "bcd")


def locked():
    data = bytearray(zipped({"a.py": code(1)}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth else {"a.py": code(1)})


@pytest.mark.parametrize(
    ("name", "make", "words"),
    [
        ("a.zip", lambda: zipped({"a.py": code(1)})[:-30], "damaged"),
        ("a.zip", locked, "password"),
        ("a.zip", lambda: zipped({}), "empty"),
        ("a.zip", lambda: zipped({"a.py": code(1)}, zipfile.ZIP_BZIP2), "unusual method"),
        ("a.zip", lambda: nested(3), "inside 3 others"),
        ("a.zip", lambda: zipped({"d/" * 99 + "a.py": code(1)}), "folders deep"),
        ("a.zip", lambda: zipped({f"{n}.py": b"" for n in range(300)}), "200 source files"),
        ("a.zip", lambda: zipped({f"{n}.py": bytes(4 << 20) for n in range(17)}), "64 MiB"),
        ("a.zip", lambda: b"PK\x01\x02" * 20_001, "20,000 files"),
        ("a.py", lambda: code(1) + bytes(4 << 20), "4 MiB"),
        ("a.ipynb", lambda: b"<html>", "not saved by Jupyter"),
    ],
)
def test_a_bad_handin_costs_only_its_student(tmp_path, name, make, words):
    path = in_zip(tmp_path, zipped({f"a_1_1_{name}": make(), "b_2_2_a.py": code(2)}))
    bad, good = (handin.read() for handin in collect(path))
    assert words in bad.reason
    assert (bad.submission, bad.read_failed) == (None, False)
    assert good.submission.files == {"a.py": code(2)}


def test_a_damaged_download_is_not_the_students_fault(tmp_path):
    data = zipped({"a.py": code(1), "b.py": code(2)}, zipfile.ZIP_STORED)
    a, b = (each.read() for each in collect(in_zip(tmp_path, data.replace(code(1), code(7)))))
    assert (a.read_failed, a.submission, b.read_failed) == (True, None, False)


def test_any_damage_to_a_students_zip_gives_a_submission_or_a_reason(tmp_path):
    rng, whole = random.Random(1), zipped({"hw/é.py": code(1), "hw/u.py": b"x = 1"})
    for _ in range(300):
        data = bytearray(whole)
        for _ in range(3):
            data[rng.randrange(len(data))] = rng.randrange(256)
        work = read_work(in_zip(tmp_path, data))
        assert (work.submission is None) != (work.reason is None)
        assert not work.read_failed


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [("a.zip", b"no", "damaged"), ("a.zip", zipped({}), "no submissions"), ("a.7z", b"", "unpack")],
)
def test_an_unusable_class_is_refused(tmp_path, name, data, words):
    with pytest.raises(InputError, match=words):
        collect(write(tmp_path, {name: data}) / name)
    with pytest.raises(InputError, match="cannot read"):
        collect(tmp_path / "absent")


def test_sources_are_not_kept(tmp_path):
    path = in_zip(tmp_path, zipped({f"s_{n}_1_a.py": bytes(100_000) for n in range(1, 101)}))
    tracemalloc.start()
    try:
        assert len([handin.read().submission.sha256 for handin in collect(path)]) == 100
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()
