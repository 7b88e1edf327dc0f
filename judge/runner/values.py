"""A value that has left a worker, as the plain data that `worker/plain.py` describes."""

import json
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from judge.runner.claims import storable, without_addresses
from judge.runner.protocol import MAX_VALUE_DEPTH, Garbled

_SEQUENCES = ("tuple", "set", "array", "objects")
_SHOWN_CHARACTERS, _SHOWN_DIGITS = 600, 6
_NOISE = 1e-12
_RELATIVE_TOLERANCE = 1e-6
"""So that large numbers pass in single precision."""


@dataclass(frozen=True)
class Value:
    data: Any

    @classmethod
    def read(cls, payload: bytes) -> "Value":
        """Raises Garbled. A submission can forge the payload."""
        try:
            return cls(_checked(json.loads(payload.decode()), 0))
        except (ValueError, RecursionError):
            raise Garbled from None

    @cached_property
    def is_plain(self) -> bool:
        """False if some part of it is an object, of which only the text is known."""
        return _is_plain(self.data)

    @property
    def code(self) -> str:
        """Python that makes it again. It calls numpy `np`."""
        return _code(self.data)

    @property
    def code_with_lists(self) -> str:
        """The same, with lists for its tuples, sets and arrays."""
        return _code(_with_lists(self.data))

    @property
    def text(self) -> str:
        """For showing: rounded, and cut if it is long."""
        return cut_short(_code(self.data, _SHOWN_DIGITS))

    @property
    def largest_number(self) -> float:
        """The size of the largest finite number in it, or 0."""
        return _largest(self.data)

    def equals(self, other: "Value", tolerance: float) -> bool:
        """Lists, tuples and arrays are alike, and so are 1, 1.0 and True."""
        if self.data == other.data:  # As most right answers are, and this is far quicker.
            return self.is_plain
        return _equal(_with_lists(self.data), _with_lists(other.data), tolerance)


def cut_short(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + " ..."


def _checked(data: Any, depth: int) -> Any:
    if depth > MAX_VALUE_DEPTH:
        raise Garbled
    match data:
        case None | bool() | float():
            return data
        case int() if data.bit_length() < 64:
            return data
        case str():
            return storable(data)
        case list():
            return [_checked(each, depth + 1) for each in data]
        case {"other": str(text)}:
            return {"other": without_addresses(storable(text))}
        case {"dict": list(pairs)} if all(type(pair) is list and len(pair) == 2 for pair in pairs):
            return {"dict": _checked(pairs, depth)}
        case dict() if len(data) == 1:
            [(kind, items)] = data.items()
            if kind in _SEQUENCES and type(items) is list:
                return {kind: _checked(items, depth)}
    raise Garbled


def _is_plain(data: Any) -> bool:
    if isinstance(data, dict):
        return "other" not in data and _is_plain(*data.values())
    return not isinstance(data, list) or all(map(_is_plain, data))


def _largest(data: Any) -> float:
    if isinstance(data, dict | list):
        return max(map(_largest, data.values() if isinstance(data, dict) else data), default=0)
    return abs(data) if isinstance(data, int | float) and math.isfinite(data) else 0


def _with_lists(data: Any) -> Any:
    match data:
        case list():
            return list(map(_with_lists, data))
        case {"dict": pairs}:  # A list cannot be a key.
            return {"dict": [[key, _with_lists(value)] for key, value in pairs]}
        case dict() if "other" not in data:
            return _with_lists(*data.values())
    return data


def _equal(one: Any, other: Any, tolerance: float) -> bool:
    match one, other:
        case int(), int():
            return one == other
        case int() | float(), int() | float():
            is_close = math.isclose(one, other, rel_tol=_RELATIVE_TOLERANCE, abs_tol=tolerance)
            return is_close or (math.isnan(one) and math.isnan(other))
        case list(), list():
            pairs = zip(one, other, strict=False)
            return len(one) == len(other) and all(_equal(a, b, tolerance) for a, b in pairs)
        case {"dict": first}, {"dict": second}:
            a, b = ({_key(key): value for key, value in each} for each in (first, second))
            return a.keys() == b.keys() and all(_equal(a[key], b[key], tolerance) for key in a)
    return not isinstance(one, dict) and bool(one == other)


def _key(data: Any) -> Any:
    """Something that can be hashed."""
    data = _with_lists(data)
    if isinstance(data, dict):
        return object()
    return tuple(map(_key, data)) if isinstance(data, list) else data


def _code(data: Any, digits: int | None = None) -> str:
    def listed(items: list[Any]) -> str:
        return ", ".join(_code(each, digits) for each in items)

    match data:
        case float() if not math.isfinite(data):
            return str(data) if digits else f"float('{data}')"
        case float() if digits:
            is_tiny = _NOISE < abs(data) < 0.001
            return f"{data:.4g}" if is_tiny else repr(round(data, digits) + 0.0)
        case list():
            return f"[{listed(data)}]"
        case {"tuple": items}:
            return f"({listed(items)}{',' * (len(items) == 1)})"
        case {"set": items}:
            return f"{{{listed(items)}}}" if items else "set()"
        case {"array": items}:
            return f"np.array([{listed(items)}])"
        case {"objects": items}:
            return f"np.array([{listed(items)}], dtype=object)"
        case {"dict": pairs}:
            return "{" + ", ".join(f"{listed([k])}: {listed([v])}" for k, v in pairs) + "}"
        case {"other": text}:
            return str(text) if digits else repr(text)  # A submission's text is never code.
    return repr(data)
