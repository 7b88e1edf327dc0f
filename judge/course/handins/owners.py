"""Which student or group on the class list each sender in a download is."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from judge.course.gradebook.moodle import DEFAULT_GROUP_NAMES
from judge.course.handins.file_names import DEFAULT_GROUP_ID, FileLabel
from judge.course.handins.sent_attempts import original_stem
from judge.course.student_lookup import Directory, names_of
from judge.course.students import Student, canonical, fold, words
from judge.messages import Message
from judge.support.errors import InputError
from judge.support.spelling import option

Owner = tuple[Student, ...]
"""A group's members, or one student."""
Sent = dict[Student | Owner, list[FileLabel]]
"""The files of each member, and those that bear only the name of the group."""

_STUDENT_NUMBER = re.compile(r"\d{5,}")

# A student number or a Chinese name needs no space to set it apart.
_PARTS = re.compile(r"(\d{5,}|[\u2e80-\U0003ffff]+)")
_GROUP_TITLES = ("{}", "group {}", "team {}", "第{}组")
_LONGEST_NAME_IN_PARTS = 8


class Owners:
    def __init__(self, students: Sequence[Student]) -> None:
        self.remarks: list[Message] = []
        self.doubts: dict[Student, Message] = {}
        """Why each sender who is on no list was not found there."""
        self._directory = Directory(students)
        self._id_lengths = {len(s.id) for s in students if _STUDENT_NUMBER.fullmatch(s.id)}
        self._groups: dict[str, Owner] = defaultdict(tuple)
        for student in students:
            if student.group and student.role == "student":
                self._groups[canonical(student.group)] += (student,)
        self._by_title: dict[str, set[Owner]] = defaultdict(set)
        for members in self._groups.values():
            for title in (each.format(members[0].group) for each in _GROUP_TITLES):
                for spelling in (canonical(title), fold(title)):
                    self._by_title[spelling].add(members)

    def sort_out(self, labels: Sequence[FileLabel]) -> dict[Owner, Sent]:
        """Put each file under its owner. A sender who is on no list owns their own files."""
        senders = {label.sender.key: label.sender for label in labels}
        found = self._find(list(senders.values()))
        strangers = {sender: why for sender, why in found.items() if isinstance(why, Message)}
        originals = self._originals([sender for sender in strangers if not sender.platform])
        self.doubts = {originals.get(sender, sender): why for sender, why in strangers.items()}

        sent: dict[Owner, Sent] = defaultdict(dict)
        for label in labels:
            sender = senders[label.sender.key]
            match = found[sender]
            if isinstance(match, Message):
                match = originals.get(sender, sender)
            owner = self._owner(match) if isinstance(match, Student) else match
            sent[owner].setdefault(match, []).append(label)
        return sent

    def _owner(self, student: Student) -> Owner:
        members = self._groups.get(canonical(student.group or ""), ())
        return members if student in members else (student,)

    def _find(self, senders: Sequence[Student]) -> dict[Student, Student | Owner | Message]:
        """Give each sender's student, or else their group, or else why there is neither."""
        found = {sender: self._named_in(sender.name) for sender in senders if not sender.platform}
        users = [sender for sender in senders if sender.platform]
        for user, match in zip(users, self._directory.pair(users), strict=True):
            groups = list(self._titled(user.name))
            if user.platform_id == DEFAULT_GROUP_ID and not groups:  # It is in another language.
                groups = [group for name in DEFAULT_GROUP_NAMES for group in self._titled(name)]
            found[user] = groups[0] if isinstance(match, Message) and len(groups) == 1 else match
        return found

    def _originals(self, senders: Sequence[Student]) -> dict[Student, Student]:
        """`2021011007(1)` is that student again, but `answer (1)` may well be somebody else.

        With a class list, such files go to nobody on it. Without one, only the teacher can say.
        """
        names, copies = {sender.name for sender in senders}, defaultdict(list)
        for sender in sorted(senders, key=lambda each: (len(each.name), each.name)):
            copies[original_stem(sender.name, names)].append(sender)
        originals: dict[Student, Student] = {}
        for name, same in copies.items():
            if _STUDENT_NUMBER.search(name):
                originals |= dict.fromkeys(same, same[0])
            elif len(same) > 1:
                shown, roster = [each.name for each in same], option("roster")
                if not self._directory.students:
                    raise InputError(Message("download.copy_or_student", names=shown))
                self.remarks.append(Message("download.kept_apart", names=shown, option=roster))
        return originals

    def _named_in(self, stem: str) -> Student | Owner | Message:
        """Every name and id in a file's name must point to the same student or group."""
        if not self._directory.students:
            return Message("download.no_class_list")
        whole = self._fitting(stem)
        mentions = [(stem, whole)] if whole else list(self._mentions(original_stem(stem, ())))
        known = [fits for _, fits in mentions if fits]
        if not known:
            return Message("download.names_nobody")
        for text, fits in mentions:
            if not fits and text.isdecimal() and len(text) in self._id_lengths:
                return Message("download.unknown_id", id=text)
        owners = set.intersection(*({self._owner(student) for student in fits} for fits in known))
        if len(owners) != 1:
            return Message("roster.name_fits", names=names_of(set.union(*known)))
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
                is_count = start and text.isdecimal() and not _STUDENT_NUMBER.fullmatch(text)
                fits = set() if is_count else self._fitting(text)
                if fits:
                    break
            yield text, fits
            start = end

    def _fitting(self, text: str) -> set[Student]:
        return self._directory.fitting(text) or {s for group in self._titled(text) for s in group}

    def _titled(self, text: str) -> set[Owner]:
        """`A+` is one group, but a file name that has lost the sign may be `A-` as well."""
        return self._by_title.get(canonical(text)) or self._by_title.get(fold(text), set())
