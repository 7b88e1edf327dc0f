"""One check: score the probes, hold the scores to the target, and explain the first fault."""

import numpy as np

from judge.checking import likely_mistake as likely
from judge.checking.check_result import Check, ScoredSplit
from judge.checking.criteria import CRITERIA
from judge.checking.experiments import false_assumption
from judge.checking.nearest import nearest
from judge.checking.probes import Pairs, probes_for
from judge.checking.target import Target, known_match, known_target, known_targets, reference_target
from judge.diagnosis.diagnose import diagnose
from judge.diagnosis.examples import call_text
from judge.diagnosis.independence import check_independence
from judge.diagnosis.mistakes import MISTAKES
from judge.harness.contest import Scores
from judge.runner.runners import Runner, Source
from judge.verdicts import Failure, Fault, Verdict


class Examination:
    def __init__(self, runner: Runner, criterion: Source | None, result: Check) -> None:
        self._runner, self._result = runner, result
        self._probes = probes = probes_for(result.classes, result.groups)
        self._form: bytes | None = None
        self._asked: Target | None = None
        if isinstance(criterion, str) and criterion in CRITERIA:
            self._asked = known_target(criterion, probes)
        elif criterion is not None:
            self._asked = reference_target(criterion, probes)

    def run(self) -> None:
        """Fill in the result."""
        if self._asked:
            self._aim_at(self._asked)
        try:
            self._scores = self._score()
        except Failure as failure:
            self._record_failure(failure)
            return
        with np.errstate(all="ignore"):  # Scores may be infinite, or nearly so.
            self._judge()
        self._result.only_mistake = self._result.mistake == "reversed_sign" and (
            not self._target.ranking.misranked(-self._scores).size
        )

    def _judge(self) -> None:
        result, probes, scores = self._result, self._probes, self._scores
        target = self._asked or self._aim_at(nearest(self._runner, probes, scores))
        lost = target.ranking.lost_to_one_sided(scores)
        if (wrong := target.ranking.misranked(scores)).size:
            result.matches = known_match(probes, scores)
            self._explain_ranking(wrong)
            self._add_zero_for_empty(lost)
        elif repeat := likely.drift(probes, scores):
            self._reject("it gives one split two scores", repeat, "==")
            self._name("earlier_calls")
        elif lost.size:
            message = "it scores a split with an empty group above a real one, so trees can stall"
            self._reject(message, self._clearest(lost), ">=")
            self._name(likely.one_sided_mistake(scores, lost))
        else:
            result.matches = target.known or target.name
            if result.values:
                self._compare_values()

    def _aim_at(self, target: Target) -> Target:
        self._target, result = target, self._result
        result.criterion, result.title = target.name, target.title
        result.tolerance = float(target.ranking.tolerance.min())
        return target

    def _score(self) -> Scores:
        result, session = self._result, self._runner.start()
        try:
            with session:
                self._form = session.form
                if session.reads_counts:
                    check_independence(session, result.classes)
                return self._probes.score(session)
        finally:
            result.output, result.confinement = session.output, session.confinement
            result.calls, result.cpu_seconds = session.calls, session.spent.cpu_seconds

    def _explain_ranking(self, wrong: Pairs) -> None:
        result, target, pair = self._result, self._target, self._clearest(wrong)
        message = f"it does not rank splits as {target.title} does"
        if not self._asked:
            message = f"it is no known criterion, and nearest to {target.title}"
        self._reject(message, pair, ">")

        if (target.known, result.matches) == ("gain_ratio", "info_gain"):
            self._name("wrong_denominator")
        elif result.matches:
            self._fault.mistake = "other_criterion"
            self._fault.hint = f"This is {CRITERIA[result.matches].title}, not {target.title}."
            if target.known:
                self._fault.hint += f" Return {CRITERIA[target.known].formula}."
        else:
            self._name(likely.ranking_mistake(self._runner, target, self._scores, wrong, pair))

    def _add_zero_for_empty(self, lost: Pairs) -> None:
        """A second mistake, which would stop every tree even once the first is put right."""
        scores = self._scores
        negative = (scores[self._probes.real] <= 0).all() and self._fault.mistake != "reversed_sign"
        if lost.size and negative and not scores[~self._probes.real].any():
            self._fault.hint = f"{self._fault.hint} {MISTAKES['zero_for_empty'].hint}".strip()

    def _compare_values(self) -> None:
        standard = self._target.values
        self._result.tolerance = float(standard.tolerance.min())
        if (differing := standard.differs(self._scores).nonzero()[0]).size:
            probe = int(differing[self._probes.rows[differing].argmin()])
            message = f"it ranks splits as {self._target.title} does, but with other values"
            self._reject(message, [probe])
            self._name(likely.values_mistake(standard, self._scores))

    def _clearest(self, wrong: Pairs) -> list[int]:
        """In the smallest node: a swap before a tie, then the widest gap, then the first."""
        rows = self._probes.rows[wrong[0]]
        pairs = wrong[:, rows == rows[0]]
        better, worse = self._scores[pairs]
        high, low = np.arctan(self._target.values.values[pairs])  # Finite, and in the same order.
        best = np.lexsort((pairs.sum(axis=0), (low - high).round(9), better == worse))[0]
        return [int(probe) for probe in pairs[:, best]]

    def _reject(self, message: str, shown: list[int], relation: str = "") -> None:
        result, values, cpp = self._result, self._target.values.values, self._runner.is_cpp
        cases = [[group.copy() for group in self._probes.cases[probe]] for probe in shown]
        result.fault = self._fault = Fault(Verdict.WA, message)
        result.counterexample = tuple(
            map(ScoredSplit, cases, self._scores[shown].tolist(), values[shown].tolist())
        )
        assert self._form is not None
        calls = f" {relation} ".join(call_text(c, self._form, result.classes, cpp) for c in cases)
        right = ("true" if cpp else "True") if relation else f"{values[shown[0]]:.6g}"
        self._fault.example = f"{calls}  {'//' if cpp else '#'} should be {right}"

    def _name(self, mistake: str | None) -> None:
        if mistake:
            self._fault.mistake, self._fault.hint = mistake, MISTAKES[mistake].hint

    def _record_failure(self, failure: Failure) -> None:
        result, probes = self._result, self._probes
        diagnose(self._runner, failure, result.classes, self._form)
        result.fault = self._fault = failure.fault
        if failure.fault.verdict not in (Verdict.RE, Verdict.BAD_SCORE):
            return
        targets = [self._asked] if self._asked else known_targets(probes)
        if MISTAKES["empty_group_error"].hint in failure.fault.hint:
            self._fault.mistake = "empty_group_error"
        elif assumed := false_assumption(self._runner, targets):
            self._name(assumed)
        elif MISTAKES["log_of_zero"].hint in failure.fault.hint:
            self._fault.mistake = "log_of_zero"
