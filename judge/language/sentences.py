"""The one place where a message becomes a sentence.

An entry of `english/AREA.toml` is a `str.format` template, or a table with `one` and `other` that
the argument `count` chooses between. A list is written as one of these:

    {names}            a, b and c
    {names:or}         a, b or c
    {names:commas}     a, b, c
    {names:semicolons} a; b; c
    {names:some}       a, b, c, d, e and 2 more
    {parts:sentences}  one after another
    {parts:lines}      each on a line of its own
"""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from judge.language.translation import _, ngettext

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ENGLISH_FOLDER = Path(__file__).with_name("english")
_MOST_ITEMS = 5

Entry = str | dict[str, str]


def sentence(id: str, args: Mapping[str, Any]) -> str:
    """Never fails: a message may come from a submission's process, or from a later release."""
    with suppress(LookupError, TypeError, ValueError):
        entry = english(id)
        if isinstance(entry, str):
            return _Filler().vformat(_(entry), (), args)
        return _Filler().vformat(ngettext(entry["one"], entry["other"], args["count"]), (), args)
    return " ".join([id, *map(str, args.values())])


def english(id: str) -> Entry:
    """Raises KeyError."""
    area, _dot, name = id.partition(".")
    return entries_of(_areas()[area])[name]


@cache
def entries_of(area: Path) -> dict[str, Entry]:
    return tomllib.loads(area.read_text(encoding="utf-8"))


def listed(items: Sequence[object], style: str = "") -> str:
    """
    >>> listed(["a", "b", "c"], "or")
    'a, b or c'
    """
    words = [str(item) for item in items]
    if style == "lines" or len(words) < 2:
        return "\n".join(words)
    if style == "some" and len(words) > _MOST_ITEMS:
        shown = listed(words[:_MOST_ITEMS], "commas")
        return sentence("text.and_more", {"items": shown, "count": len(words) - _MOST_ITEMS})
    if style in ("commas", "semicolons", "sentences"):
        return _pair(f"text.pair_{style}", "", "").join(words)
    last_pair = "text.pair_or" if style == "or" else "text.pair_and"
    return _pair(last_pair, listed(words[:-1], "commas"), words[-1])


def _pair(id: str, first: str, second: str) -> str:
    return sentence(id, {"first": first, "second": second})


@cache
def _areas() -> dict[str, Path]:
    return {path.stem: path for path in ENGLISH_FOLDER.iterdir()}


class _Filler(Formatter):
    def convert_field(self, value: Any, conversion: str | None) -> Any:
        """`!r` puts quotes round a message's words."""
        if conversion and not isinstance(value, str | int | float | list | None):
            value = str(value)
        return super().convert_field(value, conversion)

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, list):
            return listed(value, format_spec)
        return value if isinstance(value, str) else format(value, format_spec)
