"""Two facts that earlier releases did not note, and a plainer name for a table."""

from typing import Any

from django.db import migrations


def _note_typed_ids(apps: Any, editor: Any) -> None:
    """A launch from a platform left the same entry as the class code did."""
    entries = apps.get_model("web", "HistoryEntry").objects.using(editor.connection.alias)
    joins = entries.filter(person__role="student", person__ltimember=None)
    for entry in list(joins.select_related("person").defer("details")):
        if isinstance(entry.what, dict) and entry.what["id"] == "people.joined":
            entry.person.student["typed_own_id"] = True
            entry.person.save(update_fields=["student"])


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
