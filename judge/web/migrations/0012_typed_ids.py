"""Two facts that earlier releases did not note, and a plainer name for a table."""

from collections import defaultdict
from typing import Any

from django.db import migrations


def _note_typed_ids(apps: Any, editor: Any) -> None:
    """A launch from a platform left the same entry as the class code did, and a merge moves it."""
    entries = apps.get_model("web", "HistoryEntry").objects.using(editor.connection.alias)
    theirs = entries.filter(person__role="student", person__ltimember=None)
    by_kind = defaultdict(set)
    for person, what in theirs.values_list("person", "what"):
        if isinstance(what, dict):
            by_kind[what["id"]].add(person)
    people = apps.get_model("web", "Person").objects.using(editor.connection.alias)
    for person in list(people.filter(pk__in=by_kind["people.joined"] - by_kind["people.merged"])):
        person.student["typed_own_id"] = True
        person.save(update_fields=["student"])


def _note_hidden_runs(apps: Any, editor: Any) -> None:
    """0.2.0 ran hidden tests before attempts had this column."""
    alias = editor.connection.alias
    marks = apps.get_model("web", "Mark").objects.using(alias)
    unnoted = marks.filter(person__role="student", counting__has_met_hidden=False)
    attempts = apps.get_model("web", "Attempt").objects.using(alias)
    for pk, grade in list(unnoted.values_list("counting", "grade")):
        scores = grade["scores"] if grade else ()
        if any(each["test"].get("hidden") and each["outcome"].get("verdict") for each in scores):
            attempts.filter(pk=pk).update(has_met_hidden=True)


class Migration(migrations.Migration):
    dependencies = (("web", "0011_copied_answers"),)
    operations = (
        migrations.RenameModel("Guess", "LimitedUse"),
        migrations.RunPython(_note_typed_ids),
        migrations.RunPython(_note_hidden_runs),
    )
