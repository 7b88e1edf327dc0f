"""Which student or group on the class list each sender in a download is."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from judge.course.handins.attempts import original_stem
from judge.course.students import Directory, Student, fold, names_of, words

Owner = tuple[Student, ...]
"""A group's members, or one student."""

STUDENT_NUMBER = re.compile(r"\d{5,}")

# A student number or a Chinese name needs no space to set it apart.
_PARTS = re.compile(r"(\d{5,}|[\u2e80-\U0003ffff]+)")
_GROUP_TITLES = ("{}", "group {}", "team {}", "第{}组")
_LONGEST_NAME_IN_PARTS = 8


class Owners:
    def __init__(self, students: Sequence[Student]) -> None:
        self._directory = Directory(students)
        self._id_lengths = {len(s.id) for s in students if STUDENT_NUMBER.fullmatch(s.id)}
        self._groups: dict[str | None, Owner] = defaultdict(tuple)
        for student in students:
            if student.group and student.role == "student":
                self._groups[student.group] += (student,)
        self._by_title: dict[str, set[Owner]] = defaultdict(set)
        for group, members in self._groups.items():
            for title in _GROUP_TITLES:
                self._by_title[fold(title.format(group))].add(members)

    def of(self, student: Student) -> Owner:
        members = self._groups.get(student.group, ())
        return members if student in members else (student,)

    def find(self, senders: Sequence[Student]) -> dict[Student, Student | Owner | str]:
        """Give each sender's student, or else their group, or else why there is neither."""
        users = [sender for sender in senders if sender.platform]
        found: dict[Student, Student | Owner | str] = {
            sender: self._named_in(sender.name) for sender in senders if not sender.platform
        }
        for user, match in zip(users, self._directory.pair(users), strict=True):
            groups = self._by_title.get(fold(user.name), set())
            found[user] = (
                next(iter(groups)) if isinstance(match, str) and len(groups) == 1 else match
            )
        return found

    def _named_in(self, stem: str) -> Student | Owner | str:
        """Every name and id in a file's name must point to the same student or group."""
        mentions = list(self._mentions(original_stem(stem, ())))
        if self._fitting(stem):
            mentions = [(stem, self._fitting(stem))]
        known = [fits for _, fits in mentions if fits]
        if not known:
            return "its name has nobody's name or id"
        for text, fits in mentions:
            if not fits and text.isdecimal() and len(text) in self._id_lengths:
                return f"nobody has the id {text}"
        owners = set.intersection(*({self.of(student) for student in fits} for fits in known))
        if len(owners) != 1:
            return f"its name fits {names_of(set.union(*known))}"
        students = set.intersection(*known)
        return students.pop() if len(students) == 1 else owners.pop()

    def _mentions(self, stem: str) -> Iterator[tuple[str, set[Student]]]:
        """Cut a name into the longest pieces that fit someone, and the words between them."""
        parts = [part for word in words(stem) for part in _PARTS.split(word) if part]
        start = 0
        while start < len(parts):
            for end in range(min(len(parts), start + _LONGEST_NAME_IN_PARTS), start, -1):
                text = " ".join(parts[start:end])
                # The 1 in `hw_1` is nobody's id, but the 7 in `7_ann` may be.
                is_count = start and text.isdecimal() and not STUDENT_NUMBER.fullmatch(text)
                if fits := set() if is_count else self._fitting(text):
                    break
            yield text, fits
            start = end

    def _fitting(self, text: str) -> set[Student]:
        groups = self._by_title.get(fold(text), ())
        return self._directory.fitting(text) or {each for members in groups for each in members}
