"""An exception as a failure, in the student's own lines and none of the judge's."""

from __future__ import annotations

from itertools import groupby

from judge.verdicts import Failure, Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from types import FrameType
    from typing import Any

    Sources = Mapping[str, Sequence[str]]
    """The lines of each of the student's files."""

_MAX_FRAMES = 8
# The dynamic loader's words when a library does not fit under the memory limit.
_NO_ROOM = ("failed to map segment", "cannot map zero-fill", "Cannot allocate memory")


def describe_fault(error: BaseException, sources: Sources) -> Failure:
    frames, link = [], error.__traceback__
    while link:
        frames.append((link.tb_frame, link.tb_lineno))
        link = link.tb_next
    traceback = format_frames(frames, sources)
    name, text = type(error).__name__, _text_of(error)
    story = f"{text} {error.__cause__ and _text_of(error.__cause__)}"  # numpy rewords its errors.
    if isinstance(error, MemoryError) or any(words in story for words in _NO_ROOM):
        return Failure(Verdict.MLE, name, traceback)
    if isinstance(error, SystemExit):
        hint = 'Return the score, and keep your own tests under `if __name__ == "__main__":`.'
        return Failure(Verdict.RE, "it called exit()", traceback, hint)
    if isinstance(error, SyntaxError) and error.filename and error.filename in sources:
        text = f"{error.msg} ({error.filename}, line {error.lineno})"
        traceback = "\n".join(filter(None, [traceback, _pointer(error, sources[error.filename])]))
    return Failure(Verdict.RE, f"{name}: {text}" if text else name, traceback)


def describe_function_fault(error: BaseException, function: Callable[..., Any]) -> Failure:
    import linecache

    if isinstance(error, Failure):
        return error
    code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
    sources = {code.co_filename: linecache.getlines(code.co_filename)} if code else {}
    return describe_fault(error, sources)


def format_frames(frames: Iterable[tuple[FrameType, int]], sources: Sources) -> str:
    places = [
        (frame.f_code.co_filename, line or 0, frame.f_code.co_name)
        for frame, line in frames
        if frame.f_code.co_filename in sources
    ]
    shown = []
    for (file, line, function), _ in groupby(places):  # Endless recursion repeats one place.
        source = "".join(sources[file][line - 1 : line]).strip()[:200]
        shown.append(f'  File "{file}", line {line}, in {function}\n    {source}'.rstrip())
    return "\n".join(shown[-_MAX_FRAMES:])


def _pointer(error: SyntaxError, lines: Sequence[str]) -> str:
    line = error.lineno or 0
    text = "".join(lines[line - 1 : line]).rstrip()[:200]
    column = min((error.offset or 1) - 1, len(text)) - (len(text) - len(text.lstrip()))
    place = f'  File "{error.filename}", line {error.lineno}'
    return f"{place}\n    {text.lstrip()}\n    {' ' * column}^" if text else place


def _text_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return ""
