"""Choosing the subcommand, and turning errors into messages and exit statuses."""

import io
import signal
import sys
from importlib import import_module
from pathlib import Path

import click

from judge import __version__
from judge.cli.output import print_json, say
from judge.support.errors import InputError, JudgeError
from judge.support.options import as_flag, spelled
from judge.verdicts import Verdict

COMMANDS = (
    "run",
    "check",
    "tree",
    "compare",
    "datasets",
    "new",
    "grade",
    "gradescope",
    "verify",
    "doctor",
)
BAD_USAGE, INTERRUPTED = 2, 130


class Commands(click.Group):
    """Imports only the command that is asked for, and takes `run` as read."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"judge.cli.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*COMMANDS, "--help", "-h", "--version"):
            if args[0].isalpha() and not Path(args[0]).exists():
                known = ", ".join(COMMANDS)
                raise InputError(f"{args[0]} is not a file, nor one of the commands: {known}")
            args = ["run", *args]
        return super().parse_args(ctx, args)


@click.group(
    cls=Commands,
    subcommand_metavar="SUBMISSION | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="split-judge %(version)s")
def judge() -> None:
    """Judge a function that scores decision-tree splits.

    `judge SUBMISSION` is short for `judge run SUBMISSION`; `judge run --help` lists its options.
    """


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for name in ("SIGTERM", "SIGHUP"):  # Clean up as for Ctrl-C, unless `nohup` says to stay.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    try:
        with spelled(as_flag):
            status = judge.main(prog_name="judge", standalone_mode=False)
    except (click.Abort, KeyboardInterrupt):
        status = INTERRUPTED
    except click.ClickException as error:
        error.show()
        status = _refuse(error.format_message(), None, shown=True)
    except InputError as error:
        status = _refuse(str(error), None)
    except JudgeError as error:
        status = _refuse(str(error), Verdict.IE)
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        status = _refuse(f"the judge itself failed: {error!r}", Verdict.IE)
    sys.exit(status)


def _refuse(message: str, verdict: Verdict | None, shown: bool = False) -> int:
    if not shown:
        say(f"Error: {message}")
    if "--json" in sys.argv:
        from judge.evaluation.report import refusal_json

        print_json(refusal_json(verdict, message))
    return verdict.exit_status if verdict else BAD_USAGE
