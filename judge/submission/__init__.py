"""The one reader of a student's files."""
