"""An online-judge grader for decision-tree split scores.

`check` says whether a formula is right, `evaluate` scores it, `grow_tree` shows its tree and
`compare` sets it beside others. `TreeClassifier` makes a scikit-learn estimator of it.
"""

__version__ = "0.3.0"
# Not `TreeClassifier`, so that `import *` needs no scikit-learn.
__all__ = [
    "Check",
    "Comparison",
    "Evaluation",
    "GrownTree",
    "InputError",
    "Verdict",
    "check",
    "compare",
    "evaluate",
    "grow_tree",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.checking.check import Check, check
    from judge.comparison.comparison import Comparison, compare
    from judge.evaluation.api import evaluate
    from judge.evaluation.run_result import Evaluation
    from judge.support.errors import InputError
    from judge.trees.estimator import TreeClassifier as TreeClassifier
    from judge.trees.grown_tree import GrownTree, grow_tree
    from judge.verdicts import Verdict

_HOMES = {
    "Check": "checking.check",
    "Comparison": "comparison.comparison",
    "Evaluation": "evaluation.run_result",
    "GrownTree": "trees.grown_tree",
    "InputError": "support.errors",
    "TreeClassifier": "trees.estimator",
    "Verdict": "verdicts",
    "check": "checking.check",
    "compare": "comparison.comparison",
    "evaluate": "evaluation.api",
    "grow_tree": "trees.grown_tree",
}


def __getattr__(name: str) -> object:
    """Import on first use: every worker and every command starts by importing this package."""
    if name not in _HOMES:
        raise AttributeError(f"module 'judge' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"judge.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(_HOMES)
