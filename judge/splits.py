"""The seam between the judge and a scorer: candidate splits, and the lists that they stand for.

Standard library only, and little of that: every worker imports this as it starts.
"""

from __future__ import annotations

from array import array
from bisect import bisect
from itertools import accumulate, chain, islice, pairwise, repeat

TYPE_CHECKING = False  # Importing `typing` would add half to a worker's start-up.
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

Groups = list[list[int]]

_AS_SIGNS = bytes.maketrans(b"\x00", b"\xff")


class Splits:
    """The candidate splits of some nodes, with no attribute values and no row numbers.

    The nodes' rows lie side by side, once for each attribute. A *segment* is one node's rows
    sorted by one attribute, equal values in their original order. Segments, and so splits and
    scores, go attribute by attribute and then node by node.

    For a counts scorer there is a second layout, with no nodes: see `splits_of_counts`.
    """

    def __init__(
        self,
        class_count: int,
        node_sizes: memoryview,
        group_counts: memoryview,
        split_counts: memoryview,
        cuts: memoryview,
        group_sizes: memoryview,
        order: memoryview,
        labels: memoryview,
        sorted_labels: memoryview,
    ) -> None:
        self.class_count = class_count
        self.node_sizes = node_sizes
        self.group_counts = group_counts  # For each attribute; 0 if it is continuous.
        self.split_counts = split_counts  # For each segment; 0 or 1 if it is discrete.
        self.cuts = cuts  # For each continuous split, where in `sorted_labels` group two starts.
        self.group_sizes = group_sizes  # Of every group of every discrete segment.
        self.order = order  # Each sorted row's place in `labels`. Counts scorers get none.
        self.labels = labels  # Class indices, a byte each, in the rows' original order.
        self.sorted_labels = sorted_labels  # The same, segment by segment.

    def __len__(self) -> int:
        return len(self.cuts)  # A discrete split holds a place here too.

    def arrays(self) -> tuple[memoryview, ...]:
        """The constructor's arguments after the first: 32-bit integers, then the labels."""
        sizes = (self.node_sizes, self.group_counts, self.split_counts)
        return *sizes, self.cuts, self.group_sizes, self.order, self.labels, self.sorted_labels


def class_labels(class_count: int) -> tuple[int, ...]:
    """The labels as a submission sees them."""
    return (-1, 1) if class_count == 2 else tuple(range(class_count))


def splits_of(cases: Sequence[Groups], class_count: int = 2) -> Splits:
    """Wrap given splits, which all have the same number of groups, for any scorer to score."""
    index_of = {label: index for index, label in enumerate(class_labels(class_count))}
    groups = list(chain.from_iterable(cases))
    labels = memoryview(bytes(map(index_of.__getitem__, chain.from_iterable(groups))))
    sizes = [sum(map(len, case)) for case in cases]
    # Each case is a node of its own, and the one attribute is discrete.
    numbers = sizes, [len(cases[0])], [1] * len(cases), accumulate(sizes), map(len, groups), ()
    return Splits(class_count, *(memoryview(array("i", row)) for row in numbers), labels, labels)  # type: ignore[call-arg]


def splits_of_counts(counts: memoryview) -> Splits:
    """Wrap class counts that are already known: 32-bit integers by class, group and split."""
    class_count, group_count, split_count = counts.shape or ()
    nothing, cuts = memoryview(array("i")), memoryview(bytes(4 * split_count)).cast("i")
    flat = counts.cast("B").cast("i") if split_count else nothing
    numbers = nothing, memoryview(array("i", [group_count])), nothing, cuts, flat, nothing
    return Splits(class_count, *numbers, memoryview(b""), memoryview(b""))


def groups_at(splits: Splits, index: int) -> Groups:
    if not splits.node_sizes:
        counts, [width] = splits.group_sizes[index :: len(splits)], splits.group_counts
        labels = class_labels(splits.class_count)
        return [
            list(chain.from_iterable(map(repeat, labels, counts[group::width])))
            for group in range(width)
        ]
    return next(islice(sweep(splits), index, None))


def sweep(splits: Splits) -> Iterator[Groups]:
    """Yield each split as fresh lists of labels, every group in the rows' original order."""
    [width, *others] = splits.group_counts or [0]
    is_given = width and not others and len(splits) == len(splits.node_sizes)
    return _given(splits) if is_given else _of_nodes(splits)


def _given(splits: Splits) -> Iterator[Groups]:
    """What `splits_of` wraps. Its groups lie end to end, so they are quick to cut."""
    labels = _as_labels(splits.sorted_labels, splits.class_count)
    edges = pairwise(accumulate(splits.group_sizes, initial=0))
    groups = (labels[low:high].tolist() for low, high in edges)
    return map(list, zip(*[groups] * splits.group_counts[0], strict=True))


def _of_nodes(splits: Splits) -> Iterator[Groups]:
    labels = _as_labels(splits.labels, splits.class_count).tolist()
    sorted_labels = _as_labels(splits.sorted_labels, splits.class_count)
    nodes = list(pairwise(accumulate(splits.node_sizes, initial=0)))
    split_counts, cuts = iter(splits.split_counts), iter(splits.cuts)
    group_sizes = iter(splits.group_sizes)

    for attribute, group_count in enumerate(splits.group_counts):
        for top, bottom in nodes:
            start = attribute * len(labels) + top
            segment_cuts = list(islice(cuts, next(split_counts)))
            if group_count:
                edges = list(accumulate(islice(group_sizes, group_count), initial=start))
                if segment_cuts:
                    yield [sorted_labels[low:high].tolist() for low, high in pairwise(edges)]
            elif not splits.order:
                end = start + bottom - top
                for cut in segment_cuts:
                    yield [sorted_labels[start:cut].tolist(), sorted_labels[cut:end].tolist()]
            else:
                order = splits.order[start : start + bottom - top].tolist()
                yield from _sweep_threshold(labels, order, segment_cuts, start)


def _sweep_threshold(
    labels: list[int], order: list[int], cuts: list[int], start: int
) -> Iterator[Groups]:
    """Raise a threshold through one node's rows, moving them from the second group to the first."""
    first: list[int] = []
    second = labels.copy()
    first_rows: list[int] = []  # Invariant: sorted, and first[i] is labels[first_rows[i]].
    many = min(len(order) // 5 + 4, 500)  # Past this, building anew beats moving row by row.
    moved = 0
    for cut in cuts:
        cut -= start
        if cut - moved > many:
            first_rows = sorted(order[:cut])
            first = [labels[row] for row in first_rows]
            second = [labels[row] for row in sorted(order[cut:])]
            moved = cut
        while moved < cut:
            row = order[moved]
            place = bisect(first_rows, row)
            first_rows.insert(place, row)
            first.insert(place, second.pop(row - place))
            moved += 1
        yield [first.copy(), second.copy()]


def _as_labels(indices: memoryview, class_count: int) -> memoryview:
    if class_count == 2:
        return memoryview(bytes(indices).translate(_AS_SIGNS)).cast("b")
    return indices
