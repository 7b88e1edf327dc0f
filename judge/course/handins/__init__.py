"""From what a class handed in to one submission, or one reason, for each student.

Sources are read into memory when they are asked for. Nothing is unpacked to disk, and no link
inside the hand-ins is followed.
"""

from judge.course.handins.collect import Handin, collect, read_work
from judge.course.handins.students import Platform, Student
from judge.submission.work import Work

__all__ = ["Handin", "Platform", "Student", "Work", "collect", "read_work"]
