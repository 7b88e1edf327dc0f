"""What a check demands of an answer. The check applies these terms, and the handout states them."""

from dataclasses import dataclass
from math import log, log10

from judge.checking.criteria import Criterion
from judge.messages import Message

TOLERANCE = 0.001
"""Two splits that the criterion scores this close, in its own units, may tie or swap.

Rounding to four places can cost 0.0007 bits, where logarithms are to base 10 and are rounded too.
"""


@dataclass(frozen=True)
class Terms:
    criterion: Criterion
    values: bool
    """The option of that name, like the next."""
    any_base: bool = False

    @property
    def is_own(self) -> bool:
        return self.criterion.formula is None

    @property
    def needs_values(self) -> bool:
        """All impurities put two classes' lists in one order, so their order shows nothing."""
        return self.values or self.criterion.is_impurity

    @property
    def other_bases(self) -> dict[str, float]:
        """The bases beside 2 whose values pass, with the size of one bit in each.

        Not every base: half of the right value is the value to base 4.
        """
        depends = self.criterion.depends_on_base or (self.is_own and self.any_base)
        is_free = self.any_base if self.values else self.criterion.is_impurity
        return {"e": log(2), "10": log10(2)} if depends and is_free else {}

    def claims(self, function: str) -> list[Message]:
        """In sentences for a student. Each is tested against the check."""
        subject = {"function": function, "criterion": self.criterion.title}
        if not self.needs_values:
            claims = [Message("terms.ranks", **subject), Message("terms.any_units")]
        elif not self.is_own:
            claims = [Message("terms.values_within", **subject, tolerance=TOLERANCE)]
        else:
            claims = [Message("terms.values", **subject)]
        if self.other_bases:
            claims.append(Message("terms.bases", bases=["2", *self.other_bases]))
        if not self.criterion.is_impurity:
            claims.append(Message("terms.one_sided"))
        return claims
