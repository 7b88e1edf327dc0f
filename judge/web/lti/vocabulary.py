"""The names and shapes that the standard gives to what a platform sends."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

from judge.course.students import Role
from judge.support.terminal import printable

VERSION = "1.3.0"
CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
LINKING_CLAIM = "https://purl.imsglobal.org/spec/lti-dl/claim/"
SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
RESULT_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly"
ROSTER_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
_COURSE_ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership"

Identifier = Annotated[str, Meta(pattern=r"\A[ -~]{1,255}\Z")]
Address = Annotated[str, Meta(pattern=r"\A[!-~]{1,2000}\Z")]


class Member(Struct):
    """A person, as a platform's roster has them."""

    user_id: Identifier
    roles: list[str] = []
    status: str = "Active"
    name: str | None = None
    email: str | None = None
    lis_person_sourcedid: str | None = None
    ext_user_username: str | None = None
    """Moodle's login name."""

    @property
    def role(self) -> Role | None:
        """The lowest that they have in the course. A role in the institution counts for nothing.

        >>> Member("1", ["Instructor", _COURSE_ROLE + "/Instructor#TeachingAssistant"]).role
        'assistant'
        """
        roles = {each.removeprefix(_COURSE_ROLE).lstrip("#/") for each in self.roles}
        if any(each.partition("#")[0] == "Learner" for each in roles):
            return "student"
        if any(each.startswith("Instructor#TeachingAssistant") for each in roles):
            return "assistant"
        return "teacher" if "Instructor" in roles else None


class RosterPage(Struct):
    members: list[Member]


class Titled(Struct):
    id: Identifier
    title: str | None = None


class GradeService(Struct):
    lineitem: Address | None = None
    scope: list[str] = []


class Cell(Struct):
    """One student's, in a column of the platform's gradebook."""

    user_id: str | int = field(name="userId")
    points: float | None = field(name="resultScore", default=None)
    total: float | None = field(name="resultMaximum", default=None)


class RosterService(Struct):
    context_memberships_url: Address


class LinkingSettings(Struct):
    deep_link_return_url: Address
    data: Any = None


class LaunchClaims(Struct, kw_only=True):
    sub: Identifier
    nonce: str
    name: str | None = None
    email: str | None = None
    message_type: str = field(name=CLAIM + "message_type")
    version: str = field(name=CLAIM + "version")
    deployment: Identifier = field(name=CLAIM + "deployment_id")
    roles: list[str] = field(name=CLAIM + "roles")
    context: Titled = field(name=CLAIM + "context")
    resource: Titled | None = field(name=CLAIM + "resource_link", default=None)
    custom: dict[str, Any] = field(name=CLAIM + "custom", default_factory=dict)
    lis: dict[str, Any] = field(name=CLAIM + "lis", default_factory=dict)
    ext: dict[str, Any] = field(name=CLAIM + "ext", default_factory=dict)
    grades: GradeService | None = field(
        name="https://purl.imsglobal.org/spec/lti-ags/claim/endpoint", default=None
    )
    roster: RosterService | None = field(
        name="https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice", default=None
    )
    linking: LinkingSettings | None = field(
        name=LINKING_CLAIM + "deep_linking_settings", default=None
    )

    @property
    def member(self) -> Member:
        return Member(
            self.sub,
            self.roles,
            name=self.name,
            email=self.email,
            lis_person_sourcedid=str(self.lis.get("person_sourcedid") or ""),
            ext_user_username=str(self.ext.get("user_username") or ""),
        )


def short(text: str | None) -> str:
    """A platform's words, as one line that is safe to store and to show."""
    return " ".join(printable(text or "").split())[:100]
