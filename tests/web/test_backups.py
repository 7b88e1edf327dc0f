"""A restored site goes on as before, and nobody gets back in by it."""

import zipfile
from dataclasses import replace
from importlib import import_module
from io import BytesIO

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.test import override_settings

from tests.web.in_process import Site, person

# isort: split
from judge.messages import Message
from judge.web import people, storage
from judge.web.access_file import Access, access_on_file, access_path
from judge.web.models import Attempt, Course, HistoryEntry, Person
from tests.course.kit import CHECK, HIDDEN, RIGHT, assignment, write

ROSTER = "id,name,role\nt,T,teacher\nta,A,assistant\nann,Ann,\nbo,Bo,\ncy,Cy,\ndi,Di,\n"
KEYS = {"secret-key": "Secret one", "certificates/x.pem": "Secret two", "lti-key.pem": "Secret 3"}


@pytest.fixture
def site(tmp_path):
    assignment(tmp_path / "course" / "hw1", CHECK)
    with Site(tmp_path / "course", ROSTER) as site:
        write(site.course / "server-data", KEYS)
        yield site


def links():
    return {each.shown_id: access_on_file(each) for each in Person.objects.all()}


def end_some_links(teacher):
    teacher.act(f"/people/{person('ann').pk}/access", withdraw="")
    teacher.act(f"/people/{person('bo').pk}/access")
    teacher.act(f"/people/{person('cy').pk}/delete")


def test_the_students_file_has_no_link_of_the_staff(site):
    teacher = site.user("t")
    teacher.act(f"/people/{person('di').pk}/edit", role="assistant")
    assert list(teacher.table("/people/access.csv")) == ["ann", "bo", "cy"]
    assert list(teacher.table("/people/access.csv?staff")) == ["t", "ta", "di"]


def test_a_restore_gives_no_access_back(site, tmp_path):
    (teacher := site.user("t")).act("/people/class-code")
    storage.back_up(backup := tmp_path / "backup")
    old = links()
    end_some_links(teacher)
    teacher.act(f"/people/{person('ta').pk}/edit", role="student")
    teacher.act("/people/class-code", undo="")
    today = links()

    alerts = storage.restore(backup).alerts
    assert alerts == [
        Message("server.new_links", names=["Cy (cy)"]),
        Message("server.lower_roles", names=["A (ta)"]),
        Message("server.stay_withdrawn", names=["Ann (ann)"]),
    ]
    assert [id for id, access in old.items() if not access.owner()] == ["ann", "bo", "cy"]
    assert links() == today | {"cy": links()["cy"]} and links()["cy"].owner() == person("cy")
    assert (person("ann").is_withdrawn, person("ta").is_staff) == (True, False)
    assert people.class_code(Course.objects.get()) is None
    assert HistoryEntry.objects.get(needs_attention=True).alerts == alerts


def test_a_restore_says_who_stays_in_the_course_against_the_backup(site, tmp_path):
    (teacher := site.user("t")).act(page := f"/people/{person('ann').pk}/access", withdraw="")
    storage.back_up(backup := tmp_path / "backup")
    teacher.act(page)
    assert storage.restore(backup).alerts == [Message("server.stay_active", names=["Ann (ann)"])]
    assert not person("ann").is_withdrawn


def test_a_restore_says_whose_links_it_cannot_list(tmp_path):
    assignment(tmp_path / "course" / "hw1", CHECK)
    with Site(tmp_path / "course", "id,name\nann,Ann\n"):
        storage.back_up(backup := tmp_path / "backup", with_secrets=False)
        old = links()["ann"]
        assert not storage.restore(backup).alerts
    with Site(tmp_path / "course", ""):
        alerts = storage.restore(backup).alerts
        assert alerts == [Message("server.links_not_listed", names=["Ann (ann)"])]
        assert HistoryEntry.objects.get(needs_attention=True).alerts == alerts
        assert (links()["ann"], old.owner()) == (None, person("ann"))


