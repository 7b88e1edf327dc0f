"""A student's code as text, to show or to compare. Whatever needs parsing is left to a worker."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from judge.runner.limits import Limits
from judge.runner.process_session import ProcessSession
from judge.submission import skim
from judge.submission.source import Submission, is_notebook, text_of
from judge.verdicts import Failure, Verdict

PARSER_MEMORY_MIB = 1024
_BATCH_BYTES = 256 << 10


def readable_files(submission: Submission) -> dict[str, str]:
    """Give the entry and then its helpers, a notebook as its code. Tracebacks count these lines."""
    texts = texts_of(submission)
    if is_notebook(submission.files[submission.entry]):
        try:
            texts[submission.entry] = ask_parser("notebook.readable", texts[submission.entry])
        except Failure as failure:
            texts[submission.entry] = f"# No code can be shown: {failure.fault.message}.\n"
    return texts


def code_keys(submissions: Sequence[Submission]) -> list[str | None]:
    """Give equal keys to functions that differ only in comments, layout, annotations and names.

    A function that is unwritten, missing or does not parse gets None.
    """
    keys = [key for batch in _batches(submissions) for key in _keys_of(batch)]
    return [key if _is_written(each) else None for each, key in zip(submissions, keys, strict=True)]


def texts_of(submission: Submission) -> dict[str, str]:
    names = sorted(submission.files, key=lambda name: name != submission.entry)
    return {name: text_of(submission.files[name]) for name in names}


def ask_parser(task: str, *arguments: object) -> Any:
    """Call a function of `worker.parsing` in a worker. Code that is too much for it earns CE."""
    job = {"kind": "parsing", "task": task, "arguments": arguments}
    with ProcessSession(job, Limits(memory_mib=PARSER_MEMORY_MIB), None) as session:
        try:
            return json.loads(session.load_report)
        except Failure as failure:
            if failure.fault.verdict == Verdict.CE:
                raise
            raise Failure(Verdict.CE, "its code is too large or too tangled to read") from None


def _batches(submissions: Sequence[Submission]) -> Iterator[list[Submission]]:
    batch, room = [], _BATCH_BYTES
    for submission in submissions:
        batch.append(submission)
        room -= sum(map(len, submission.files.values()))
        if room < 0:
            yield batch
            batch, room = [], _BATCH_BYTES
    if batch:
        yield batch


def _keys_of(batch: Sequence[Submission]) -> list[str | None]:
    tasks = [
        (
            texts_of(each),
            each.entry,
            each.function.names(each.is_cpp),
            each.is_cpp,
            each.in_run_order,
        )
        for each in batch
    ]
    try:
        return list(ask_parser("sameness.code_keys", tasks))
    except Failure:  # One student's code must not cost the others their keys.
        return [key for each in batch for key in _keys_of([each])] if batch[1:] else [None]


def _is_written(submission: Submission) -> bool:
    text, is_cpp = skim.rough_text(submission.files[submission.entry]), submission.is_cpp
    return skim.is_written(text, submission.function.names(is_cpp), is_cpp)
