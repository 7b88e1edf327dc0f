"""A graded class as feedback, a table, JSON and a page."""
