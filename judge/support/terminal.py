"""Showing users' text on a terminal: in columns, and never acting as a command."""

import re
import unicodedata
from collections.abc import Sequence

# Escape sequences and other controls, marks that reorder text, and halves of surrogate pairs.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """Spell out every control character but the tab and the newline."""
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def align(rows: Sequence[Sequence[str]], sides: str) -> str:
    """Rows as columns, each flush left (`<`) or right (`>`)."""
    rows = [[plain(" ".join(cell.splitlines())) for cell in row] for row in rows]
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]

    def pad(cell: str, side: str, width: int) -> str:
        space = " " * (width - width_of(cell))
        return cell + space if side == "<" else space + cell

    return "\n".join("  ".join(map(pad, row, sides, widths)).rstrip() for row in rows)


def width_of(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def printable(name: str) -> str:
    """Make a name one line that cannot steer a terminal."""
    return plain(name).replace("\n", " ").replace("\t", " ")
