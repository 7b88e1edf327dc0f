"""A Jupyter notebook as a Python module: its scoring function, and what that needs."""

import ast
import contextlib
import io
import json
import re
import textwrap
import tokenize
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from judge.submission.notebook_needs import effects, needed
from judge.support.errors import InputError

MAX_NOTEBOOK_BYTES = 32 << 20
MAX_CODE_CHARACTERS = 256 << 10
MAX_STATEMENTS = 2000

_PYTHON_CELL_MAGIC = re.compile(r"%%(time|capture|prun|(write)?file .{0,99}?(?P<module>\w+)\.py)\b")
_TIMED = re.compile(r"^([ \t]*)%time[ \t]+", re.MULTILINE)
_NOT_PYTHON = re.compile(
    r"""^(?P<indent>[ \t]*)
    ( (\w+[ \t]*=[ \t]*)? (%[a-zA-Z]|!(?!=))  # %magic, !shell, files = !ls
    | (pip3?|conda|cd|ls)[ \t]+[\w./~-]       # the same without their sign
    | \? | [\w.]+\?                           # ?help, help?
    ) (?P<rest>(.*\\\n)*.*)""",
    re.MULTILINE | re.VERBOSE,
)


@dataclass(frozen=True)
class _Piece:
    """A top-level statement, or the whole of a cell that does not parse."""

    cell: int
    line: int
    text: str
    node: ast.stmt | None


def notebook_source(data: bytes) -> bytes:
    """Give the notebook's scoring function with the imports, constants and definitions it uses.

    Plots, tests, magics and shell lines are left out, and nothing is run. Each line ends with a
    comment such as `# cell 3, line 2`, so that a traceback points into the notebook.
    """
    cells = _code_cells(data)
    if sum(map(len, cells.values())) > MAX_CODE_CHARACTERS:
        raise InputError(f"the notebook holds more than {MAX_CODE_CHARACTERS >> 10} KiB of code")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The parser's remarks are not for whoever is grading.
        pieces = list(islice(_pieces(cells), MAX_STATEMENTS + 1))
        if len(pieces) > MAX_STATEMENTS:
            raise InputError(f"the notebook holds more than {MAX_STATEMENTS} top-level statements")
        found = effects([(piece.text, piece.node) for piece in pieces])
    kept = [pieces[index] for index in needed(found)]
    kept.sort(key=lambda piece: not piece.text.startswith("from __future__ "))
    return "".join(map(_with_places, kept)).encode()


def _code_cells(data: bytes) -> dict[int, str]:
    """Give each code cell's text by its place among all the cells, from 1."""
    if len(data) > MAX_NOTEBOOK_BYTES:
        raise InputError(f"a notebook may be {MAX_NOTEBOOK_BYTES >> 20} MiB at most")
    try:
        notebook = json.loads(data)
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language") or "python"
        is_python = "python" in language.lower()
        cells = {
            number: re.sub("\r\n?", "\n", "".join(cell["source"]).encode(errors="replace").decode())
            for number, cell in enumerate(notebook["cells"], 1)
            if cell["cell_type"] == "code"
        }
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError("the notebook is damaged, or was not saved by Jupyter as .ipynb") from None
    if not is_python:
        raise InputError(f"the notebook is written in {language[:40]!r}, not in Python")
    return cells


def _pieces(cells: dict[int, str]) -> Iterator[_Piece]:
    written: set[str] = set()
    for number, text in cells.items():
        if text.lstrip().startswith("%%"):
            if not (magic := _PYTHON_CELL_MAGIC.match(text.lstrip())):
                continue
            written.add(magic["module"] or "")
            text = re.sub("%%.*", "", text, count=1)
        for piece in _statements(number, text):
            # What %%writefile would have saved is here already, and there is no file to import.
            if not (isinstance(piece.node, ast.ImportFrom) and piece.node.module in written):
                yield piece


def _statements(cell: int, text: str) -> Iterator[_Piece]:
    module = _parse(text)
    if module is None:
        text = _NOT_PYTHON.sub(_as_pass, _TIMED.sub(r"\1", textwrap.dedent(text)))
        module = _parse(text)
    if module is None:
        yield _Piece(cell, 1, text, None)
        return
    lines = text.encode().split(b"\n")
    for node in module.body:
        if isinstance(node, ast.Import):  # One by one: `import math, seaborn` is half needed.
            for single in (ast.Import([alias]) for alias in node.names):
                yield _Piece(cell, node.lineno, ast.unparse(single), single)
            continue
        first, start = node.lineno, node.col_offset
        if decorators := getattr(node, "decorator_list", None):
            first = decorators[0].lineno
        own = lines[first - 1 : node.end_lineno]
        own[-1] = own[-1][: node.end_col_offset]
        yield _Piece(cell, first, b"\n".join(own)[start:].decode(), node)


def _parse(text: str) -> ast.Module | None:
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _as_pass(magic: re.Match[str]) -> str:
    return magic["indent"] + "pass" + "\n" * magic["rest"].count("\n")


def _with_places(piece: _Piece) -> str:
    """Add the cell and line to each line that can take a comment."""
    lines = piece.text.split("\n")
    unsafe = {number for number, line in enumerate(lines, 1) if line.endswith("\\") or not line}
    unsafe.update(_lines_ending_in_a_string(piece.text))
    return "".join(
        f"{line}\n"
        if number in unsafe
        else f"{line}  # cell {piece.cell}, line {piece.line + number - 1}\n"
        for number, line in enumerate(lines, 1)
    )


def _lines_ending_in_a_string(text: str) -> Iterator[int]:
    if '"""' in text or "'''" in text:
        with contextlib.suppress(SyntaxError, ValueError, tokenize.TokenError):
            for token in tokenize.generate_tokens(io.StringIO(text).readline):
                yield from range(token.start[0], token.end[0])
