"""Other classifiers to set beside the trees. Importing this needs scikit-learn.

Settings are fixed, and nothing is tuned. Each model is a pipeline that is fitted whole on the
training rows, so no median, scale, bin or list of values has seen a test row.
"""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.naive_bayes import CategoricalNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from judge.comparison.methods import Baseline, Model
from judge.comparison.metrics import Labels
from judge.comparison.significance import Numbers
from judge.data.dataset import Dataset
from judge.harness.folds import Rows
from judge.harness.plan import Plan
from judge.harness.tree import TreeSize

BINS = 10
RIDGE_PENALTY = 1.0
LASSO_PENALTY = 0.01
"""scikit-learn's default of 1 would zero every weight, since the targets are ±1."""


class LeastSquares:
    """Regress +1 for each class against −1 for the rest, and predict the highest."""

    def __init__(self, regression: Any) -> None:
        self._regression = regression

    def fit(self, features: Any, labels: Labels) -> None:
        self.classes_ = np.unique(labels)
        self._regression.fit(features, np.where(labels[:, None] == self.classes_, 1.0, -1.0))

    def decision_function(self, features: Any) -> Any:
        return self._regression.predict(features)


def _fit_on_features(
    make_model: Callable[[Plan], Any], dataset: Dataset, train: Rows, plan: Plan
) -> Model:
    encoder, model = _encoder(dataset), make_model(plan)
    model.fit(encoder.fit_transform(dataset.cells[train]), dataset.labels[train])
    size = None
    if isinstance(model, DecisionTreeClassifier):
        size = TreeSize(model.tree_.node_count, int(model.get_n_leaves()), model.get_depth())
    rate = model.predict_proba if hasattr(model, "predict_proba") else model.decision_function

    def beliefs(rows: Rows) -> Numbers:
        return _by_class(rate(encoder.transform(dataset.cells[rows])), model.classes_, dataset)

    return Model(beliefs, size)


def _by_class(ratings: Numbers, trained: Labels, dataset: Dataset) -> Numbers:
    """A model has no column for a class that it never saw, and may have just one for two."""
    beliefs = np.full((len(ratings), len(dataset.classes)), -np.inf)
    beliefs[:, trained] = np.c_[-ratings, ratings] if ratings.ndim == 1 else ratings
    return beliefs


def _encoder(dataset: Dataset) -> Any:
    """Discrete values one-hot, ordinal ones as their codes, and numbers standardised."""
    discrete = np.array([attribute.discrete for attribute in dataset.attributes])
    ordinal = np.array([bool(attribute.scale) for attribute in dataset.attributes])
    fill = partial(SimpleImputer, strategy="median", add_indicator=True, keep_empty_features=True)
    standardise = make_pipeline(MaxAbsScaler(), fill(), StandardScaler())  # So none overflows.
    return ColumnTransformer(
        [
            ("discrete", OneHotEncoder(handle_unknown="ignore"), discrete),
            ("ordinal", fill(), ordinal),
            ("numbers", standardise, ~discrete & ~ordinal),
        ]
    )


def _fit_naive_bayes(dataset: Dataset, train: Rows, plan: Plan) -> Model:
    edges = {
        column: _bin_edges(dataset.cells[train, column])
        for column, attribute in enumerate(dataset.attributes)
        if not attribute.discrete and not attribute.scale
    }

    def categories(rows: Rows) -> Numbers:
        cells = dataset.cells[rows]
        gaps = np.isnan(cells)
        for column, cuts in edges.items():
            cells[:, column] = cuts.searchsorted(cells[:, column])
        return np.where(gaps, -1, cells)

    encoder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1, dtype=int)
    bayes = CategoricalNB(alpha=1)
    bayes.fit(encoder.fit_transform(categories(train)), dataset.labels[train])

    def beliefs(rows: Rows) -> Numbers:
        # `bayes.predict` fails on a value that no training row has. Here it is no evidence.
        logs = np.tile(bayes.class_log_prior_[:, None], len(rows))
        columns = encoder.transform(categories(rows)).T
        for codes, table in zip(columns, bayes.feature_log_prob_, strict=True):
            logs += np.where(codes < 0, 0, table[:, codes])
        return _by_class(softmax(logs.T, axis=1), bayes.classes_, dataset)

    return Model(beliefs)


def _bin_edges(values: Numbers) -> Numbers:
    """Between bins with about as many rows each."""
    ordered = np.sort(values[~np.isnan(values)])
    return ordered[np.arange(1, BINS) * (len(ordered) - 1) // BINS] if len(ordered) else ordered


_MODELS: dict[str, Callable[[Plan], Any]] = {
    "least squares": lambda plan: LeastSquares(LinearRegression()),
    "ridge": lambda plan: LeastSquares(Ridge(alpha=RIDGE_PENALTY)),
    "lasso": lambda plan: LeastSquares(Lasso(alpha=LASSO_PENALTY)),
    "linear SVM": lambda plan: LinearSVC(random_state=plan.seed),
    "multilayer perceptron": lambda plan: MLPClassifier(random_state=plan.seed),
    "scikit-learn tree": lambda plan: DecisionTreeClassifier(
        criterion="entropy",
        # It has no depth 0, but cannot split a root that is smaller than this.
        min_samples_split=2**31 if plan.max_depth == 0 else plan.min_samples_split,
        max_depth=plan.max_depth or None,
        random_state=plan.seed,
    ),
}


def _fit(name: str, dataset: Dataset, train: Rows, plan: Plan) -> Model:
    # Training stops at its set number of passes, converged or not, and would warn for every fold.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if name in _MODELS:
            return _fit_on_features(_MODELS[name], dataset, train, plan)
        return _fit_naive_bayes(dataset, train, plan)


BASELINES = {name: Baseline(partial(_fit, name)) for name in ("naive Bayes", *_MODELS)}
