"""Which of the course's people a platform's member is: at a launch, and for a whole roster."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from judge.course.enrolment import Match, RosterRow
from judge.course.platform_roles import may_sign_in, role_from
from judge.course.students import canonical, may_have_typed_wrong_id, name_and_id, roster_student
from judge.messages import Message
from judge.support.errors import InputError
from judge.web import people, rosters
from judge.web.access_file import Access, hashed
from judge.web.changes import PendingChange, make_unasked
from judge.web.lti.vocabulary import Member, short
from judge.web.models import LtiCourse, LtiMember, Person
from judge.web.refusals import Refusal

_TEST_STUDENT = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"


def person_for(course: LtiCourse, member: Member, is_editing: bool = False) -> Person:
    """Somebody who is not yet known is added. Raises Refusal.

    `is_editing` says that they are adding an activity, which Moodle lets only its teachers do.
    """
    if not member.role:
        raise Refusal(403, Message("lti.no_role"))
    on_platform = LtiMember.objects.filter(course__platform=course.platform_id)
    known = on_platform.filter(subject=member.user_id).first()
    person = known.person if known else _match_or_add(course, member, is_editing)
    if on_platform.filter(person=person).exists() and not known:
        raise Refusal(403, Message("lti.account_taken"))
    if person.is_withdrawn:
        raise Refusal(403, Message("lti.withdrawn"))
    if not may_sign_in(member.role, person.role):
        raise Refusal(403, Message("lti.higher_role"))
    course.members.get_or_create(subject=member.user_id, defaults={"person": person})
    return person


def _match_or_add(course: LtiCourse, member: Member, is_editing: bool) -> Person:
    try:
        [(row, match)] = _matched(course, [member])
    except InputError:  # Its message names other people.
        raise Refusal(409, Message("lti.unsure")) from None
    if match is None:
        row = _with_role(row, None, _is_moodle(course, member) and not is_editing)
        return people.admit(row.student, Access.new())
    is_in_doubt = may_have_typed_wrong_id(match.student, row.student.name)
    # Other ids come from a teacher, so only a teacher takes them away.
    if not match.is_sure or (is_in_doubt and match.student.aliases):
        raise Refusal(409, Message("lti.unsure"))
    if is_in_doubt:
        make_unasked(lambda pending: people.free_id(pending, match.student, row.student))
        return _match_or_add(course, member, is_editing)
    return Person.objects.get(key=match.student.key)


def follow_roster(pending: PendingChange, course: LtiCourse, members: Sequence[Member]) -> Message:
    """As an uploaded roster would, and it remembers who each member is."""
    on_platform = LtiMember.objects.filter(course__platform=course.platform_id)
    known = {each.subject: each.person for each in on_platform.select_related("person")}
    active = {
        each.user_id: each
        for each in members
        if each.role and each.status == "Active" and _TEST_STUDENT not in each.roles
    }
    matched: dict[str, tuple[RosterRow, Match | None]] = {}
    for member in active.values():
        if person := known.get(member.user_id):
            # Users can edit their own ids in some platforms, so no new id is taken from these rows.
            row = _row(course, member)
            stated = replace(person.student, name=row.student.name, role=row.student.role)
            matched[member.user_id] = RosterRow(stated, row.given), Match(person.student)
    new = {subject: each for subject, each in active.items() if subject not in known}
    rows = _matched(course, list(new.values()))
    taken = {person.key for person in known.values()}
    uses = Counter(canonical(row.student.id) for row, _ in rows)
    for subject, (row, match) in zip(new, rows, strict=True):
        if uses[canonical(row.student.id)] > 1 or (match and match.student.key in taken):
            pending.warnings.append(Message("lti.row_left_out", row=name_and_id(row.student)))
        else:
            matched[subject] = row, match
            taken |= {match.student.key} if match else set()
    stated_rows = [
        (_with_role(row, match, _is_moodle(course, active[subject])), match)
        for subject, (row, match) in matched.items()
    ]
    found = zip(matched, rosters.apply_rows(pending, stated_rows), strict=True)
    here, changed = set(course.members.values_list("subject", flat=True)), len(pending.edits)
    if unknown := [
        (subject, person) for subject, person in found if person and subject not in here
    ]:
        pending.writes.append(lambda _: _remember(course, unknown))
    return Message(
        "lti.roster_fetched", course=course.title, added=len(pending.added), changed=changed
    )


def _is_moodle(course: LtiCourse, member: Member) -> bool:
    """It calls a non-editing teacher a teacher, and lets users type their own ID number."""
    return "/mod/lti/" in course.platform.login_url or bool(member.ext_user_username)


def _with_role(row: RosterRow, match: Match | None, may_be_assistant: bool) -> RosterRow:
    role = role_from(row.student.role, match.student.role if match else None, may_be_assistant)
    return replace(row, student=replace(row.student, role=role))


def _remember(course: LtiCourse, found: Sequence[tuple[str, Person]]) -> None:
    rows = [LtiMember(course=course, subject=subject, person=person) for subject, person in found]
    LtiMember.objects.bulk_create(rows, ignore_conflicts=True)


def _matched(course: LtiCourse, members: Sequence[Member]) -> list[tuple[RosterRow, Match | None]]:
    """In Moodle, a login or an address must agree too."""
    rows = [_row(course, each) for each in members]
    register = rosters.people_like(row.student for row in rows)
    matches = register.match(rows)
    for place, (member, match) in enumerate(zip(members, matches, strict=True)):
        if match and _is_moodle(course, member):
            others = short(member.ext_user_username), short(member.email)
            if not any(match.student in register.holders(id) for id in others):
                matches[place] = replace(match, is_sure=False)
    return list(zip(rows, matches, strict=True))


def _row(course: LtiCourse, member: Member) -> RosterRow:
    """The platform's own id means nothing elsewhere, so it is used only if there is no other."""
    given = member.lis_person_sourcedid, member.ext_user_username, member.email
    # Canvas sends the name of a variable that it has no value for, such as $Person.sourcedId.
    ids = [id for id in dict.fromkeys(map(short, given)) if id and not id.startswith("$")]
    id, *aliases = ids or ["lti-" + hashed(f"{course.platform.issuer} {member.user_id}")[:10]]
    name, email, role = short(member.name), short(member.email), member.role or "student"
    cells = (("email", email),) if email else ()
    student = replace(roster_student(id, name), aliases=tuple(aliases), role=role, cells=cells)
    return RosterRow(student, frozenset({"role", "name"} if name else {"role"}))
