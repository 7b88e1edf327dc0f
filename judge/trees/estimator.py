"""The judge's tree as a scikit-learn classifier. Importing this needs scikit-learn."""

import runpy
from dataclasses import replace
from functools import cache
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from judge.data.dataset import MAX_CLASSES, UNNAMED_LABEL, Dataset
from judge.evaluation.one_run import Run
from judge.harness.plan import DEFAULT_SEED, Plan
from judge.harness.tree import Predictor, Tree
from judge.messages import Message
from judge.runner.runners import Runnable, open_runner
from judge.sheets.cells import text_of
from judge.sheets.size_limits import check_shape
from judge.submission.read import built_in_names
from judge.support.bundled import SUBMISSIONS
from judge.support.errors import InputError
from judge.support.terminal import plain
from judge.trees.features import code_new_rows, code_training_rows
from judge.trees.grown_tree import GrownTree
from judge.trees.measures import class_shares, importances
from judge.verdicts import Failure
from judge.verdicts.fault_text import cause_message

_SCIKIT_LEARNS_NAMES = {"entropy": "info_gain", "log_loss": "info_gain"}


class TreeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A decision tree that splits by any criterion, and many ways on a column of text.

    `criterion` is a function in either form, a path, or a built-in criterion's name. `prune` is
    None, "chi2", "pre" or "post". `random_state` breaks ties; None is the judge's usual seed.
    After `fit`, `tree_` is the tree, which prints, draws and exports itself.
    """

    def __init__(
        self,
        criterion: Runnable = "info_gain",
        *,
        max_depth: int | None = None,
        min_samples_split: int = 2,
        prune: str | None = None,
        random_state: Any = None,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.prune = prune
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> "TreeClassifier":
        """Raises `InputError`, with the verdict and any hint, if the criterion fails."""
        rows = self._checked(X, y=y)
        check_shape("X", *rows.shape)
        labels = self._code_labels(y)
        check_consistent_length(rows, labels)
        attributes, cells = code_training_rows(rows)
        names = getattr(self, "feature_names_in_", [f"x{n}" for n in range(len(attributes))])
        dataset = Dataset(
            "X",
            tuple(replace(each, name=name) for each, name in zip(attributes, names, strict=True)),
            cells,
            labels,
            tuple(map(text_of, self.classes_.tolist())),
            label_name=text_of(getattr(y, "name", None)) or UNNAMED_LABEL,
        )
        nodes = self._grow(dataset)
        # The rows are not kept. Each column's maximum is, since it tells whether there were gaps.
        schema = replace(dataset, cells=cells.max(axis=0, keepdims=True), labels=labels[:0].copy())
        self.tree_, self._predictor = GrownTree(nodes, schema), Predictor(nodes)
        self._shares = _shares_favouring_votes(nodes, self._predictor.labels)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        places = self.apply(X)
        return np.asarray(self.classes_[self._shares.argmax(axis=1)[places]])

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The classes' shares of the training rows in each row's leaf."""
        places = self.apply(X)
        return self._shares[places]

    def apply(self, X: Any) -> NDArray[np.intp]:
        """Where each row ends in `tree_.nodes`: at a leaf, or a split that never saw its value."""
        check_is_fitted(self)
        rows, attributes = self._checked(X, reset=False), self.tree_.dataset.attributes
        return self._predictor.leaves(code_new_rows(rows, attributes, self.tree_.nodes))

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        check_is_fitted(self)
        return importances(self.tree_.nodes, self.n_features_in_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _checked(self, X: Any, **options: Any) -> Any:
        """A DataFrame stays one, since as an array it would lose each column's type."""
        is_frame = hasattr(X, "iloc") and X.ndim == 2 and X.size
        if isinstance(X, list | tuple) and np.asarray(X).dtype.kind == "U":
            X = np.array(X, dtype=object)  # So that numbers beside words stay numbers.
        if not is_frame:
            X = check_array(X, dtype=None, ensure_all_finite=False, input_name="X")
        validate_data(self, X, skip_check_array=True, **options)
        return X

    def _code_labels(self, y: Any) -> NDArray[np.uint8]:
        y = column_or_1d(y, warn=True)
        check_classification_targets(check_array(y, ensure_2d=False, dtype=None, input_name="y"))
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) > MAX_CLASSES:
            raise InputError(
                Message("trees.too_many_classes", classes=len(self.classes_), limit=MAX_CLASSES)
            )
        return np.asarray(labels, dtype=np.uint8)

    def _grow(self, dataset: Dataset) -> Tree:
        seed = DEFAULT_SEED if self.random_state is None else self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31 - 1)
        plan = Plan(
            int(seed),
            train_on_all=True,
            max_depth=self.max_depth,
            min_samples_split=self.min_samples_split,
            prune=self.prune,
        )
        criterion = _by_name(self.criterion) if isinstance(self.criterion, str) else self.criterion
        try:
            with open_runner(criterion) as runner:
                return Run(runner, dataset, plan).first_tree()
        except Failure as failure:
            fault = cause_message(failure.fault).with_texts(plain)
            raise InputError(Message("trees.criterion_failed", fault=fault)) from None


@cache
def _by_name(text: str) -> Runnable:
    """A built-in criterion is trusted, so its quick counts form runs in this process."""
    name = _SCIKIT_LEARNS_NAMES.get(text, text)
    if name not in built_in_names():
        return text
    function: Runnable = runpy.run_path(str(SUBMISSIONS / "counts" / f"{name}.py"))["calc_scores"]
    return function


def _shares_favouring_votes(tree: Tree, votes: NDArray[np.integer]) -> NDArray[np.float64]:
    """Where a leaf's vote was a tie, the class that won gets one bit more than the others."""
    shares = class_shares(tree)
    tied = np.flatnonzero((votes >= 0) & (shares.argmax(axis=1) != votes))
    shares[tied, votes[tied]] = np.nextafter(shares[tied, votes[tied]], 1)
    return shares
