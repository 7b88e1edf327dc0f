"""The keys of `assignment.toml`, and what each may hold."""

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from judge.support.errors import InputError
from judge.support.text import no_such

MAX_POINTS = 1_000_000


class Kind(NamedTuple):
    description: str
    accepts: Callable[[Any], bool]


def _number_up_to(most: float) -> Kind:
    return Kind(
        f"a number from 0 to {most:,}", lambda v: type(v) in (int, float) and 0 <= v <= most
    )


def _one_or_list(description: str, item: Kind) -> Kind:
    return Kind(description, lambda value: all(map(item.accepts, as_list(value))))


_TEXT = Kind("text in quotes", lambda value: isinstance(value, str) and value != "")
_LINE = Kind(
    "a line of text in quotes", lambda v: _TEXT.accepts(v) and not re.search("[\0-\37]", v)
)
_FLAG = Kind("true or false, without quotes", lambda value: isinstance(value, bool))
_WHOLE = Kind("a whole number", lambda value: type(value) is int)
_SECONDS = Kind("a number", lambda value: type(value) in (int, float) and math.isfinite(value))
_NAME_OR_NUMBER = Kind("a name in quotes or a number", lambda value: type(value) in (str, int))
_NAMES = _one_or_list('a list of names, such as ["a", "b"]', _LINE)
_COLUMNS = _one_or_list("a list of columns' names or numbers", _NAME_OR_NUMBER)
_POINTS, _PERCENT = _number_up_to(MAX_POINTS), _number_up_to(100)
_CREDITS = Kind(
    "points for each mistake, such as { reversed_sign = 2 }",
    lambda value: isinstance(value, dict) and all(map(_POINTS.accepts, value.values())),
)
_SCALES = Kind(
    'levels for each column, such as { size = ["low", "high"] }',
    lambda value: isinstance(value, dict) and all(isinstance(v, list) for v in value.values()),
)
_TABLES = Kind(
    "written [[test]], with double brackets, above each test",
    lambda value: isinstance(value, list) and all(isinstance(each, dict) for each in value),
)

TOP = {
    "format": _WHOLE,
    **dict.fromkeys(("title", "solution", "starter", "leaderboard"), _LINE),
    "imports": _NAMES,
    "time_limit": _SECONDS,
    "memory_limit": _WHOLE,
    "practice": _FLAG,
    "test": _TABLES,
}
_TEST = {"name": _LINE, "points": _POINTS, "hidden": _FLAG, "needs": _NAMES}
CHECK = _TEST | {
    "criterion": _LINE,
    "values": _FLAG,
    "classes": _WHOLE,
    "groups": _WHOLE,
    "partial": _CREDITS,
}
PLAN = {
    **dict.fromkeys(("seed", "folds", "holdout", "max_depth", "min_samples_split"), _WHOLE),
    "prune": _LINE,
}
READING = {
    **dict.fromkeys(("label", "positive", "sheet"), _NAME_OR_NUMBER),
    **dict.fromkeys(("discrete", "continuous", "ignore"), _COLUMNS),
    **dict.fromkeys(("separator", "decimal", "encoding"), _TEXT),
    "ordinal": _SCALES,
    "header": _FLAG,
}
RUN = (_TEST | PLAN | READING) | {
    "dataset": _LINE,
    "test_file": _LINE,
    "min_precision": _PERCENT,
    "exact_precision": _PERCENT,
    "show_precision": _FLAG,
}

_PLACES = (
    (TOP, "at the top, above the first [[test]]"),
    (_TEST, "under a [[test]]"),
    (CHECK, "in a [[test]] that has a criterion"),
    (RUN, "in a [[test]] that has a dataset"),
)


def check_keys(table: Mapping[str, Any], known: Mapping[str, Kind]) -> None:
    for key, value in table.items():
        if key not in known:
            place = next((place for keys, place in _PLACES if key in keys), None)
            raise InputError(f"{key} belongs {place}") if place else unknown("key", key, known)
        if not known[key].accepts(value):
            raise InputError(f"{key} must be {known[key].description}, not {value!r:.80}")


def unknown(what: str, name: str, known: Collection[str]) -> InputError:
    return InputError(no_such(what, name, known))


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


@contextmanager
def blamed_on(place: object) -> Iterator[None]:
    """Say where an error is, and call the command's options by their keys."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {re.sub('(?<![^ ])--([a-z-]+)', _key, str(error))}") from None


def _key(option: re.Match[str]) -> str:
    key = option[1].replace("-", "_")
    return {"test": "test_file", "no_header": "header = false"}.get(key, key)
