"""Pages that are one file, need no network and run no script."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from judge import __version__
from judge.report.terminal import plain

TEMPLATES = Path(__file__).with_name("templates")


def render(template_name: str, **context: Any) -> str:
    """Fill in a template. Every value is escaped, and control characters are spelled out."""
    return plain(_environment().get_template(template_name).render(context))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["judge_version"] = __version__
    return environment
