"""A graded class as the entries of its contest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from judge.course import contest
from judge.course.assignment import Assignment, RunSpec
from judge.course.assignment.model import digest
from judge.course.grades import Grade, Outcome
from judge.course.grading.store import Store


@dataclass(frozen=True)
class Ranking:
    assignment: Assignment
    entrants: Sequence[Sequence[str]]
    """The students' keys for each hand-in. A group is one entry, under its first member's key."""
    secret: str

    def standings(
        self, grades: Mapping[str, Grade], store: Store, judge_digest: str, jobs: int
    ) -> dict[bool, contest.Standings]:
        """The public ones if visible runs are ranked, and the final ones if hidden runs are."""
        assignment = self.assignment
        ranked = [test for test in assignment.tests if test.name in assignment.leaderboard]
        runs = [(test.name, test.spec.digest) for test in ranked if isinstance(test.spec, RunSpec)]
        place = digest("references", judge_digest, runs)
        if (references := store.get(place, dict[str, dict[str, Outcome]])) is None:
            store.put({place: (references := dict(contest.reference_entries(assignment, jobs)))})
        entries = {
            key: {score.test.name: score.outcome for score in grades[key].scores}
            for key, *_ in self.entrants
            if grades[key].penalty_percent < 100
        }
        return {
            final: contest.standings(assignment, entries, final, references, self.secret)
            for final in {test.hidden for test in ranked}
        }

    def with_pseudonyms(self, grades: Mapping[str, Grade]) -> dict[str, Grade]:
        told = dict(grades)
        for members in self.entrants:
            note = f"The name in the standings is {contest.pseudonym(members[0], self.secret)}."
            told |= {key: replace(told[key], notes=(*told[key].notes, note)) for key in members}
        return told
