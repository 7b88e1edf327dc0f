"""What a teacher sets: `assignment.toml` read and checked, and copies of it for others."""

from judge.course.assignment.assignment_file import FILE_NAME, read_assignment
from judge.course.assignment.deadline import Deadline
from judge.course.assignment.model import Assignment, CheckSpec, RunSpec, Test, ValueSpec

__all__ = [
    "FILE_NAME",
    "Assignment",
    "CheckSpec",
    "Deadline",
    "RunSpec",
    "Test",
    "ValueSpec",
    "read_assignment",
]
