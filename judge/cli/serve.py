"""`judge serve`: the site and its judging."""

import os
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from judge.cli.output import show
from judge.cli.server_options import FILE, course_argument, database_option, server_command
from judge.language.translation import _
from judge.support.machine import core_count, is_loopback

if TYPE_CHECKING:
    from judge.web.certificate import Certificate


@click.command("serve")
@course_argument
@click.option("--host", default="127.0.0.1", show_default=True, metavar="H", help="To listen on.")
@click.option(
    "--port", default=8000, type=click.IntRange(0, 65535), metavar="N", help="[default: 8000]"
)
@click.option("--roster", type=FILE, metavar="FILE", help="Without one, there is a class code.")
@database_option
@click.option(
    "--workers", type=click.IntRange(0, 256), metavar="N", help="Cores to judge on.  [default: all]"
)
@click.option("--url", metavar="URL", help="The https:// address that people will use.")
@click.option("--behind-proxy", is_flag=True, help="Another program, such as nginx, does HTTPS.")
@click.option("--cert", type=FILE, metavar="FILE", help="A certificate, to do HTTPS itself.")
@click.option("--key", type=FILE, metavar="FILE", help="The certificate's private key.")
@click.option("--self-signed", is_flag=True, help="Do HTTPS with a certificate of its own making.")
@click.option("--open", "opens", is_flag=True, help="Open the teacher's link in a browser.")
def command(
    course: Path,
    host: str,
    port: int,
    roster: Path | None,
    database: str | None,
    workers: int | None,
    url: str | None,
    behind_proxy: bool,
    cert: Path | None,
    key: Path | None,
    self_signed: bool,
    opens: bool,
) -> int:
    """Run the online judge for a course.

    COURSE is an empty folder, a folder of assignments, or one assignment's folder. The server
    keeps its state in COURSE/server-data, in SQLite unless it is given a database.
    """
    with server_command():
        from judge.course.handins import read_roster_rows
        from judge.web import certificate, course_folder, settings
        from judge.web.address import Address

        students = read_roster_rows(roster) if roster else None
        course_folder.require_course_folder(course)
        with course_folder.claimed(course) as secret_key:
            address = Address(host, port, url, behind_proxy, cert, key, self_signed)
            listener, site = address.listen()
            fingerprint, notice = "", []
            if self_signed:
                data = course / settings.DATA_FOLDER
                own = certificate.certificate_for(urlsplit(site).hostname or host, data)
                cert, fingerprint, notice = own.path, own.fingerprint, _notice(own, site, host)
            settings.configure(course, database, site, behind_proxy, secret_key, fingerprint)
            from judge.web import access_file, models, people, server, startup

            startup.prepare(students)
            link = people.teachers_access().link
            lines = [
                _("Serving at {site}").format(site=site),
                _("Teacher's sign-in link: {link}").format(link=link),
            ]
            if code := people.class_code(models.Course.objects.get()):
                joining = _("Students join at {site}/join with the class code {code}")
                lines.append(joining.format(site=site, code=code))
            lines += notice
            listed = _("The students' links and tokens: {path}")
            lines.append(listed.format(path=access_file.access_path()))
            show("\n".join(lines))
            if opens and os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
                click.launch(link)
            server.Server(listener, cert, key).run(core_count() if workers is None else workers)
    return 0


def _notice(certificate: "Certificate", site: str, host: str) -> list[str]:
    """What the teacher needs to tell the class."""
    if certificate.is_new:
        state = _("The judge made a new certificate, which lasts until {date}.")
    else:
        state = _("The certificate is the same as before, and lasts until {date}.")
    lines = [
        state.format(date=certificate.ends_at.date()),
        _("Give students the certificate's SHA-256 fingerprint, in class or on the course's page:"),
        f"  {certificate.fingerprint}",
        _("Students must type the whole address, with https:// at its start: {site}").format(
            site=site
        ),
        _("Their browser will warn that the connection is not private, or may not be safe."),
        _("They should view the certificate there, and compare its SHA-256 fingerprint."),
        _('If the fingerprint is the same, they choose "Advanced" and go on. If not, they stop.'),
    ]
    if is_loopback(host):
        lines.append(_("Only this machine can connect now. Give its network address with --host."))
    return ["", *lines, ""]
