"""Running some lines beside a submission, and turning their value into plain data.

Plain data is JSON. None, booleans, numbers, text and lists stand for themselves. Anything else is
an object with one key: `tuple`, `set`, `array` or `objects` (an array of mixed types) with its
items, `dict` with its pairs, or `other` with the value's `repr`.
"""

from __future__ import annotations

from judge.messages import Message
from judge.runner.protocol import MAX_TEXT_CHARACTERS, MAX_VALUE_BYTES, MAX_VALUE_DEPTH
from judge.verdicts import Failure, Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_MAX_ITEMS = 500_000


def value_bytes(code: str, names: dict[str, Any]) -> bytes:
    """The value of the last line, which is None if that line is not an expression."""
    import ast
    import json

    lines, value = ast.parse(code, "<string>"), None
    last = lines.body.pop() if lines.body and isinstance(lines.body[-1], ast.Expr) else None
    exec(compile(lines, "<string>", "exec", dont_inherit=True), names)
    if isinstance(last, ast.Expr):
        expression = ast.Expression(last.value)
        value = eval(compile(expression, "<string>", "eval", dont_inherit=True), names)
    reply = json.dumps(_Converter().plain(value, 0), separators=(",", ":")).encode()
    if len(reply) > MAX_VALUE_BYTES:
        raise _too_large()
    return reply


class _Converter:
    def __init__(self) -> None:
        self._room = _MAX_ITEMS

    def plain(self, value: Any, depth: int) -> Any:
        self._room -= 1
        if self._room < 0 or depth > MAX_VALUE_DEPTH:
            raise _too_large()
        if value is None or isinstance(value, bool | str | float):
            return value
        if isinstance(value, int):
            return value if value.bit_length() < 64 else float(value)
        return self._items(value, depth) if type(value) is list else self._other(value, depth)

    def _other(self, value: Any, depth: int) -> Any:
        from collections import deque
        from collections.abc import Iterator, Mapping, MappingView
        from numbers import Number

        if hasattr(type(value), "__array__"):
            return self._array(value.__array__(), depth)
        if isinstance(value, Number) and not isinstance(value, complex):
            return float(value)  # type: ignore[arg-type]
        if isinstance(value, Mapping):
            return {"dict": [self._items(pair, depth + 1) for pair in value.items()]}
        if isinstance(value, set | frozenset):
            items = self._items(value, depth)
            return {"set": sorted(items, key=lambda x: (0, x) if type(x) is int else (1, str(x)))}
        if isinstance(value, tuple):
            return {"tuple": self._items(value, depth)}
        if isinstance(value, list | range | deque | Iterator | MappingView):
            return self._items(value, depth)  # type: ignore[arg-type]
        return {"other": repr(value)[:MAX_TEXT_CHARACTERS]}

    def _items(self, values: Iterable[Any], depth: int) -> list[Any]:
        return [self.plain(each, depth + 1) for each in values]

    def _array(self, array: Any, depth: int) -> Any:
        if array.size > self._room:
            raise _too_large()
        if not array.ndim:
            return self.plain(float(array) if array.dtype.kind == "f" else array.item(), depth + 1)
        return {
            "objects" if array.dtype.kind == "O" else "array": self._items(array.tolist(), depth)
        }


def _too_large() -> Failure:
    return Failure(Verdict.RE, Message("worker.value_too_large"))
