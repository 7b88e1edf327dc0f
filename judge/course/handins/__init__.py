"""Whose each file in a download is, and which attempt it belongs to.

Files are read into memory when they are asked for. Nothing is unpacked to disk, and no link inside
the hand-ins is followed.
"""

from judge.course.handins.attempts import Attempt, Handin
from judge.course.handins.collect import collect
from judge.course.handins.download import Download, open_download
from judge.course.handins.export import write_download
from judge.course.handins.roster import read_roster
from judge.course.students import Directory, Platform, Student, named_student, roster_student
from judge.submission.work import Work, read_work

__all__ = [
    "Attempt",
    "Directory",
    "Download",
    "Handin",
    "Platform",
    "Student",
    "Work",
    "collect",
    "named_student",
    "open_download",
    "read_roster",
    "read_work",
    "roster_student",
    "write_download",
]
