"""One student's files made into a submission, or into the reason why there is none."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from judge.submission.choice import choose, helpers_of, is_answer, is_handed_out
from judge.submission.contents import Contents, Upload, read_contents
from judge.submission.source import MAX_SOURCE_BYTES, Submission
from judge.support.terminal import printable

_ITEMS_LISTED = 5


@dataclass(frozen=True)
class Work:
    """What a student handed in: a `submission` or a `reason`, never both."""

    submission: Submission | None = None
    reason: str | None = None
    """Why there is nothing to grade, in a sentence for the student."""
    file: str | None = None
    """The file that counts, under the student's own name for it, such as `hw.zip/answer.py`."""
    late: bool = False
    """Whether the platform's file name marks it late. Moodle's never does."""
    notes: tuple[str, ...] = ()
    """Sentences on what was passed over, for the student and the teacher."""
    read_failed: bool = False
    """The reason is the teacher's disk or download, not the student: this must not become a 0."""


def assemble(uploads: Sequence[Upload], handed_out: Collection[bytes]) -> Work:
    contents = read_contents(uploads)
    chosen = choose(contents.sources, handed_out)
    answered = chosen is not None and is_answer(chosen, handed_out)
    if chosen is None or contents.read_failed or (contents.problems and not answered):
        late = any(upload.late for upload in uploads)
        return Work(reason=_reason(contents), late=late, read_failed=contents.read_failed)

    file, late = chosen.upload.path, chosen.upload.late
    entry = printable(chosen.upload.node.name)
    files = {**helpers_of(chosen, contents.sources), entry: chosen.code}
    if sum(map(len, files.values())) > MAX_SOURCE_BYTES:
        reason = f"{file} and the code beside it are larger than {MAX_SOURCE_BYTES >> 20} MiB."
        return Work(reason=reason, file=file, late=late)

    notes = []
    if is_handed_out(chosen.code, handed_out):
        notes.append(f"{file} is as it was handed out, with no changes.")
    rivals = [each for each in contents.sources if each != chosen and is_answer(each, handed_out)]
    if rivals:
        notes.append(f"Graded {file}, not {_some([each.upload.path for each in rivals])}.")
    if contents.problems:
        notes.append(f"Left out: {_some(contents.problems, '; ')}.")
    return Work(Submission(file, entry, files), file=file, late=late, notes=tuple(notes))


def _reason(contents: Contents) -> str:
    if contents.problems:
        return f"Nothing was graded: {_some(contents.problems, '; ')}."
    if found := contents.others + [source.upload.path for source in contents.sources]:
        return f"No Python file, C++ file or notebook was handed in, only {_some(found)}."
    return "Nothing was handed in: the folder or zip is empty."


def _some(items: Sequence[str], separator: str = ", ") -> str:
    more = f" and {len(items) - _ITEMS_LISTED} more" if len(items) > _ITEMS_LISTED else ""
    return separator.join(items[:_ITEMS_LISTED]) + more
