"""What was run, in the words that head every report."""

from collections.abc import Sequence

from judge.support.text import listed, plural


def scheme(folds: int | None, held_out: int | None) -> str:
    """
    >>> scheme(10, held_out=None), scheme(10, held_out=378)
    ('10 folds', '378 held out')
    """
    return f"{held_out} held out" if held_out else plural(folds or 0, "fold")


def predicts(label: str, classes: Sequence[str]) -> str:
    """
    >>> predicts("play", ["no", "yes"])
    'predicts play (no, yes)'
    """
    return f"predicts {label} ({listed(classes, most=8)})"
