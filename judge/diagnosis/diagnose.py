from judge.runner.runners import Runner
from judge.verdicts import Failure


def diagnose(runner: Runner, failure: Failure, class_count: int, form: bytes | None) -> None:
    from judge.checking.failed_run import explain_failed_run

    explain_failed_run(runner, failure, class_count, 2, form)