@pytest.mark.parametrize("has_file", [True, False])
def test_only_ended_links_stay_ended_when_the_database_is_lost(site, tmp_path, has_file):
    old = links()
    if not has_file:
        access_path().unlink()
    storage.back_up(backup := tmp_path / "backup")
    end_some_links(site.user("t"))
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM web_course")
    storage.restore(backup)
    assert [id for id, access in old.items() if not access.owner()] == ["ann", "bo", "cy"]
    assert [id for id, access in links().items() if not access] == ([] if has_file else ["di"])


def test_a_spare_machine_follows_a_newer_backup(tmp_path):
    assignment(tmp_path / "course" / "hw1", CHECK)
    with Site(tmp_path / "course", ROSTER) as site:
        storage.back_up(tmp_path / "monday")
        end_some_links(site.user("t"))
        storage.back_up(tmp_path / "tuesday")
        latest = links()
    with Site(tmp_path / "course", ROSTER):
        for day in ("monday", "tuesday"):
            storage.restore(tmp_path / day)
        assert links() == latest


def test_undoing_a_restore_gives_newcomers_their_own_links_again(site, tmp_path):
    storage.back_up(backup := tmp_path / "backup")
    site.user("t").act("/people/add", id="el", name="El", role="student")
    before = links()
    storage.restore(storage.restore(backup).saved)
    assert links() == before


def test_a_new_machine_gets_every_key_and_link(tmp_path):
    assignment(tmp_path / "course" / "hw1", CHECK)
    data = tmp_path / "course" / "server-data"
    with Site(tmp_path / "course", ROSTER):
        write(data, KEYS)
        storage.back_up(backup := tmp_path / "backup")
        before = links()
    assert backup.stat().st_mode & 0o777 == 0o600
    with Site(tmp_path / "course", ROSTER) as site:  # It has made links of its own.
        assert not storage.restore(backup).is_same_site
        with override_settings(SITE_URL="https://copy.invalid"):
            site.restart()
        assert not (data / "lti-key.pem").exists()
        site.restart()
        assert {name: (data / name).read_text() for name in KEYS} == KEYS
        assert links() == before


def test_a_site_keeps_the_keys_that_it_has_renewed(site, tmp_path):
    storage.back_up(backup := tmp_path / "backup")
    newer = {"certificates/x.pem": "Newer", "lti-key.pem": "Newer"}
    write(data := site.course / "server-data", newer)
    storage.restore(backup)
    site.restart()
    assert {name: (data / name).read_text() for name in newer} == newer


def test_an_upgrade_notes_typed_ids_and_hidden_runs(tmp_path):
    assignment(tmp_path / "course" / "hw1", CHECK + HIDDEN)
    with Site(tmp_path / "course", ROSTER) as site:
        el = people.join("el", "El", Access.new())
        people.join("boo", "Bo", Access.new())
        site.user("t").act(f"/people/{person('bo').pk}/merge", other="boo")
        site.submit("ann", RIGHT)
        site.user("t").act("/assignments/hw1/close")
        site.settle()
        Person.objects.filter(pk=el.pk).update(student=replace(el.student, typed_own_id=False))
        Attempt.objects.update(has_met_hidden=False)
        state = MigrationLoader(connection).project_state(("web", "0012_typed_ids"))
        for step in import_module("judge.web.migrations.0012_typed_ids").Migration.operations[1:]:
            step.code(state.apps, connection.schema_editor())
        assert [each.key for each in Person.objects.all() if each.student.typed_own_id] == ["el"]
        assert Attempt.objects.get().has_met_hidden


def test_the_archive_of_a_term_has_no_secret(site):
    with zipfile.ZipFile(BytesIO(site.user("t").get("/term/archive.zip").getvalue())) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    secrets = [*KEYS.values(), *(secret for access in links().values() for secret in access)]
    assert not [secret for secret in secrets if secret.encode() in content]
