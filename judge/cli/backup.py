"""`judge backup`: a server's database as one file."""

from pathlib import Path

import click

from judge.cli.output import show
from judge.cli.server_options import course_argument, database_option, server_command
from judge.language.translation import ngettext


@click.command("backup")
@course_argument
@click.argument("file", type=click.Path(dir_okay=False, resolve_path=True, path_type=Path))
@database_option
def command(course: Path, file: Path, database: str | None) -> int:
    """Back up a server's database, even while it runs.

    FILE gets every assignment, person, attempt and grade, and the site's keys and sign-in links.
    Keep it private. `judge restore` puts it back.
    """
    with server_command():
        from judge.web import settings

        settings.configure(course, database)
        from judge.web import identity, storage

        identity.require_own_database()
        count = storage.back_up(file)
    said = ngettext(
        "Wrote {count:,} attempt to {file}", "Wrote {count:,} attempts to {file}", count
    )
    show(said.format(count=count, file=file))
    return 0
