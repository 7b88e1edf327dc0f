"""Weka's ARFF files."""

import re
from collections.abc import Iterator

import arff

from judge.data.cells import quote, text_of, tidy
from judge.data.limits import check_shape
from judge.data.table import Column, Grid, Kind, Table, no_rows
from judge.support.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{.*\}}|\w+).*"
_KINDS: dict[str, Kind | None] = {
    **dict.fromkeys(("numeric", "real", "integer"), "continuous"),
    **dict.fromkeys(("string", "date")),
}


def read_arff(source: str, text: str) -> Table:
    """liac-arff reads the values, all as strings.

    Its own reading of declarations truncates `integer` cells and refuses dates, tabs and ranges,
    all of which Weka takes.
    """
    lines = {
        number: line
        for number, raw in enumerate(text.split("\n"), 1)
        if (line := _without_comment(raw.strip()))
    }
    start = next((at for at, line in lines.items() if line.casefold() == "@data"), None)
    if start is None:
        raise InputError(f"{source} starts as an ARFF file, but has no @data line.")
    declared = [
        (at, line) for at, line in lines.items() if at < start and line[:9].lower() != "@relation"
    ]
    numbers = [at for at in lines if at > start]
    if not numbers or not declared:
        raise no_rows(source)
    check_shape(source, len(numbers), len(declared))
    columns = [
        _declare(f"{source}, line {at}", number, line)
        for number, (at, line) in enumerate(declared, 1)
    ]
    grid = Grid(source, [], numbers, separator=",")
    try:
        for row in _values([lines[at] for at in numbers], [column.order for column in columns]):
            grid.rows.append(row)
    except (arff.ArffException, ValueError):
        raise InputError(
            f"{grid.locate(len(grid.rows))} does not hold the {len(columns)} values declared. "
            "Values are separated by commas, and those with spaces need quotes."
        ) from None
    for column, cells in zip(columns, zip(*grid.rows, strict=True), strict=True):
        column.cells = cells
    return grid.table(columns, [])


def _without_comment(line: str) -> str:
    if "%" not in line:
        return line
    return re.sub(rf"({_QUOTED})|(?:^|\s+)%.*", lambda match: match[1] or "", line)


def _declare(place: str, number: int, line: str) -> Column:
    match = re.fullmatch(_ATTRIBUTE, line)
    if match and match[2].casefold() in _KINDS:
        return Column(number, tidy(match[1].strip("\"'")), [], _KINDS[match[2].casefold()])
    if match and match[2].startswith("{"):
        values = match[2][1:-1].strip(", \t")
        count = re.sub(_QUOTED, "", values).count(",") + 1
        try:
            order = tuple(next(_values([values], [()] * count)))
            return Column(number, tidy(match[1].strip("\"'")), [], "discrete", order)
        except (arff.ArffException, ValueError, StopIteration):
            pass
    raise InputError(
        f"{place}: {quote(line)} does not declare a numeric, string or date attribute, or a "
        "list of values such as {yes, no, 'not sure'}."
    )


def _values(lines: list[str], orders: list[tuple[str, ...]]) -> Iterator[list[str]]:
    header = ["@relation rows", *(f"@attribute a{at} string" for at in range(len(orders))), "@data"]
    rows = arff.load(header + lines, return_type=arff.DENSE_GEN)["data"]
    for line, row in zip(lines, rows, strict=True):
        if line.startswith("{"):
            # A sparse row leaves out zeros, and a nominal attribute's zero is its first value.
            given = set(map(int, re.findall(r"[{,]\s*(\d+)\s", re.sub(_QUOTED, "q", line))))
            for at, order in enumerate(orders):
                if order and at not in given:
                    row[at] = order[0]
        yield [text_of(value) for value in row]
