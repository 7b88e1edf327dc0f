"""The server: a site and its judge hosts, as a thin shell over `judge.course`.

- startup.py brings the database up to date, and server.py then supervises everything.
- site/ receives requests.
- views/ has the pages and the API, with urls.py, templates/ and static/.
- attempts.py accepts a submission into queue.py, which judging/ empties.
- assignments.py serves each assignment from a snapshot, which snapshots.py stores.
- teams.py turns what was judged into grades, and marks.py stores those.
- changes/ makes and records every change by staff, and editing/ has their edits of assignments.
- lti/ connects the site to a course platform.

Call `settings.configure` before importing anything that uses the database.
"""
