"""Who may press Run, and the queue of their trials. A trial that is lost is simply run again."""

from collections.abc import Collection, Mapping
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from judge.messages import Message
from judge.web import new_work
from judge.web.models import Attempt, JudgeHost, Person, ServedAssignment, Trial
from judge.web.refusals import Refusal
from judge.web.teams import Team, team_of
from judge.web.trial_run import TrialResult

MOST_PER_MINUTE = 20
MOST_BYTES = 2 << 20
MOST_TYPED_CHARACTERS = 10_000
_PATIENCE = timedelta(minutes=2)
_KEPT_FOR = timedelta(minutes=10)


def why_no_run(team: Team, person: Person) -> Message | None:
    """Code that met hidden data can leave traces on the machine, and a later run could print them.

    So there is no Run after one's own time, or for somebody who could still use such labels and
    has few attempts. Where attempts are free, Submit is such a run too, and Run adds nothing.
    """
    if person.is_staff:
        return None
    if not team.is_open():
        return Message("editor.run_closed")
    exposed = Attempt.objects.filter(has_met_hidden=True).values("served")
    for served in ServedAssignment.objects.filter(pk__in=exposed, is_listed=True):
        if (other := team_of(served, person)).assignment.attempts and other.is_open():
            return Message("editor.run_after_hidden", title=other.assignment.title)
    return None


def start(team: Team, person: Person, files: Mapping[str, bytes], lines: str) -> Trial:
    """Raises Refusal."""
    if reason := why_no_run(team, person):
        raise Refusal(403, reason)
    if sum(map(len, files.values())) > MOST_BYTES:
        raise Refusal(413, Message("editor.run_too_large", mib=MOST_BYTES >> 20))
    if len(lines) > MOST_TYPED_CHARACTERS:
        raise Refusal(413, Message("editor.call_too_long", most=MOST_TYPED_CHARACTERS))
    with transaction.atomic():
        Person.objects.select_for_update(no_key=True).only("pk").get(pk=person.pk)
        now = timezone.now()
        recent = Trial.objects.filter(person=person, asked_at__gt=now - timedelta(minutes=1))
        if recent.count() >= MOST_PER_MINUTE:
            raise Refusal(429, Message("editor.run_too_often", most=MOST_PER_MINUTE), 60)
        Trial.objects.filter(asked_at__lt=now - _KEPT_FOR).delete()
        new_work.announce()
        owner = {"served": team.served, "person": person, "party": team.key}
        return Trial.objects.create(**owner, asked_at=now, files=dict(files), lines=lines)


def result_of(trial: Trial, person: Person) -> TrialResult | None:
    """None until it is there. Hidden tests may have begun while the trial waited."""
    if trial.result is None:
        is_late = timezone.now() - trial.asked_at > _PATIENCE
        return TrialResult(problem=Message("editor.run_too_busy")) if is_late else None
    reason = why_no_run(team_of(trial.served, person), person)
    return TrialResult(problem=reason) if reason else trial.result


def next_trials(served: Collection[int]) -> dict[str | int, int]:
    """The id of each party's oldest trial that waits."""
    waiting = _unfinished(None).filter(served__in=served, asked_at__gt=timezone.now() - _PATIENCE)
    return dict(waiting.order_by("-asked_at").values_list("party", "pk"))


def claim(host: JudgeHost, pk: int) -> Trial | None:
    """None if another host was quicker."""
    _unfinished(None).filter(pk=pk).update(host=host)
    return _unfinished(host).filter(pk=pk).first()


def give_back(host: JudgeHost, pk: int | None = None) -> None:
    """One trial of this host's, or all of them."""
    (_unfinished(host).filter(pk=pk) if pk else _unfinished(host)).update(host=None)


def finish(trial: Trial, result: TrialResult) -> None:
    Trial.objects.filter(pk=trial.pk).update(result=result, files={})


def _unfinished(host: JudgeHost | None) -> QuerySet[Trial]:
    return Trial.objects.filter(host=host, result=None)
