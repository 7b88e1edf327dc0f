"""What a change would do to grades, and to who can see what. It is worked out in memory."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from django.utils import timezone

from judge.course.assignment import Assignment
from judge.course.grades import number
from judge.course.groups import alone
from judge.course.students import name_and_id
from judge.messages import Message
from judge.web.assignments import marking_digest, snapshot_of
from judge.web.changes.pending import PendingChange, with_values
from judge.web.models import Attempt, Mark, ServedAssignment
from judge.web.teams import Team, load_teams


class Move(NamedTuple):
    assignment: str
    student: str
    before: float | None
    after: float | None

    @property
    def is_fall(self) -> bool:
        return self.before is not None and (self.after is None or self.after < self.before)


class Touched(NamedTuple):
    """The part of one assignment that a change concerns."""

    teams: set[str]
    """As they are now."""
    attempts: Counter[bool]
    """Theirs, by whether they are judged. The effect holds only for as long as these counts do."""
    to_grade: set[str]
    """The teams, as they will be, whose grades must be worked out again."""


@dataclass
class ChangeEffect:
    moves: list[Move] = field(default_factory=list)
    warnings: list[Message] = field(default_factory=list)
    touched: dict[ServedAssignment, Touched] = field(default_factory=dict)

    @property
    def needs_consent(self) -> bool:
        return bool(self.warnings) or any(move.is_fall for move in self.moves)


def effect_of(pending: PendingChange) -> ChangeEffect:
    effect = ChangeEffect(warnings=list(pending.warnings))
    for served in ServedAssignment.objects.filter(is_listed=True).order_by("name"):
        if served in pending.edits:
            effect.warnings += _sight_of_hidden_results(served, pending.edited(served))
        if served in pending.marks or pending.removed:
            _compare(pending, served, effect)
    for served, new in pending.new_versions.items():
        _compare_versions(served, new, effect)
    effect.moves.sort(key=lambda move: not move.is_fall)
    return effect


def _compare(pending: PendingChange, served: ServedAssignment, effect: ChangeEffect) -> None:
    edits = pending.marks.get(served, {})
    people = [*edits, *(person.key for person in pending.removed)]
    keys = set(served.mark_set.filter(person__key__in=people).values_list("team", flat=True))
    keys |= {values["team"] for values in edits.values() if "team" in values}
    before = load_teams(served, keys)
    places = {mark.person.key: (team, mark) for team in before for mark in team.marks}
    names = {mark.person_id: name_and_id(mark.person.student) for _, mark in places.values()}
    to_grade = set()
    for team in _teams_after(pending, served, before):
        for mark in team.marks:
            old_team, old_mark = places.get(mark.person.key, (None, None))
            old = old_team.points(old_mark) if old_team and old_mark else None
            if team.attempts or mark.override or old is not None or mark.attempts:
                to_grade.add(team.key)
            name, new = name_and_id(mark.person.student), team.points(mark)
            if old != new and not mark.person.is_staff:
                effect.moves.append(Move(served.name, name, old, new))
                effect.warnings += _why_no_grade(team, mark)
                if new is not None and new > team.assignment.max_points:
                    grade, total = number(new), number(team.assignment.max_points)
                    effect.warnings.append(
                        Message("changes.above_total", name=name, grade=grade, total=total)
                    )
            effect.warnings += _sight(mark, old_team, team, names)
            for merged in (p for p, heir in pending.removed.items() if heir == mark.person):
                its_team, its_mark = places[merged.key]
                move = Move(
                    served.name, name_and_id(merged.student), its_team.points(its_mark), new
                )
                effect.moves += [move] if move.is_fall and not merged.is_staff else []
    attempts = Counter(attempt.is_done for team in before for attempt in team.attempts)
    effect.touched[served] = Touched(keys, attempts, to_grade)


def _compare_versions(served: ServedAssignment, new: Assignment, effect: ChangeEffect) -> None:
    """New times and points move grades at once. What new tests will find cannot be known."""
    old, now = snapshot_of(served).assignment, timezone.now()
    if old.deadline.has_opened(now) != new.deadline.has_opened(now):
        if new.deadline.opens and old.deadline.has_opened(now):
            time = new.deadline.show(new.deadline.opens)
            effect.warnings.append(Message("editing.will_hide", time=time))
        else:
            effect.warnings.append(Message("editing.will_show"))
    hidden = {test.name for test in old.tests if test.hidden}
    if shown := [test.name for test in new.visible.tests if test.name in hidden]:
        effect.warnings.append(Message("editing.will_show_tests", names=shown))
    if marking_digest(old) == marking_digest(new):
        return
    pairs = [(team, _under(new, team)) for team in load_teams(served, None)]
    effect.warnings += _who_sees_hidden(pairs) if served.is_released else []
    for team, changed in pairs:
        for mark in team.marks:
            if mark.override and not mark.person.is_staff and team.points(mark) is not None:
                effect.warnings += _why_no_grade(changed, mark)
    teams = [team for team, _ in pairs]
    count = served.attempt_set.filter(author__role="student").count()
    if _what_runs(old) == _what_runs(new):
        effect.moves += _moves_under(new, teams)
        if count and old.handed_out != new.handed_out:
            effect.warnings.append(Message("editing.new_starter"))
        return
    effect.warnings += [Message("editing.will_rejudge", count=count)] if count else []
    _foresee(old, new, teams, effect)


def _foresee(old: Assignment, new: Assignment, teams: list[Team], effect: ChangeEffect) -> None:
    """The losses that are known before the changed tests have run."""
    moves = list(_moves_under(new, teams))
    effect.moves += [move for move in moves if move.after is None]
    if {test.name for test in new.tests} - {test.name for test in old.tests}:
        moves = list(_moves_under(replace(new, tests=old.tests), teams))
    if names := [move.student for move in moves if move.is_fall and move.after is not None]:
        effect.warnings.append(Message("editing.will_fall", count=len(names), names=names))


def _moves_under(new: Assignment, teams: list[Team]) -> Iterator[Move]:
    for before in teams:
        after = _under(new, before)
        for mark in (each for each in before.marks if not each.person.is_staff):
            if (points := before.points(mark)) != after.points(mark):
                name = name_and_id(mark.person.student)
                yield Move(before.served.name, name, points, after.points(mark))


def _why_no_grade(team: Team, mark: Mark) -> Iterator[Message]:
    if why := team.grade(mark).why_no_points:
        yield Message("results.about", name=name_and_id(mark.person.student), why=why)


def _under(assignment: Assignment, team: Team) -> Team:
    changed = Team(team.served, assignment, team.key)
    changed.marks, changed.attempts = team.marks, team.attempts
    return changed


def _what_runs(assignment: Assignment) -> object:
    """While this stays the same, so does the outcome of all code but the starter."""
    free = {"points": None, "partial": None}
    tests = [({**t.settings, **free}, t.spec and t.spec.digest) for t in assignment.tests]
    return tests, assignment.limits, assignment.label_values


def _teams_after(
    pending: PendingChange, served: ServedAssignment, before: list[Team]
) -> list[Team]:
    edits = pending.marks.get(served, {})
    rows = [mark for team in before for mark in team.marks if mark.person not in pending.removed]
    rows += [Mark(person=p, team=alone(p.key)) for p in pending.added if p.key in edits]
    marks, team_of_person = defaultdict(list), {}
    for row in rows:
        person = pending.edited(row.person) if row.person.pk else row.person
        mark = with_values(row, edits.get(person.key, {}) | {"person": person})
        marks[mark.team].append(mark)
        team_of_person[person.pk] = mark.team
    heirs = {person.pk: heir for person, heir in pending.removed.items()}
    attempts: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in sorted((a for team in before for a in team.attempts), key=lambda a: a.pk):
        if attempt.author_id not in heirs:
            attempts[team_of_person[attempt.author_id]].append(attempt)
        elif heir := heirs[attempt.author_id]:
            attempts[team_of_person[heir.pk]].append(attempt)
    return [Team.of(served, key, members, attempts[key]) for key, members in marks.items()]


def _sight(mark: Mark, old: Team | None, new: Team, names: dict[int, str]) -> Iterator[Message]:
    """Whose code one person gains or loses, and whether they gain or lose the hidden results."""
    about = {"name": name_and_id(mark.person.student), "assignment": new.served.name}
    had, has = ({a.author_id for a in team.attempts} if team else set() for team in (old, new))
    if gained := has - had - {mark.person_id}:
        yield Message("changes.gains_work", others=sorted(map(names.__getitem__, gained)), **about)
    if lost := had - has:
        yield Message("changes.loses_work", others=sorted(map(names.__getitem__, lost)), **about)
    if old and old.attempts and old.sees_hidden != new.sees_hidden:
        if new.sees_hidden:
            yield Message("changes.gains_hidden", **about)
        else:
            yield Message("changes.loses_hidden", **about)


def _sight_of_hidden_results(old: ServedAssignment, new: ServedAssignment) -> Iterator[Message]:
    if not (old.is_released or new.is_released):
        return
    teams = load_teams(old, None, with_attempts=False)
    yield from _who_sees_hidden([(team, Team.of(new, team.key, team.marks, [])) for team in teams])


def _who_sees_hidden(before_and_after: list[tuple[Team, Team]]) -> Iterator[Message]:
    names: dict[bool, list[str]] = defaultdict(list)
    for team, changed in before_and_after:
        if (sees := changed.sees_hidden) != team.sees_hidden:
            authors = [m.person for m in team.marks if m.attempts and m.person.is_counted]
            names[sees] += [name_and_id(each.student) for each in authors]
    if gain := names[True]:
        yield Message("changes.all_gain_hidden", count=len(gain), names=gain)
    if lose := names[False]:
        yield Message("changes.all_lose_hidden", count=len(lose), names=lose)
