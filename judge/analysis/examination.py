"""One check: score the probes, hold the scores to the target, and explain the first fault."""

import numpy as np

from judge.analysis import likely_mistake as likely
from judge.analysis.check_result import Check, ScoredSplit
from judge.analysis.criteria import CRITERIA
from judge.analysis.mistakes import MISTAKES
from judge.analysis.probes import Pairs, probes_for
from judge.analysis.standard import Standard, standard_of
from judge.analysis.target import Target, known_match, known_target, reference_target
from judge.analysis.wrong_formulas import formula_mistake
from judge.harness.contest import Scores
from judge.runner.calls import call_text
from judge.runner.diagnosis import diagnose
from judge.runner.runners import Runner, Source
from judge.verdicts import Failure, Verdict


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
        result = self._result
        if self._asked:
            result.criterion, result.title = self._asked.name, self._asked.title
        try:
            self._scores = scores = self._score()
        except Failure as failure:
            self._record_failure(failure)
            return

        result.matches = known_match(self._probes, scores)
        target = self._asked or known_target(result.matches or self._nearest(), self._probes)
        result.criterion, result.title = target.name, target.title
        result.tolerance = float(target.ranking.tolerance.min())
        lost = target.ranking.lost_to_one_sided(scores)
        if (wrong := target.ranking.misranked(scores)).size:
            self._explain_ranking(target, wrong)
            if lost.size and likely.one_sided_mistake(scores, lost) == "zero_for_empty":
                self._add_zero_for_empty(target)
        elif lost.size:
            self._explain_one_sided(target, lost)
        else:
            result.matches = target.known or target.name
            if result.values and target.values.differs(scores).any():
                self._explain_values(target)

    def _score(self) -> Scores:
        result, session = self._result, self._runner.start()
        try:
            with session:
                self._form = session.form
                return self._probes.score(session)
        finally:
            result.output, result.confinement = session.output, session.confinement
            result.calls, result.cpu_seconds = session.calls, session.spent.cpu_seconds

    def _nearest(self) -> str:
        """The criterion that it is a known mistake away from, or else the least at odds with."""
        probes, scores = self._probes, self._scores

        def distance(name: str) -> tuple[bool, float]:
            standard = standard_of(name, probes)
            share = standard.misranked(scores).size / standard.ranked.size
            return (False, 0) if formula_mistake(name, probes, scores) else (share > 0, share)

        return min(CRITERIA, key=distance)

    def _explain_ranking(self, target: Target, wrong: Pairs) -> None:
        pair = self._clearest(target.values, wrong)
        first, second = self._scores[pair]
        fault = "ties two splits that" if first == second else "ranks two splits the other way from"
        ending = " tells apart" if first == second else ""
        self._reject(f"it {fault} {target.title}{ending}", target.values, pair, " > ")
        self._name(self._ranking_mistake(target, wrong, pair))
        if self._result.mistake == "other_criterion" and self._result.matches:
            self._result.hint = f"This is {CRITERIA[self._result.matches].title}."
            if target.known:
                wanted = CRITERIA[target.known]
                self._result.hint += f" What is asked for is {wanted.title}: {wanted.formula}."

    def _ranking_mistake(self, target: Target, wrong: Pairs, pair: list[int]) -> str | None:
        runner, probes, scores = self._runner, self._probes, self._scores
        if matches := self._result.matches:
            undivided = (target.known, matches) == ("gain_ratio", "info_gain")
            return "wrong_denominator" if undivided else "other_criterion"
        mistake = likely.plain_mistake(target.ranking, scores)
        if not mistake and target.known:
            mistake = formula_mistake(target.known, probes, scores)
        # Only new sessions can tell the rest, and they cost as much as the check so far.
        if mistake in (None, "constant", "integer_division", "one_class"):
            if likely.right_on_zeros_and_ones(runner, target.ranking):
                return "zero_one_labels"
            if not mistake and likely.varies(runner, probes, scores, pair):
                return "earlier_calls"
        return mistake or likely.special_case_mistake(target.ranking, scores, wrong)

    def _add_zero_for_empty(self, target: Target) -> None:
        if self._result.mistake != "reversed_sign":
            self._result.hint = f"{self._result.hint} {MISTAKES['zero_for_empty'].hint}".strip()

    def _explain_one_sided(self, target: Target, lost: Pairs) -> None:
        message = "it scores a split with an empty group above a real one, which can stall a tree"
        self._reject(message, target.values, self._clearest(target.values, lost), " >= ")
        self._name(likely.one_sided_mistake(self._scores, lost))

    def _explain_values(self, target: Target) -> None:
        probes, standard = self._probes, target.values
        differing = standard.differs(self._scores).nonzero()[0]
        probe = int(differing[probes.rows[differing].argmin()])
        message = f"it ranks splits as {target.title} does, but with other values"
        self._reject(message, standard, [probe])
        self._result.tolerance = float(standard.tolerance.min())
        self._name(likely.values_mistake(standard, self._scores))

    def _clearest(self, standard: Standard, wrong: Pairs) -> list[int]:
        """In the smallest node: a swap before a tie, then the widest gap, then the first."""
        rows = self._probes.rows[wrong[0]]
        pairs = wrong[:, rows == rows[0]]
        (better, worse), (high, low) = (
            self._scores[pairs],
            np.nan_to_num(standard.values[pairs] / 4),
        )
        best = np.lexsort((pairs.sum(axis=0), np.tanh(low - high).round(9), better == worse))[0]
        return [int(probe) for probe in pairs[:, best]]

    def _reject(self, message: str, standard: Standard, shown: list[int], sign: str = "") -> None:
        result, cases = self._result, self._probes.cases
        assert self._form is not None
        result.verdict, result.message = Verdict.WA, message
        result.counterexample = tuple(
            ScoredSplit(
                [group.copy() for group in cases[probe]],
                float(self._scores[probe]),
                float(standard.values[probe]),
            )
            for probe in shown
        )
        cpp = self._runner.is_cpp
        calls = [call_text(cases[probe], self._form, result.classes, cpp) for probe in shown]
        right = ("true" if cpp else "True") if sign else f"{standard.values[shown[0]]:.6g}"
        result.example = f"{sign.join(calls)}  {'//' if cpp else '#'} should be {right}"

    def _name(self, mistake: str | None) -> None:
        if mistake:
            self._result.mistake, self._result.hint = mistake, MISTAKES[mistake].hint

    def _record_failure(self, failure: Failure) -> None:
        result = self._result
        diagnose(self._runner, failure, result.classes, self._form)
        result.verdict, result.message = failure.verdict, failure.message
        result.traceback, result.example = failure.traceback, failure.example
        result.hint = failure.hint
        for mistake in ("empty_group_error", "log_of_zero"):
            if MISTAKES[mistake].hint in failure.hint:
                result.mistake = mistake
        if (
            failure.verdict in (Verdict.RE, Verdict.BAD_SCORE)
            and self._asked
            and result.mistake != "empty_group_error"
            and likely.right_on_zeros_and_ones(self._runner, self._asked.ranking)
        ):
            self._name("zero_one_labels")
