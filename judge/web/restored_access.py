"""A restore takes back work and grades. It never gives back access that has been ended.

The backup may be older than the database or newer, so an ending that either knows of holds.
"""

import secrets
from collections.abc import Collection
from dataclasses import replace
from typing import get_args

from judge.course.students import Role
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
        self, backup: str, its_secrets: Collection[str], its_ended: Collection[str]
    ) -> dict[Person, Access]:
        """Change a backup of the same site. Give those who need a new link, with that link."""
        ended = self._ended.union(its_ended)
        working = {*self._on_file, *map(access_file.hashed, its_secrets)} - ended
        renewed = {}
        for person in list(Person.objects.using(backup).order_by("pk")):
            before = person.link_hash, person.role
            if today := self._people.get((person.pk, person.key)):
                role = min(person.student.role, today.student.role, key=get_args(Role).index)
                person.student, person.role = replace(person.student, role=role), role
            if today and today.link_hash not in ended:
                person.link_hash, person.token_hash = today.link_hash, today.token_hash
            elif person.link_hash and person.link_hash not in working:
                renewed[person] = access = Access.new()
                person.link_hash = access.hashes["link_hash"]
                person.token_hash = access.hashes["token_hash"]
            if (person.link_hash, person.role) != before:
                person.save(using=backup)
        course = Course.objects.using(backup).get()
        if self._joining is not None and self._joining != course.joining:  # One was ended.
            course.joining = self._joining and course.joining and secrets.token_hex(16)
            course.save(using=backup)
        if self._linked is not None:
            removed = [pk for who, pk in _linked_courses(backup).items() if who not in self._linked]
            LtiCourse.objects.using(backup).filter(pk__in=removed).update(is_linked=False)
        return renewed


def _linked_courses(alias: str | None) -> dict[tuple[str, ...], int]:
    """The id of each one's row, by what its platform calls it."""
    rows = LtiCourse.objects.using(alias).filter(is_linked=True)
    names = "platform__issuer", "platform__client_id", "deployment", "context"
    return {tuple(who): pk for pk, *who in rows.values_list("pk", *names)}
