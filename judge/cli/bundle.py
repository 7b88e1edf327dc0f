"""Groups of options that reach a command as one record."""

import functools
from collections.abc import Callable
from dataclasses import fields
from typing import Any

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


def bundle(keyword: str, record: type, *options: Decorator) -> Decorator:
    """Make a decorator that adds click options, and passes their values on as one record."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_record(**values: Any) -> Any:
            own = {f.name: values.pop(f.name) for f in fields(record) if f.name in values}
            return command(**values, **{keyword: record(**own)})

        decorated: Command = with_record
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate
