"""What course/handins/layout.py still imports."""

import re
from collections.abc import Collection

from judge.submission.contents import CodeFile
from judge.submission.work import Work, _is_handed_out, original_name

__all__ = ["is_answer", "is_side_file", "original_name"]


def is_answer(source: CodeFile, handed_out: Collection[bytes]) -> bool:
    return Work((source,)).has_answer() and not _is_handed_out(source, handed_out)


def is_side_file(name: str) -> bool:
    return bool(re.search(r"(?i)(?<![a-z])(tests?|conftest|old|backup|draft)(?![a-z])", name))
