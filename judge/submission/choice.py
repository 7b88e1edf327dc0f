"""Which of a student's source files counts, and which go with it as helpers."""

import re
from collections.abc import Collection, Sequence

from judge.submission.contents import Source
from judge.submission.source import CPP_SUFFIXES, scorer_files

# Files that were copied or zipped together differ by this much, in no meaningful order.
SAME_MOMENT_SECONDS = 4

_HEADER_SUFFIXES = frozenset({".h", ".hpp"})
_COPY_NUMBER = re.compile(r"(-\d+| ?\(\d+\))+(?=\.[^.]+$)")
_SIDE_FILE = re.compile(r"(?<![a-z])(tests?|conftest|old|backup|draft)(?![a-z])", re.IGNORECASE)
_NEAR_MISS = re.compile(rb"calc_?score", re.IGNORECASE)


def choose(sources: Sequence[Source], handed_out: Collection[bytes]) -> Source | None:
    """Take the latest of the files that are likeliest to be the student's answer."""
    candidates = [each for each in sources if each.upload.node.suffix not in _HEADER_SUFFIXES]
    if len(candidates) <= 1:
        return next(iter(candidates), None)
    answers = {each.upload.parts for each in candidates if is_answer(each, handed_out)}

    def likelihood(source: Source) -> tuple[bool, ...]:
        # `answer-1.py` replaces `answer.py` even if the function has lost its name on the way.
        is_version = not answers.isdisjoint({source.upload.parts, _original_parts(source)})
        is_own = not is_handed_out(source.code, handed_out)
        is_main = not is_side_file(source.upload.path)
        is_near = is_version or bool(_NEAR_MISS.search(source.code))
        return is_own and is_version, is_main, is_own, is_near

    ranks = [likelihood(each) for each in candidates]
    best = max(ranks)
    return _latest([each for each, rank in zip(candidates, ranks, strict=True) if rank == best])


def helpers_of(entry: Source, sources: Sequence[Source]) -> dict[str, bytes]:
    """Give the modules in and under the entry's folder, each in its latest version."""
    folder = entry.upload.folder
    is_cpp = entry.upload.node.suffix in CPP_SUFFIXES
    suffixes = CPP_SUFFIXES | _HEADER_SUFFIXES if is_cpp else {".py"}
    versions: dict[tuple[str, ...], list[Source]] = {}
    for source in sources:
        if source.upload.node.suffix in suffixes and source.upload.folder[: len(folder)] == folder:
            versions.setdefault(_original_parts(source), []).append(source)
    versions.pop(_original_parts(entry), None)
    # Canvas renames a second `utils.py` to `utils-1.py`, but the answer still imports `utils`.
    return {"/".join(parts[len(folder) :]): _latest(each).code for parts, each in versions.items()}


def is_answer(source: Source, handed_out: Collection[bytes]) -> bool:
    """Whether the file defines a scoring function, and is the student's own work."""
    defines = scorer_files({source.upload.node.name: source.code})
    return bool(defines) and not is_handed_out(source.code, handed_out)


def is_handed_out(code: bytes, handed_out: Collection[bytes]) -> bool:
    """Compare as an editor may have saved it: with other line ends, or a byte order mark."""
    text = code.removeprefix(b"\xef\xbb\xbf")
    return any(len(text) < 2 * len(each) and text.split() == each.split() for each in handed_out)


def is_side_file(name: str) -> bool:
    return bool(_SIDE_FILE.search(name))


def original_name(name: str) -> str:
    """Drop the number that Canvas or a browser adds to a second file of the same name."""
    return _COPY_NUMBER.sub("", name)


def _original_parts(source: Source) -> tuple[str, ...]:
    return (*source.upload.folder, original_name(source.upload.node.name))


def _latest(sources: Sequence[Source]) -> Source:
    """Go by the platform's order of uploads, then the files' times, then numbers in the names."""
    last = max((each.upload.number, each.upload.node.modified_seconds) for each in sources)
    moment = (last[0], last[1] - SAME_MOMENT_SECONDS)
    return max(
        (
            each
            for each in sources
            if (each.upload.number, each.upload.node.modified_seconds) >= moment
        ),
        key=_name_order,
    )


def _name_order(source: Source) -> tuple[list[int], int, str]:
    path = source.upload.path
    numbers = [int(digits) for digits in re.findall(r"\d{1,18}", path)]
    return numbers, -len(source.upload.parts), path
