"""Whose each file in a download is, and which attempt it belongs to.

`layout` finds the class in a folder or zip, `file_names` reads each sender from its name, `owners`
finds the senders on the class list, and `sent_attempts` puts their files in order. `download` does
all four in turn.

Files are read into memory when they are asked for. Nothing is unpacked to disk, and no link inside
the hand-ins is followed.
"""

from judge.course.handins.download import open_download
from judge.course.handins.roster import read_roster, read_roster_rows
from judge.course.handins.sent_attempts import Handin
from judge.course.handins.server_export import write_download
from judge.course.students import Student

__all__ = [
    "Handin",
    "Student",
    "open_download",
    "read_roster",
    "read_roster_rows",
    "write_download",
]
