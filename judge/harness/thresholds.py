"""Where a continuous attribute can split a node's rows.

There is a threshold halfway between each value and the next larger one. The largest value has
no next, so it is paired with itself plus one:

>>> thresholds_after(np.array([1.0, 2.0, 2.0, 4.0]))
array([1.5, nan, 3. , 4.5])

Rows below a threshold form the first group. So the last threshold leaves the second one empty:

>>> goes_second(np.array([2.0, 4.0, 1.0, 2.0]), 3.0)
array([False,  True, False, False])
>>> goes_second(np.array([2.0, 4.0, 1.0, 2.0]), 4.5)
array([False, False, False, False])

It is this comparison that decides, not a row's place in the sorted order. A midpoint can round
to the value below it, and then that value goes second too:

>>> neighbours = np.array([1.0, 1.0000000000000002])
>>> goes_second(neighbours, thresholds_after(neighbours)[0])
array([ True,  True])
"""

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]
"""NaN is a gap in the data. It sorts last, makes no threshold, and always goes second."""


def thresholds_after(values: Values) -> Values:
    """The threshold after each of these sorted values, or NaN where none follows it."""
    following = np.empty_like(values)
    following[..., :-1], following[..., -1] = values[..., 1:], np.nan
    return midpoints(values, following)


@np.errstate(over="ignore")  # The original keeps an infinite threshold too.
def midpoints(values: Values, following: Values) -> Values:
    """`following` is NaN after the largest value."""
    following = np.where(np.isnan(following), values + 1, following)
    return np.where(values == following, np.nan, (values + following) / 2)


def goes_second(values: Values, threshold: float | Values) -> NDArray[np.bool_]:
    return ~(values < threshold)
