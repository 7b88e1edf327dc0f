"""Running the statements that are left of a file once it has been cut down.

One that fails is skipped, since it may be needed only by a branch that is never taken, such as a
method that plots. If its names do get used, its error is the one to report.
"""

from __future__ import annotations

import builtins
import marshal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class StatementRunner:
    def __init__(self) -> None:
        self.skipped: list[tuple[str, int, BaseException]] = []
        """The file, line and error of each statement that failed."""
        self._lost: dict[str, BaseException] = {}

    def run(self, file: str, packed: str, names: dict[str, Any]) -> None:
        for line, code, sets, in_use in marshal.loads(bytes.fromhex(packed)):
            before = {name: names.get(name, getattr(builtins, name, None)) for name in sets}
            try:
                if isinstance(code, str):
                    code = compile("\n" * (line - 1) + code, file, "exec", dont_inherit=True)
                exec(code, names)
            except BaseException as error:
                stale = [name for name in sets if names.get(name, before[name]) is before[name]]
                self._skip(file, line, self.cause(error), stale, names)
            # A scratch line such as `sum = 0` must not take away a function that is in use.
            for name in in_use:
                if callable(before[name]) and not callable(names.get(name)):
                    names[name] = before[name]

    def loss_of(self, name: str) -> BaseException | None:
        """Give the error that left this name undefined."""
        return self._lost.get(name)

    def cause(self, error: BaseException) -> BaseException:
        """Trace the use of an undefined name back to the statement that was to define it."""
        if isinstance(error, NameError) and error.name:
            return self._lost.get(error.name) or self._lost.get("*") or error
        if isinstance(error, AttributeError) and isinstance(error.obj, type(builtins)):
            return self._lost.get(error.name or "", error)
        return error

    def _skip(
        self, file: str, line: int, error: BaseException, lost: list[str], names: dict[str, Any]
    ) -> None:
        for name in lost:
            names.pop(name, None)
            # A helper module that lost the name knows better why it cannot be imported.
            if not (type(error) is ImportError and name in self._lost):
                self._lost[name] = error
        if all(error is not earlier for _, _, earlier in self.skipped):
            self.skipped.append((file, line, error))
