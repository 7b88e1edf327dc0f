"""The mistakes that the check can name. Assignments store these ids, so they never change."""

from typing import NamedTuple

from judge.diagnosis import diagnose as diagnosis
from judge.diagnosis import many_classes as fitness


class Mistake(NamedTuple):
    title: str
    hint: str


MISTAKES = {
    "reversed_sign": Mistake("reversed sign", diagnosis.REVERSED_SIGN),
    "unweighted": Mistake(
        "unweighted groups",
        "The groups look unweighted, so one row counts as much as a hundred. Multiply each "
        "group's impurity by its share of the rows.",
    ),
    "swapped_weights": Mistake(
        "swapped weights",
        "The weights look swapped: each group's impurity is multiplied by the other group's share "
        "of the rows, not by its own.",
    ),
    "one_group": Mistake(
        "only one group counts",
        "Only one of the groups seems to count. Look for a `return` inside the loop, `=` where "
        "`+=` was meant, or one group used in place of the other.",
    ),
    "one_class": Mistake(
        "only one class counts",
        "The impurity seems to have a term for one class only. It needs one for each class.",
    ),
    "node_denominator": Mistake(
        "class shares of the whole node",
        "A class's share seems to be its count over the size of the node. Divide by the size of "
        "its own group.",
    ),
    "integer_division": Mistake(
        "integer division",
        "Fractions seem to be cut to whole numbers. Look for `//` or `int()` in Python, and in C++ "
        "for one integer divided by another, or a fraction kept in an `int`.",
    ),
    "zero_one_labels": Mistake(
        "labels taken for 0 and 1",
        "It would be right if the labels were 0 and 1, but they are −1 and 1.",
    ),
    "other_criterion": Mistake(
        "another criterion",
        "It is a sound criterion, but not the one asked for.",
    ),
    "wrong_denominator": Mistake(
        "gain ratio over the wrong denominator",
        "The gain should be divided by the split information: the entropy of the groups' sizes, "
        "which does not depend on the labels.",
    ),
    "no_parent_term": Mistake(
        "the node's own term is missing",
        "The node's own impurity is missing, or outside the brackets: start from it, and subtract "
        "the groups' weighted impurities before anything else is done with them.",
    ),
    "constant": Mistake(
        "the same score for every split",
        "Every split gets the same score, so the tree is grown at random. If there is a formula, "
        "look for integer division, or a `return` that is always reached first.",
    ),
    "coarse_scores": Mistake(
        "scores rounded or capped",
        "Nothing is the wrong way round, but different splits tie. Look for rounding to fewer "
        "than four places, or a cap or a floor on the score.",
    ),
    "zero_for_empty": Mistake("0 for an empty group", diagnosis.ZERO_FOR_EMPTY),
    "one_sided_wins": Mistake("a split with an empty group wins", diagnosis.ONE_SIDED),
    "pure_groups": Mistake(
        "wrong on pure groups",
        "It is right unless a group holds one class only. Such a group's impurity is 0, and the "
        "other groups still count.",
    ),
    "tiny_groups": Mistake(
        "wrong on tiny groups",
        "It is right unless a group has very few rows. Those need no special case.",
    ),
    "equal_groups": Mistake(
        "wrong on groups of equal size",
        "It is right unless two groups have the same size. Look for sizes or groups used as keys, "
        "in a set, or with `index`.",
    ),
    "even_groups": Mistake(
        "wrong on evenly mixed groups",
        "It is right unless two classes have the same count in a group. Look for counts used as "
        "keys or in a set, and for a comparison that leaves out the tie.",
    ),
    "lopsided_groups": Mistake(
        "wrong on very uneven splits",
        "It is right unless one group is far smaller than another. That needs no special case.",
    ),
    "large_groups": Mistake(
        "wrong on large groups",
        "It is right on small nodes only. Look for a cut-off, a sample, or a number type that "
        "overflows.",
    ),
    "two_classes_only": Mistake(
        "written for two classes", f"It is written for two classes. {fitness.EVERY_CLASS}"
    ),
    "two_groups_only": Mistake(
        "written for two groups", f"It is written for two groups. {fitness.EVERY_GROUP}"
    ),
    "label_order": Mistake(
        "depends on the order of the labels",
        "The score changes when a group's labels come in another order. They are not sorted, and "
        "only their counts should matter.",
    ),
    "earlier_calls": Mistake(
        "depends on earlier calls, or on chance",
        "The same call gives different scores at different times, so a first try may look right. "
        "Look for random numbers, and for what is kept between calls: a global, a cache, or a "
        "list as a default argument.",
    ),
    "scaled_values": Mistake(
        "values in other units",
        "The ranking is right, and every value is off by the same factor. Look at the base of the "
        "logarithm, which should be 2, and for a constant too many or too few.",
    ),
    "empty_group_error": Mistake("fails on an empty group", diagnosis.EMPTY_GROUP),
    "log_of_zero": Mistake("takes the logarithm of 0", diagnosis.ABSENT_CLASS),
}
