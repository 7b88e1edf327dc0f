"""Assignments, class grading, and the files that course platforms exchange."""
