import django.db.models.deletion
from django.db import migrations, models

import judge.web.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField()),
                ("received_at", models.DateTimeField()),
                ("size_bytes", models.IntegerField()),
                (
                    "state",
                    models.TextField(
                        choices=[("queued", "Queued"), ("judging", "Judging"), ("done", "Done")],
                        default="queued",
                    ),
                ),
                ("is_refunded", models.BooleanField(default=False)),
                ("result", judge.web.models.RecordField()),
                ("known", judge.web.models.RecordField(default=dict)),
                ("keys", judge.web.models.RecordField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Course",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("judge", judge.web.models.RecordField(default=dict)),
                ("pseudonym_secret", models.TextField(default=judge.web.models._secret)),
                ("joining", models.TextField(blank=True, default=judge.web.models._secret)),
            ],
        ),
        migrations.CreateModel(
            name="Guess",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address", models.TextField()),
                ("kind", models.TextField()),
                ("at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Homework",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField(unique=True)),
                ("is_listed", models.BooleanField(default=True)),
                ("version", models.IntegerField(default=0)),
                ("digest", models.TextField()),
                ("is_closed", models.BooleanField(default=False)),
                ("is_released", models.BooleanField(default=False)),
                ("rejudged_at", models.DateTimeField(null=True)),
                ("rejudged_for", judge.web.models.RecordField(default=list)),
                ("revision", models.IntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField(unique=True)),
                ("student", judge.web.models.RecordField()),
                ("shown_id", models.TextField()),
                ("name", models.TextField()),
                ("role", models.TextField()),
                ("group", models.TextField()),
                ("team", models.TextField(db_index=True)),
                ("link_hash", models.TextField(null=True, unique=True)),
                ("token_hash", models.TextField(null=True, unique=True)),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("cores", models.IntegerField()),
                ("seen_at", models.DateTimeField()),
                ("refusal", models.TextField(default="")),
                ("is_servers_own", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("message", models.TextField()),
                (
                    "attempt",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="web.attempt"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Code",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("files", judge.web.models.RecordField()),
                (
                    "attempt",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="web.attempt"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="attempt",
            name="homework",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, to="web.homework"
            ),
        ),
        migrations.CreateModel(
            name="Leaderboard",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.TextField()),
                ("revision", models.IntegerField()),
                ("references", judge.web.models.RecordField(default=dict)),
                ("public", judge.web.models.RecordField()),
                ("final", judge.web.models.RecordField()),
                (
                    "homework",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="web.homework"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="attempt",
            name="author",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="web.person"),
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("content", models.BinaryField()),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="web.attempt",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Detail",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("fault", judge.web.models.RecordField(null=True)),
                ("picture", models.BinaryField(null=True)),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="details",
                        to="web.attempt",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("attempt", "key"), name="one_detail")
                ],
            },
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("extension", models.DateTimeField(null=True)),
                ("override", judge.web.models.RecordField(null=True)),
                ("override_by", models.TextField(default="")),
                ("stale_at", models.DateTimeField(db_index=True, null=True)),
                ("grade", judge.web.models.RecordField(null=True)),
                ("points", models.FloatField(null=True)),
                ("is_final", models.BooleanField(default=True)),
                ("verdict", models.TextField(default="")),
                ("trouble", models.TextField(default="")),
                ("attempts", models.IntegerField(default=0)),
                ("last_at", models.DateTimeField(null=True)),
                ("grade_before", judge.web.models.RecordField(null=True)),
                ("change", judge.web.models.RecordField(null=True)),
                (
                    "counting",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="web.attempt",
                    ),
                ),
                (
                    "homework",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="web.homework",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="web.person"),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("person", "homework"), name="one_mark")
                ],
            },
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("test", models.TextField(blank=True)),
                (
                    "priority",
                    models.IntegerField(
                        choices=[
                            (0, "checks"),
                            (1, "runs"),
                            (2, "runs that wait for a check"),
                            (3, "hidden tests"),
                            (4, "rejudges"),
                        ]
                    ),
                ),
                ("team", models.TextField()),
                ("turn", models.IntegerField(default=0)),
                ("tries", models.IntegerField(default=0)),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tasks",
                        to="web.attempt",
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="web.worker",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["worker", "priority", "turn", "attempt", "id"],
                        name="web_task_worker__8cfd6a_idx",
                    )
                ],
            },
        ),
    ]
