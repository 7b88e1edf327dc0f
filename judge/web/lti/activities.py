"""An assignment as the platform has it: offering it by deep linking, and finding it again."""

import secrets
from typing import Any

from judge.course.assignment import Assignment
from judge.support.terminal import printable
from judge.web.assignments import snapshot_of
from judge.web.lti.launches import Launch
from judge.web.lti.registration import own_address
from judge.web.lti.signing_key import signed
from judge.web.lti.vocabulary import (
    CLAIM,
    LINKING_CLAIM,
    RESULT_SCOPE,
    VERSION,
    LinkingSettings,
    short,
)
from judge.web.models import ServedAssignment

_PARAMETER = "assignment"
"""A custom parameter, since a student may be able to choose the address of a launch."""
_SECONDS_TO_CHOOSE = 300
"""Canvas accepts no older answer."""


def choices(launch: Launch, linking: LinkingSettings) -> list[tuple[str, Assignment, str]]:
    """Each assignment, with its name and the signed answer that chooses it."""
    platform = launch.course.platform
    answer = {
        "iss": platform.client_id,
        "aud": platform.issuer,
        "nonce": secrets.token_hex(16),
        CLAIM + "deployment_id": launch.claims.deployment,
        CLAIM + "message_type": "LtiDeepLinkingResponse",
        CLAIM + "version": VERSION,
    } | ({} if linking.data is None else {LINKING_CLAIM + "data": linking.data})
    found = []
    for served in ServedAssignment.objects.filter(is_listed=True).order_by("name"):
        assignment = snapshot_of(served).assignment
        items = {LINKING_CLAIM + "content_items": [_item(served.name, assignment)]}
        found.append((served.name, assignment, signed(answer | items, _SECONDS_TO_CHOOSE)))
    return found


def _item(name: str, assignment: Assignment) -> dict[str, Any]:
    item: dict[str, Any] = {
        "type": "ltiResourceLink",
        "title": assignment.title,
        "url": own_address("lti-launch"),
        "custom": {_PARAMETER: name},
    }
    if assignment.max_points:
        item["lineItem"] = {"scoreMaximum": assignment.max_points, "label": assignment.title}
    if opens := assignment.deadline.opens:
        item["available"] = {"startDateTime": opens.isoformat()}
    if due := assignment.deadline.due:
        item["submission"] = {"endDateTime": due.isoformat()}
    return item


def name_in(launch: Launch) -> str:
    """Empty for a link to the whole site."""
    return printable(str(launch.claims.custom.get(_PARAMETER, "")))


def assignment_of(launch: Launch) -> ServedAssignment | None:
    """None if it names none that is served. Its column in the gradebook is remembered."""
    claims = launch.claims
    served = ServedAssignment.objects.filter(name=name_in(launch), is_listed=True).first()
    if served and claims.grades and claims.grades.lineitem:
        title = short(claims.resource.title if claims.resource else "") or served.name
        known = {
            "served": served,
            "title": title,
            "is_readable": RESULT_SCOPE in claims.grades.scope,
        }
        launch.course.activities.update_or_create(defaults=known, line_item=claims.grades.lineitem)
    return served
