"""From a row in the queue to a recorded outcome.

queue.py      which task is next, and whose lease it is
doorbell.py   waking the workers when there is one
worker.py     one machine's loop: claim, hand over, record
examiner.py   a warm process that runs one test at a time, and has no database
results.py    what an outcome changes in the database
"""
