from django.db import migrations, models

import judge.web.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("web", "0010_typed_grades"),
    ]

    operations = [
        migrations.AddField(
            model_name="attempt",
            name="is_compared",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="attempt",
            name="original",
            field=judge.web.models.fields.RecordField(null=True),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                condition=models.Q(("is_compared", False)),
                fields=["received_at"],
                name="uncompared",
            ),
        ),
    ]
