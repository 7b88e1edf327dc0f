"""Splits as the arrays of class counts that `calc_scores` takes."""

from __future__ import annotations

from itertools import groupby

from judge.splits import Splits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    import numpy as np
    from numpy.typing import NDArray

    Counts = NDArray[np.integer]

# Small enough for a scorer's temporary arrays to stay in the CPU's cache.
MAX_SPLITS_PER_CALL = 1 << 13
_MAX_COUNTS_PER_CALL = 1 << 16
_LABELS_AT_ONCE = 1 << 16


def count_batches(splits: Splits) -> Iterator[NDArray[np.int64]]:
    """Yield arrays of shape (splits, groups, classes), which together hold every split in order.

    In memory the splits are innermost, which makes sums over groups or classes far quicker.
    """
    import numpy as np  # Only a submission that asks for counts pays for this.

    for counts in _counts(splits):
        class_count, group_count, split_count = counts.shape
        step = max(1, min(MAX_SPLITS_PER_CALL, _MAX_COUNTS_PER_CALL // (group_count * class_count)))
        for start in range(0, split_count, step):
            yield counts[:, :, start : start + step].astype(np.int64, order="C").T


def _counts(splits: Splits) -> Iterator[Counts]:
    """By class, group and split, for a few attributes at a time."""
    import numpy as np

    group_sizes, class_count = np.asarray(splits.group_sizes), splits.class_count
    if not splits.node_sizes:
        yield group_sizes.reshape(class_count, splits.group_counts[0], len(splits))
        return

    cuts = np.asarray(splits.cuts)
    labels = np.asarray(splits.sorted_labels).reshape(len(splits.group_counts), -1)
    split_counts = np.asarray(splits.split_counts).reshape(len(labels), -1)
    node_ends = np.asarray(splits.node_sizes).cumsum()
    for first, last, group_count in _alike_attributes(splits):
        own_labels, offered = labels[first:last].ravel(), split_counts[first:last].ravel()
        split_count, slot_count = offered.sum(), len(offered) * group_count
        own_cuts, cuts = cuts[:split_count], cuts[split_count:]
        sizes, group_sizes = group_sizes[:slot_count], group_sizes[slot_count:]
        if group_count:
            slots = np.arange(slot_count).repeat(sizes) * class_count + own_labels
            counts = np.bincount(slots, minlength=slot_count * class_count)
            yield counts.reshape(-1, group_count, class_count)[offered > 0].T
        else:
            edges = np.zeros(len(offered) + 1, dtype=np.int32)
            edges[1:] = (
                np.arange(0, len(own_labels), labels.shape[1])[:, None] + node_ends
            ).ravel()
            own_cuts = own_cuts - first * labels.shape[1]
            yield _either_side(own_labels, class_count, edges, offered.astype(np.intp), own_cuts)


def _alike_attributes(splits: Splits) -> Iterator[tuple[int, int, int]]:
    """Runs of attributes with the same number of groups, of bounded size."""
    most = max(1, _LABELS_AT_ONCE // len(splits.labels or b"-"))
    start = 0
    for group_count, run in groupby(splits.group_counts):
        end = start + len(list(run))
        for first in range(start, end, most):
            yield first, min(first + most, end), group_count
        start = end


def _either_side(
    labels: Counts, class_count: int, edges: Counts, offered: Counts, cuts: Counts
) -> Counts:
    """Count before and after each cut, within its segment. Class 0 is what the others leave."""
    import numpy as np

    counts = np.empty((class_count, 2, len(cuts)), dtype=np.int32)
    running, places = np.zeros(len(labels) + 1, dtype=np.int32), cuts.astype(np.intp)
    for label in range(class_count):
        at_edges, at_cuts = edges, cuts
        if label:
            (labels == label).cumsum(dtype=np.int32, out=running[1:])
            at_edges, at_cuts = running.take(edges), running.take(places)
        np.subtract(at_cuts, at_edges[:-1].repeat(offered), out=counts[label, 0])
        np.subtract(at_edges[1:].repeat(offered), at_cuts, out=counts[label, 1])
        if label:
            counts[0] -= counts[label]
    return counts
