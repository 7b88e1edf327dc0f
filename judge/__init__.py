"""An online-judge grader for decision-tree split scores."""

__version__ = "0.1.0"
__all__ = ["Evaluation", "InputError", "Verdict", "evaluate"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.evaluation.api import evaluate
    from judge.evaluation.result import Evaluation
    from judge.support.errors import InputError
    from judge.verdicts import Verdict

_HOMES = {
    "Evaluation": "judge.evaluation.result",
    "InputError": "judge.support.errors",
    "Verdict": "judge.verdicts",
    "evaluate": "judge.evaluation.api",
}


def __getattr__(name: str) -> object:
    """Import on first use: every worker and every command starts by importing this package."""
    if name not in _HOMES:
        raise AttributeError(f"module 'judge' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
