"""Where a command's dataset comes from, and where its picture or report goes."""

import os
import stat
from pathlib import Path

import click

from judge.cli.bundle import Decorator
from judge.evaluation.api import DEFAULT_DATASET
from judge.support.errors import InputError

DATASET_DEFAULT_HELP = f"[default: a file redirected in, or {DEFAULT_DATASET}]"


def default_dataset() -> str:
    """A pipe does not count as a file redirected in: an idle one would hang the judge."""
    try:
        status = os.fstat(0)
    except OSError:
        return DEFAULT_DATASET
    return "-" if stat.S_ISREG(status.st_mode) else DEFAULT_DATASET


dataset_option = click.option(
    "--dataset",
    metavar="NAME|PATH|-",
    callback=lambda _context, _option, value: value or default_dataset(),
    help=f"What to grow trees on.  {DATASET_DEFAULT_HELP}",
)


def output_option(name: str, suffixes: tuple[str, ...], help: str) -> Decorator:
    """Checked before the work begins. The suffix keeps a slip from overwriting a submission."""

    def check(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
        if path and path.suffix.lower() not in suffixes:
            raise InputError(f"{name} needs a file name that ends in {suffixes[0]}, not {path}")
        if path and not os.access(f"{path.parent}{os.sep}", os.W_OK):
            raise InputError(f"cannot write {path}: its folder is missing or read-only")
        return path

    kind = click.Path(dir_okay=False, writable=True, readable=False, path_type=Path)
    return click.option(name, type=kind, metavar=f"FILE{suffixes[0]}", callback=check, help=help)


def write_output(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
