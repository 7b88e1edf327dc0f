"""The database. It is a stored format: after a release, change it only by adding a migration."""

from judge.web.models.assignments import FilePiece, FolderProblem, ServedAssignment, StoredSnapshot
from judge.web.models.attempts import Attempt, Code, Detail, Upload
from judge.web.models.course import Course, LimitedUse, Person, _secret, counted
from judge.web.models.database import DatabaseIdentity
from judge.web.models.editing import EditedFile
from judge.web.models.editor import AnswerDraft, Trial
from judge.web.models.fields import RecordField
from judge.web.models.history import GradeChange, HistoryEntry
from judge.web.models.lti import (
    TO_STUDENTS,
    LtiActivity,
    LtiCourse,
    LtiLaunch,
    LtiMember,
    LtiPlatform,
    LtiScore,
    ShownGrade,
    doubt_sent_grades,
)
from judge.web.models.marks import COUNTED, Leaderboard, Mark
from judge.web.models.queue import Alert, JudgeHost, Task
from judge.web.models.term import EndedTerm

__all__ = [
    "COUNTED",
    "TO_STUDENTS",
    "Alert",
    "AnswerDraft",
    "Attempt",
    "Code",
    "Course",
    "DatabaseIdentity",
    "Detail",
    "EditedFile",
    "EndedTerm",
    "FilePiece",
    "FolderProblem",
    "GradeChange",
    "HistoryEntry",
    "JudgeHost",
    "Leaderboard",
    "LimitedUse",
    "LtiActivity",
    "LtiCourse",
    "LtiLaunch",
    "LtiMember",
    "LtiPlatform",
    "LtiScore",
    "Mark",
    "Person",
    "RecordField",
    "ServedAssignment",
    "ShownGrade",
    "StoredSnapshot",
    "Task",
    "Trial",
    "Upload",
    "_secret",  # The first migration names it here.
    "counted",
    "doubt_sent_grades",
]
