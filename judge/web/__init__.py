"""The server: a site and its workers, as a thin shell over `judge.course`.

    server.py    starts and supervises everything; site.py is its gunicorn
    views/       the pages and the API, with urls.py, templates/ and static/
    judging/     the queue, and the workers that empty it
    the rest     what is stored: models, assignments, people, attempts, marks, downloads, backups

Call `settings.configure` before importing anything that uses the database.
"""
