"""Splits as the arrays of class counts that `calc_scores` takes."""

from __future__ import annotations

from itertools import groupby

from judge.splits import Splits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    import numpy as np
    from numpy.typing import NDArray

    Counts = NDArray[np.int64]

# Small enough for a scorer's temporary arrays to stay in the CPU's cache.
MAX_SPLITS_PER_CALL = 1 << 13
_MAX_COUNTS_PER_CALL = 1 << 16
_MAX_RUNNING_COUNTS = 1 << 20


def count_batches(splits: Splits) -> Iterator[Counts]:
    """Yield arrays of shape (splits, groups, classes), which together hold every split in order.

    In memory the splits are innermost, which makes sums over groups or classes far quicker.
    """
    import numpy as np  # Only a submission that asks for counts pays for this.

    if not splits.node_sizes:
        known = np.asarray(splits.group_sizes).reshape(splits.class_count, -1, len(splits))
        step = _splits_per_call(known.shape[1], splits.class_count)
        for start in range(0, len(splits), step):
            yield known[:, :, start : start + step].astype(np.int64).T
        return

    sizes, cuts = np.asarray(splits.node_sizes), np.asarray(splits.cuts)
    labels = np.asarray(splits.sorted_labels).reshape(len(splits.group_counts), -1)
    split_counts = np.asarray(splits.split_counts).reshape(len(labels), -1)
    group_sizes = np.asarray(splits.group_sizes)

    for first, last, group_count in _slabs(splits):
        taken = split_counts[first:last].ravel()
        segment_sizes = sizes[None].repeat(last - first, axis=0).ravel()
        ends = segment_sizes.cumsum()
        split_count, slot_count = taken.sum(), len(taken) * group_count
        slab_cuts, cuts = cuts[:split_count], cuts[split_count:]

        # Where each group of each split starts, and where the last one ends.
        edges = np.empty(((group_count or 2) + 1, len(slab_cuts)), dtype=np.intp)
        edges[0] = (ends - segment_sizes).repeat(taken)
        if group_count:
            slab_groups, group_sizes = group_sizes[:slot_count], group_sizes[slot_count:]
            edges[1:] = slab_groups.cumsum().reshape(-1, group_count)[taken > 0].T
        else:
            np.subtract(slab_cuts, first * labels.shape[1], out=edges[1])
            edges[2] = ends.repeat(taken)
        yield from _between(edges, labels[first:last].ravel(), splits.class_count)


def _splits_per_call(group_count: int, class_count: int) -> int:
    return max(1, min(MAX_SPLITS_PER_CALL, _MAX_COUNTS_PER_CALL // (group_count * class_count)))


def _slabs(splits: Splits) -> Iterator[tuple[int, int, int]]:
    """Runs of attributes with the same number of groups, of bounded size."""
    most = max(1, _MAX_RUNNING_COUNTS // (len(splits.labels) * splits.class_count))
    start = 0
    for group_count, run in groupby(splits.group_counts):
        end = start + len(list(run))
        for first in range(start, end, most):
            yield first, min(first + most, end), group_count
        start = end


def _between(edges: Counts, labels: NDArray[np.uint8], class_count: int) -> Iterator[Counts]:
    import numpy as np

    # running[c, i] is how many of the first i labels are c + 1. Class 0 is the remainder.
    running = np.zeros((class_count - 1, len(labels) + 1), dtype=np.int32)
    others = np.arange(1, class_count, dtype=np.uint8)[:, None]
    np.cumsum(labels == others, axis=1, dtype=np.int32, out=running[:, 1:])

    group_count = len(edges) - 1
    step = _splits_per_call(group_count, class_count)
    for start in range(0, edges.shape[1], step):
        places = edges[:, start : start + step]
        before = running.take(places, axis=1)
        counts = np.empty((class_count, group_count, places.shape[1]), dtype=np.int64)
        np.subtract(before[:, 1:], before[:, :-1], out=counts[1:])
        np.subtract(places[1:], places[:-1], out=counts[0])
        counts[0] -= counts[1:].sum(axis=0)
        yield counts.T
