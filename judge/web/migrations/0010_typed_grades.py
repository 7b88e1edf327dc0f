"""The outbox remembers what it has sent, and an ended term remembers which key it used."""

from typing import Any

from django.db import migrations, models

import judge.web.models.fields


def _note_sent_grades(apps: Any, editor: Any) -> None:
    """If the last request was not accepted, the cell may hold any earlier grade of ours."""
    scores = apps.get_model("web", "LtiScore").objects.using(editor.connection.alias)
    scores.exclude(tried_at=None).exclude(state="sent").update(own_shares=None)
    for pk, grade in list(scores.filter(state="sent").values_list("pk", "grade")):
        if grade:
            scores.filter(pk=pk).update(own_shares=[grade["points"] / grade["total"]])


class Migration(migrations.Migration):
    dependencies = [
        ("web", "0009_lti"),
    ]

    operations = [
        migrations.AddField(
            model_name="endedterm",
            name="key_check",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="ltiactivity",
            name="is_readable",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="ltiscore",
            name="own_shares",
            field=judge.web.models.fields.RecordField(default=list, null=True),
        ),
        migrations.AlterField(
            model_name="ltiscore",
            name="state",
            field=models.TextField(
                choices=[
                    ("none", "None"),
                    ("held", "Held"),
                    ("waiting", "Waiting"),
                    ("sent", "Sent"),
                    ("refused", "Refused"),
                    ("differs", "Differs"),
                ],
                db_index=True,
                default="none",
            ),
        ),
        migrations.RunPython(_note_sent_grades),
    ]
