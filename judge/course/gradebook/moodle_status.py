"""What the Status column of Moodle's worksheet says of a hand-in.

A status is a state and then remarks, in the teacher's language:
`Submitted for grading - 1 day 2 hours late - Graded`.
"""

import re
from dataclasses import dataclass
from datetime import timedelta

_DRAFT = re.compile(
    "draft|entwurf|brouillon|borrador|bozza|kladwerk|concept|rascunho|черновик|草稿|下書き"
)
_NOT_DRAFT = re.compile(
    "submitted for grading|no submission|reopened|abgegeben|keine abgabe|remis|enviado|entregado"
    "|consegnato|ingestuurd|submetido|для оценивания|已提交|已經繳交|評定のため提出"
)
_LATE = re.compile(
    r"\b(late|después|tarde?|laat|atrasado|zu spät|später|en retard|in ritardo|muộn|sonrası)\b"
    "|срок выполнения закончился|之后"
)
_UNITS = {
    timedelta(days=365): "year|jahr|an|año|jaar|jaren|г|年",
    timedelta(days=1): "day|tag|jour|d[ií]a|giorn|dag|дн|день|天|日",
    timedelta(hours=1): "h|stunde|or[ae]|uur|uren|ч|小时",
    timedelta(minutes=1): "min|мин|分",
    timedelta(seconds=1): "se[ckg]|s$|сек|秒",
}
_AMOUNT = re.compile(r"(\d{1,3})\s*([^\W\d]+)")
_DATE = re.compile(r"\d{4}|\d:\d\d")


@dataclass(frozen=True)
class Status:
    is_draft: bool = False
    late: bool = False
    late_by: timedelta | None = None
    unclear: str = ""
    """The words that could not be understood."""


def read_status(cell: str) -> Status:
    """
    >>> read_status("Zur Bewertung abgegeben - 1 Tag 2 Stunden zu spät").late_by
    datetime.timedelta(days=1, seconds=7200)
    """
    state, *parts = [part.strip() for part in re.split(r"\s[-–—]\s", cell)]
    remarks = [part for part in parts if not _DATE.search(part)]  # A date is an extension's.
    if _DRAFT.search(state.casefold()):
        return Status(is_draft=True)
    for remark in remarks:
        if _LATE.search(remark.casefold()):
            return Status(late=True, late_by=_duration(remark.casefold()))
    for remark in remarks:
        if re.search(r"\d", remark):  # A length of time, which may say how late.
            return Status(unclear=remark)
    return Status(unclear="" if _NOT_DRAFT.search(state.casefold()) else state)


def _duration(text: str) -> timedelta | None:
    total = timedelta()
    for amount, word in _AMOUNT.findall(text):
        unit = next((unit for unit, start in _UNITS.items() if re.match(start, word)), None)
        if unit is None:
            return None
        total += int(amount) * unit
    return total or None
