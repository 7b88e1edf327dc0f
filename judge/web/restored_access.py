"""A restore takes back work and grades. It never gives back access that has been ended.

The backup may be older than the database or newer, so an ending that either knows of holds.
"""

import secrets
from collections.abc import Collection
from dataclasses import replace

from judge.course.students import is_below, name_and_id
from judge.messages import Message
from judge.web import access_file
from judge.web.access_file import Access
from judge.web.models import Course, LtiCourse, Person


class AccessToday:
    """Who can sign in before a restore. If the database is lost, the files still know a part."""

    def __init__(self, has_database: bool) -> None:
        people = Person.objects.all() if has_database else Person.objects.none()
        self._people = {(person.pk, person.key): person for person in people}
        self._joining = Course.objects.get().joining if has_database else None
        self._linked = set(_linked_courses(None)) if has_database else None
        self._on_file, self._ended = access_file.secrets_on_file(), access_file.ended_hashes()

    def is_same_site(self, backup: str) -> bool:
        """`backup` is the alias of its database."""
        known = {*self._on_file, *self._ended, *(each.link_hash for each in self._people.values())}
        links = Person.objects.using(backup).values_list("link_hash", flat=True)
        return not known.isdisjoint(filter(None, links))

    def apply_to(
        self, backup: str, its_ended: Collection[str] | None
    ) -> tuple[list[Access], list[Message]]:
        """Change a backup of the same site. Give the new links, and what a teacher must be told.

        `its_ended` is None if the backup does not say. Only the links on file are trusted then.
        """
        ended = self._ended.union(its_ended or ())
        new, renewed, lowered = [], [], []
        withdrawn: list[str] = []
        active: list[str] = []
        for person in list(Person.objects.using(backup).order_by("pk")):
            link, role, name = person.link_hash, person.role, name_and_id(person.student)
            today = self._people.get((person.pk, person.key))
            if today and is_below(lower := today.student.role, role):
                person.student, person.role = replace(person.student, role=lower), lower
                lowered.append(name)
            if today and today.link_hash not in ended:
                if today.is_withdrawn != person.is_withdrawn:
                    (withdrawn if today.is_withdrawn else active).append(name)
                person.link_hash, person.token_hash = today.link_hash, today.token_hash
            elif link in ended or (link and its_ended is None and link not in self._on_file):
                new.append(access := Access.new())
                person.link_hash = access.hashes["link_hash"]
                person.token_hash = access.hashes["token_hash"]
                renewed.append(name)
            if (person.link_hash, person.role) != (link, role):
                person.save(using=backup)
        self._end_ways_to_join(backup)
        alerts = [
            Message("server.new_links", names=renewed),
            Message("server.lower_roles", names=lowered),
            Message("server.stay_withdrawn", names=withdrawn),
            Message("server.stay_active", names=active),
        ]
        return new, [alert for alert in alerts if alert.args["names"]]

    def unlisted(self, backup: str, new_secrets: Collection[str]) -> list[Message]:
        """Tell of the links that work, but that neither the backup nor a file here can show."""
        known = {None, *self._on_file, *map(access_file.hashed, new_secrets)}
        people = Person.objects.using(backup).order_by("pk")
        names = [name_and_id(each.student) for each in people if each.link_hash not in known]
        return [Message("server.links_not_listed", names=names)] if names else []

    def _end_ways_to_join(self, backup: str) -> None:
        course = Course.objects.using(backup).get()
        if self._joining is not None and self._joining != course.joining:  # One was ended.
            course.joining = self._joining and course.joining and secrets.token_hex(16)
            course.save(using=backup)
        if self._linked is not None:
            removed = [pk for who, pk in _linked_courses(backup).items() if who not in self._linked]
            LtiCourse.objects.using(backup).filter(pk__in=removed).update(is_linked=False)


def _linked_courses(alias: str | None) -> dict[tuple[str, ...], int]:
    """The id of each one's row, by what its platform calls it."""
    rows = LtiCourse.objects.using(alias).filter(is_linked=True)
    names = "platform__issuer", "platform__client_id", "deployment", "context"
    return {tuple(who): pk for pk, *who in rows.values_list("pk", *names)}
