"""From a task in the queue to a recorded outcome.

- worker.py is one machine's loop: claim, hand over, record.
- examiner.py is a warm process that runs one test at a time, and has no database.
- results.py says what an outcome changes in the database.
"""
