"""A platform's grade sheet, in terms that are the same for every platform."""

from collections.abc import Sequence
from dataclasses import dataclass

from judge.course.handins import Platform
from judge.support.errors import InputError

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Line:
    """A student on the roster."""

    rows: tuple[int, ...]
    """Usually one. A student who is listed twice gets the same grade on both."""
    platform_id: str
    name: str
    aliases: tuple[str, ...]
    """Logins, addresses and institutional numbers, any of which may name a file or a folder."""
    frozen: str = ""
    """Why the grade must stay as it is, in words that follow the name."""
    late: bool = False


@dataclass(frozen=True)
class Sheet:
    platform: Platform
    rows: Rows
    """The header first. All are of one length."""
    lines: Sequence[Line]
    grade_column: int
    maximum: float | None
    comment_column: int | None = None
    takes_bom: bool = True
    notes: tuple[str, ...] = ()


def heading(cell: str) -> str:
    return " ".join(cell.casefold().split())


def as_table(rows: Rows) -> list[list[str]]:
    """Give every row the width of the first, as the importers require."""
    header = [cell.strip() for cell in rows[0]]
    width = max(column for column, cell in enumerate(header, 1) if cell)
    for row in rows:
        if any(cell.strip() for cell in row[width:]):
            raise InputError(f"the row that starts {row[0][:40]!r} has more cells than the header")
    return [[*row[:width], *[""] * (width - len(row))] for row in (header, *rows[1:])]


def rows_by_id(ids: dict[int, str]) -> list[tuple[int, ...]]:
    """Group the numbers of the rows that bear one id. A row with none stands alone."""
    groups: dict[str | int, list[int]] = {}
    for number, platform_id in ids.items():
        groups.setdefault(platform_id if platform_id.isdecimal() else number, []).append(number)
    return [tuple(group) for group in groups.values()]
