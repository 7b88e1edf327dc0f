"""Weka's ARFF files, and KEEL's, which add `@inputs` and `@outputs`."""

import re

from judge.data.table import Column, Kind, Table
from judge.messages import Message
from judge.sheets.cells import quote, tidy
from judge.sheets.grid import locator, no_rows
from judge.sheets.size_limits import check_shape
from judge.support.errors import InputError

# `csv` cannot split these lines: they mix two kinds of quotes, and commas, tabs and spaces.
_WORD = re.compile(
    r"""'(?:[^'\\]|\\.)*' | "(?:[^"\\]|\\.)*" | [{}]
    | [^\s,{}%]+ (?:%(?=[,}]|$))?  # A bare value may end in a percent sign.
    | %.*""",
    re.VERBOSE,
)
_KINDS: dict[str, Kind | None] = {
    **dict.fromkeys(("numeric", "real", "integer"), "continuous"),
    **dict.fromkeys(("string", "date")),
}


def read_arff(source: str, text: str) -> Table:
    lines = ((number, _words(line)) for number, line in enumerate(text.split("\n"), 1))
    columns: list[Column] = []
    for number, words in lines:
        keyword = "".join(words[:1]).lower()
        if keyword == "@data":
            break
        if keyword in ("@input", "@inputs", "@output", "@outputs"):
            _declare_roles(columns, keyword, {tidy(_value(word)) for word in words[1:]})
        elif keyword not in ("", "@relation"):
            place = Message("sheets.line", source=source, number=number)
            columns.append(_attribute(place, len(columns) + 1, words))
    else:
        raise InputError(Message("data.arff_no_data", source=source))

    numbers: list[int] = []
    locate, rows = locator(source, numbers), []
    for number, words in lines:
        if words:
            numbers.append(number)
            check_shape(source, len(numbers), len(columns))
            if (row := _row(words, columns)) is None:
                raise InputError(Message("data.arff_row", place=locate(-1), width=len(columns)))
            rows.append(row)
    if not rows:
        raise no_rows(source)
    for column, cells in zip(columns, zip(*rows, strict=True), strict=True):
        column.cells = cells
    return Table(source, columns, locate, separator=",")


def _words(line: str) -> list[str]:
    words = _WORD.findall(line.rstrip())
    return words[:-1] if words and words[-1][0] == "%" else words


def _value(word: str) -> str:
    if word[0] == word[-1] and word[0] in "'\"":
        return re.sub(r"\\([\\'\"%])", r"\1", word[1:-1])
    return "?" if word == "<null>" else word  # KEEL's gap


def _attribute(place: Message, number: int, words: list[str]) -> Column:
    if words[0].lower() == "@attribute" and len(words) > 2:
        name, kind = tidy(_value(words[1])), words[2].partition("[")[0].lower()
        if kind in _KINDS:
            return Column(number, name, [], _KINDS[kind])
        if kind == "{" and words[-1] == "}" and len(words) > 4:
            return Column(number, name, [], "discrete", tuple(map(_value, words[3:-1])))
    raise InputError(Message("data.arff_attribute", place=place, text=quote(" ".join(words))))


def _declare_roles(columns: list[Column], keyword: str, names: set[str]) -> None:
    for column in columns:
        if keyword.startswith("@output"):
            column.is_label = column.name in names
        elif column.name not in names:
            column.why_left_out = Message("data.not_an_input")


def _row(words: list[str], columns: list[Column]) -> list[str] | None:
    if words[0] != "{" and len(words) == len(columns):
        return list(map(_value, words))
    indices, values = words[1:-1:2], words[2:-1:2]
    is_sparse = (words[0], words[-1]) == ("{", "}") and len(indices) == len(values)
    if is_sparse and all(re.fullmatch("[0-9]{1,9}", at) for at in indices):
        given = dict(zip(map(int, indices), map(_value, values), strict=True))
        if max(given, default=0) < len(columns):
            # A sparse row leaves out zeros, and a nominal attribute's zero is its first value.
            return [given.get(at, (*each.order[:1], "0")[0]) for at, each in enumerate(columns)]
    return None
