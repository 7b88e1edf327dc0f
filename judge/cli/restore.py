"""`judge restore`: a backup put back."""

from pathlib import Path

import click

from judge.cli.output import show
from judge.cli.server_options import FILE, course_argument, database_option, server_command
from judge.support.text import plural


@click.command("restore")
@course_argument
@click.argument("file", type=FILE)
@database_option
def command(course: Path, file: Path, database: str | None) -> int:
    """Put a backup into a server's database.

    Stop the server first. What the database held is saved in COURSE/server-data. A backup of
    SQLite can be restored into PostgreSQL, and the other way round.
    """
    with server_command():
        from judge.web import launch, settings

        with launch.claimed(course):
            settings.configure(course, database)
            from judge.web import storage

            count, saved = storage.restore(file)
    show(f"Restored {plural(count, 'attempt')}.")
    if saved:
        show(f"What the database held before is in {saved}")
    return 0
