"""Dates and lengths of time, as Moodle writes them in the teacher's language."""

import re
from datetime import datetime, timedelta
from functools import lru_cache

DATE = re.compile(r"\d{4}|\d:\d\d")
AMOUNT = re.compile(r"(?<!\d)(\d{1,3})\s*([^\s\d.,'\"()]+)")

_DAY_OR_MONTH_FIRST = re.compile(r"\s*\d\d?[./-]\d\d?[./-]")
_MINUTES = re.compile(r"(?<=\d:)[0-5]\d")
_BASE = datetime(2002, 7, 1)
_UNITS = [timedelta(seconds=each) for each in (365 * 86400, 86400, 3600, 60, 1)]


def read_date(cell: str) -> datetime | None:
    """To the minute, and in the time zone of whoever downloaded the sheet, which it does not name.

    >>> str(read_date("Samstag, 2. Januar 2027, 11:48")), read_date("02.01.2027 11:48")
    ('2027-01-02 11:48:00', None)
    """
    if not (language := _language(cell)):
        return None
    # Parsing is slow, and a whole class submits within few different hours.
    minutes = _MINUTES.search(cell)
    hour = _parse(_MINUTES.sub("00", cell, count=1), "absolute-time", language)[0]
    return hour and hour + timedelta(minutes=int(minutes[0]) if minutes else 0)


def read_duration(text: str, date: str) -> timedelta | None:
    """Add up the amounts in a sentence. `date` is any date in the same language.

    Moodle writes one unit, or two that are neighbours, so it is enough to know one of them.
    """
    amounts = AMOUNT.findall(text)
    for place, (_, word) in enumerate(amounts):
        # Chinese and Japanese put no space between the unit and the next word.
        for name in [word, word[:2], word[:1]] if word >= "\u2e80" else [word]:
            end = _parse(f"1 {name}", "relative-time", _language(date))[0]
            if end and (unit := abs(_BASE - end)) in _UNITS[place:]:
                units = zip(amounts, _UNITS[_UNITS.index(unit) - place :], strict=False)
                return sum((int(number) * each for (number, _), each in units), timedelta())
    return None


def _language(date: str) -> str | None:
    if not DATE.search(date) or _DAY_OR_MONTH_FIRST.match(date):
        return None
    # Trying every language is slow. With the same numbers in each, a sheet has few dates.
    alike = re.sub(r"\d+", lambda number: "2011" if len(number[0]) == 4 else "11", date)
    return _parse(alike, "absolute-time", None)[1]


@lru_cache(maxsize=4096)
def _parse(text: str, kind: str, language: str | None) -> tuple[datetime | None, str | None]:
    from dateparser.date import DateDataParser  # It is slow to import.

    found = DateDataParser(
        locales=[language] if language else None,
        settings={"PARSERS": [kind], "RELATIVE_BASE": _BASE, "STRICT_PARSING": True},
    ).get_date_data(text[:100])
    return found.date_obj and found.date_obj.replace(tzinfo=None), found.locale
