"""`judge restore`: a backup put back."""

from pathlib import Path

import click

from judge.cli.output import show
from judge.cli.server_options import FILE, course_argument, database_option, server_command
from judge.language.translation import _, ngettext


@click.command("restore")
@course_argument
@click.argument("file", type=FILE)
@database_option
def command(course: Path, file: Path, database: str | None) -> int:
    """Put a backup, or the archive of a term, into a server's database.

    Stop the server first. What the database held is saved in COURSE/server-data. A backup of
    SQLite can be restored into PostgreSQL, and the other way round. An assignment whose
    folder is missing from COURSE is written there.
    """
    with server_command():
        from judge.web import course_folder, settings

        with course_folder.claimed(course):
            settings.configure(course, database)
            from judge.web import identity, storage

            restored, database = storage.restore(file), identity.database_name()
    count = restored.attempts
    said = ngettext("Restored {count:,} attempt.", "Restored {count:,} attempts.", count)
    show(said.format(count=count))
    show(_("The course now lives in the database {name}").format(name=database))
    if restored.saved:
        show(_("What the database held before is in {path}").format(path=restored.saved))
    for folder in restored.folders:
        show(_("Wrote the missing folder {path}").format(path=folder))
    for alert in restored.alerts:
        show(str(alert))
    if not restored.is_same_site:
        show(_("Links and roles are those of the backup. Repeat any later changes to them."))
    return 0
