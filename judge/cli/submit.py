"""`judge submit`: send work to a server, and wait for its feedback."""

import os
import time
from pathlib import Path
from urllib.parse import quote

import click

from judge.cli.output import print_json, say, show
from judge.language.translation import _
from judge.messages import Message
from judge.support.errors import JudgeError
from judge.verdicts import Verdict


@click.command("submit")
@click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option("--server", required=True, envvar="JUDGE_SERVER", metavar="URL", help="Its address.")
@click.option("--assignment", required=True, metavar="NAME", help="As in its page's address.")
@click.option(
    "--fingerprint",
    envvar="JUDGE_FINGERPRINT",
    metavar="SHA256",
    help="Trust the server's own certificate, if it has this fingerprint.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the server's answer as it is.")
@click.option("--yes", is_flag=True, help="Submit even if it is late, or uses your last attempt.")
def command(
    files: tuple[Path, ...],
    server: str,
    assignment: str,
    fingerprint: str | None,
    as_json: bool,
    yes: bool,
) -> int:
    """Submit to a server, and print the feedback.

    Put your token, which your teacher has for you, in the environment variable JUDGE_TOKEN.
    """
    from judge.cli.api_client import PATIENCE_SECONDS, ApiClient

    api = ApiClient(server, os.environ.get("JUDGE_TOKEN", "").strip(), fingerprint)
    query = "" if yes else "?careful"
    record = api.call(f"assignments/{quote(assignment, safe='')}/submissions{query}", files)
    if record.get("repeated"):
        say(str(Message("editor.repeated", number=record["number"])))
    say(_("Received as attempt {number}: {url}").format(**record))
    started = heard = time.monotonic()
    while record["state"] != "done":
        waited = time.monotonic() - started
        time.sleep(max(record["poll_seconds"], min(waited / 4, 2)))
        try:
            record, heard = api.call(f"submissions/{record['id']}"), time.monotonic()
        except JudgeError as error:
            if time.monotonic() - heard > PATIENCE_SECONDS:
                arrived = Message("submit.arrived", url=record["url"])
                raise JudgeError(Message.joined(error.message, arrived)) from None
    if as_json:
        print_json(record)
    else:
        show(record["feedback"].rstrip())
    return Verdict(record["verdict"]).exit_status
