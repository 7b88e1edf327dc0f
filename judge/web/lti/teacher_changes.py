"""What a teacher does to a platform, to its courses, and to their columns of grades."""

from django.utils import timezone

from judge.course.students import name_and_id
from judge.messages import Message
from judge.support.errors import InputError
from judge.web.changes import PendingChange
from judge.web.lti.outgoing import origin_of
from judge.web.models import TO_STUDENTS, LtiActivity, LtiCourse, LtiPlatform, LtiScore

State = LtiScore.State
_ADDRESSES = ("login_url", "token_url", "keys_url")
TYPED_FIELDS = ("addresses", "issuer", "client_id", *_ADDRESSES)


def save_platform(pending: PendingChange, platform: LtiPlatform, values: dict[str, str]) -> Message:
    """A new one, or new settings for one that is known."""
    if not all(values[name] for name in TYPED_FIELDS):
        raise InputError(Message("lti.incomplete"))
    require_addresses(values)
    others = LtiPlatform.objects.exclude(pk=platform.pk)
    if others.filter(issuer=values["issuer"], client_id=values["client_id"]).exists():
        raise InputError(Message("lti.platform_known"))
    name = values["addresses"].split()[0]
    if platform.pk:
        pending.set(platform, **values)
        return Message("lti.platform_edited", platform=name)
    pending.writes.append(lambda _: LtiPlatform.objects.create(**values))
    return Message("lti.platform_added", platform=name)


def require_addresses(values: dict[str, str]) -> None:
    for address in (*values["addresses"].split(), *(values[name] for name in _ADDRESSES)):
        origin_of(address)


def remove_platform(pending: PendingChange, platform: LtiPlatform) -> Message:
    pending.warnings += map(_will_unlink, platform.courses.filter(is_linked=True))
    pending.writes.append(lambda _: LtiPlatform.objects.filter(pk=platform.pk).delete())
    return Message("lti.platform_removed", platform=platform.addresses.split()[0])


def link_course(pending: PendingChange, course: LtiCourse) -> Message:
    if not course.is_linked:
        first = Message("lti.will_link", course=course.title, name=course.opened_by)
        again = Message("lti.will_link_again", course=course.title)
        pending.warnings.append(first if course.opened_by else again)
        pending.set(course, is_linked=True, opened_by="")
    return Message("lti.course_linked", course=course.title)


def unlink_course(pending: PendingChange, course: LtiCourse) -> Message:
    pending.warnings += [_will_unlink(course)] if course.is_linked else []
    pending.writes.append(lambda _: LtiCourse.objects.filter(pk=course.pk).delete())
    return Message("lti.course_unlinked", course=course.title)


def _will_unlink(course: LtiCourse) -> Message:
    return Message("lti.will_unlink", course=course.title)


def try_again(activity: LtiActivity) -> None:
    stopped = activity.scores.filter(state__in=(State.REFUSED, State.DIFFERS))
    stopped.update(state=State.WAITING, reason=None)
    LtiPlatform.objects.filter(courses=activity.course).update(paused_until=timezone.now())


def replace_typed(pending: PendingChange, activity: LtiActivity) -> Message:
    """The history keeps what the cells held."""
    pending.served = activity.served
    typed = activity.scores.filter(TO_STUDENTS, state=State.DIFFERS)
    for score in typed.select_related("member__person").order_by("pk"):
        name = name_and_id(score.member.person.student)
        pending.warnings.append(Message("results.about", name=name, why=score.reason))
        pending.set(score, state=State.WAITING, reason=None, own_shares=None)
    pending.details += pending.warnings
    return Message("lti.replacing", activity=activity.title)


def forget_activity(pending: PendingChange, activity: LtiActivity) -> Message:
    pending.served = activity.served
    pending.warnings.append(Message("lti.will_forget", activity=activity.title))
    pending.writes.append(lambda _: LtiActivity.objects.filter(pk=activity.pk).delete())
    return Message("lti.activity_forgotten", activity=activity.title)
