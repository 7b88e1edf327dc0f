"""The Class page says whose graded code is an answer that comes with the judge."""

from datetime import timedelta
from unittest.mock import patch

from tests.web.in_process import Site  # isort: skip

from django.utils import timezone
from markupsafe import escape

from judge.messages import Message
from judge.support.bundled import SUBMISSIONS
from judge.web import copied_answers
from tests.course.kit import CHECK, REVERSED, assignment


def test_staff_are_told_of_a_renamed_copy_and_its_student_is_not(tmp_path):
    assignment(tmp_path / "course" / "hw1", CHECK)
    shipped = (SUBMISSIONS / "info_gain.py").read_text()
    with Site(tmp_path / "course", "id,name,role\nt,T,teacher\nann,Ann,\nbo,Bo,\ncy,Cy,\n") as site:
        address = site.submit("ann", shipped.replace("node_size", "n") + "# Mine\n")
        site.submit("bo", REVERSED)
        site.submit("cy", "def calc_score(groups:\n    return 1 +")
        assert not copied_answers.are_due()
        with patch("django.utils.timezone.now", return_value=timezone.now() + timedelta(minutes=2)):
            assert copied_answers.are_due()
            copied_answers.compare_waiting()
            assert not copied_answers.are_due()
        original = escape(Message("grading.shipped_answer", file="info_gain.py"))
        page = site.user("t").get("/assignments/hw1/class?show=copied")
        assert [row["person__shown_id"] for row in page.context["page"]] == ["ann"]
        assert original in page.text
        assert original not in site.user("ann").get(address).text
