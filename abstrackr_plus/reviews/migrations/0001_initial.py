import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import abstrackr_plus.reviews.models.archives
import abstrackr_plus.reviews.models.full_text
import abstrackr_plus.reviews.models.imports
import abstrackr_plus.reviews.models.team


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Citation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source_id", models.TextField(blank=True)),
                ("title", models.TextField(blank=True)),
                ("abstract", models.TextField(blank=True)),
                ("authors", models.JSONField(default=list)),
                ("journal", models.TextField(blank=True)),
                ("year", models.PositiveSmallIntegerField(null=True)),
                ("volume", models.TextField(blank=True)),
                ("issue", models.TextField(blank=True)),
                ("pages", models.TextField(blank=True)),
                ("doi", models.TextField(blank=True)),
                ("pmid", models.TextField(blank=True)),
                ("keywords", models.JSONField(default=list)),
                ("publication_types", models.JSONField(default=list)),
                ("language", models.TextField(blank=True)),
                ("url", models.TextField(blank=True)),
                ("notes", models.TextField(blank=True)),
                (
                    "design",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("trial", "Randomised trial"),
                            ("review", "Systematic review"),
                            ("other", "Other design"),
                        ],
                        max_length=8,
                    ),
                ),
                ("design_score", models.FloatField(null=True)),
                (
                    "duplicate_of",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="duplicates",
                        to="reviews.citation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=500)),
                ("question", models.TextField(blank=True, max_length=50000)),
                (
                    "inclusion",
                    models.TextField(blank=True, max_length=50000, verbose_name="inclusion criteria"),
                ),
                (
                    "exclusion",
                    models.TextField(blank=True, max_length=50000, verbose_name="exclusion criteria"),
                ),
                (
                    "strategy",
                    models.CharField(
                        choices=[
                            ("relevant", "Most likely relevant"),
                            ("uncertain", "Most uncertain"),
                            ("terms", "Labelled terms"),
                            ("rocchio", "Rocchio"),
                            ("bm25", "BM25"),
                            ("random", "Random"),
                        ],
                        default="relevant",
                        max_length=12,
                        verbose_name="order",
                    ),
                ),
                (
                    "policy",
                    models.CharField(
                        choices=[("single", "Single"), ("targeted", "Targeted"), ("dual", "Dual")],
                        default="single",
                        max_length=12,
                    ),
                ),
                (
                    "full_text_policy",
                    models.CharField(
                        choices=[("dual", "Dual"), ("single", "Single")],
                        default="dual",
                        max_length=12,
                        verbose_name="full-text policy",
                    ),
                ),
                (
                    "forbid_novice_pairs",
                    models.BooleanField(default=False, verbose_name="never pair two novices"),
                ),
                (
                    "recall_target",
                    models.FloatField(
                        default=0.95,
                        validators=[
                            django.core.validators.MinValueValidator(0.5),
                            django.core.validators.MaxValueValidator(0.99),
                        ],
                    ),
                ),
                (
                    "stopping_rule",
                    models.CharField(
                        choices=[("conservative", "Conservative"), ("calibrated", "Calibrated")],
                        default="conservative",
                        max_length=12,
                    ),
                ),
                ("piloting", models.BooleanField(default=False, editable=False)),
                ("is_sample", models.BooleanField(default=False, editable=False)),
                ("corpus_key", models.UUIDField(default=uuid.uuid4, editable=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("stopped_at", models.DateTimeField(editable=False, null=True)),
                ("deleted_at", models.DateTimeField(editable=False, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="BorrowedFields",
            fields=[
                (
                    "citation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="borrowed",
                        serialize=False,
                        to="reviews.citation",
                    ),
                ),
                ("own", models.JSONField()),
                ("taken", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Embedding",
            fields=[
                (
                    "citation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="reviews.citation",
                    ),
                ),
                ("digest", models.BinaryField()),
                ("vector", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Comparison",
            fields=[
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        editable=False,
                        max_length=8,
                    ),
                ),
                ("requested", models.BooleanField(default=True, editable=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("claim", models.UUIDField(editable=False, null=True)),
                ("claimed_until", models.DateTimeField(editable=False, null=True)),
                ("progress", models.FloatField(default=0, editable=False)),
                ("error", models.TextField(blank=True, editable=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("finished_at", models.DateTimeField(editable=False, null=True)),
                (
                    "review",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="reviews.review",
                    ),
                ),
                ("citations", models.PositiveIntegerField(default=0)),
                ("found_at", models.JSONField(default=list)),
                ("features", models.JSONField(default=list)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="EmbeddingRun",
            fields=[
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        editable=False,
                        max_length=8,
                    ),
                ),
                ("requested", models.BooleanField(default=True, editable=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("claim", models.UUIDField(editable=False, null=True)),
                ("claimed_until", models.DateTimeField(editable=False, null=True)),
                ("progress", models.FloatField(default=0, editable=False)),
                ("error", models.TextField(blank=True, editable=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("finished_at", models.DateTimeField(editable=False, null=True)),
                (
                    "review",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="reviews.review",
                    ),
                ),
                ("model", models.TextField()),
                ("corpus_key", models.UUIDField()),
                ("protocol", models.TextField()),
                ("fingerprint", models.TextField(blank=True)),
                ("last_citation", models.BigIntegerField(default=0)),
                ("embedded", models.PositiveIntegerField(default=0)),
                ("ready", models.BooleanField(default=False)),
                ("protocol_vector", models.BinaryField(default=bytes)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Purge",
            fields=[
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        editable=False,
                        max_length=8,
                    ),
                ),
                ("requested", models.BooleanField(default=True, editable=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("claim", models.UUIDField(editable=False, null=True)),
                ("claimed_until", models.DateTimeField(editable=False, null=True)),
                ("progress", models.FloatField(default=0, editable=False)),
                ("error", models.TextField(blank=True, editable=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("finished_at", models.DateTimeField(editable=False, null=True)),
                (
                    "review",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="purge",
                        serialize=False,
                        to="reviews.review",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Reranking",
            fields=[
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        editable=False,
                        max_length=8,
                    ),
                ),
                ("requested", models.BooleanField(default=True, editable=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("claim", models.UUIDField(editable=False, null=True)),
                ("claimed_until", models.DateTimeField(editable=False, null=True)),
                ("progress", models.FloatField(default=0, editable=False)),
                ("error", models.TextField(blank=True, editable=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("finished_at", models.DateTimeField(editable=False, null=True)),
                (
                    "review",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="reranking",
                        serialize=False,
                        to="reviews.review",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="SearchIndexing",
            fields=[
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        editable=False,
                        max_length=8,
                    ),
                ),
                ("requested", models.BooleanField(default=True, editable=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("claim", models.UUIDField(editable=False, null=True)),
                ("claimed_until", models.DateTimeField(editable=False, null=True)),
                ("progress", models.FloatField(default=0, editable=False)),
                ("error", models.TextField(blank=True, editable=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("finished_at", models.DateTimeField(editable=False, null=True)),
                (
                    "review",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="reviews.review",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="citation",
            name="review",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="citations", to="reviews.review"
            ),
        ),
        migrations.CreateModel(
            name="ArchiveImport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        editable=False,
                        max_length=8,
                    ),
                ),
                ("requested", models.BooleanField(default=True, editable=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("claim", models.UUIDField(editable=False, null=True)),
                ("claimed_until", models.DateTimeField(editable=False, null=True)),
                ("progress", models.FloatField(default=0, editable=False)),
                ("error", models.TextField(blank=True, editable=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("finished_at", models.DateTimeField(editable=False, null=True)),
                ("name", models.TextField()),
                (
                    "file",
                    models.FileField(
                        blank=True, upload_to=abstrackr_plus.reviews.models.archives.archive_path
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="archive_imports",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="reviews.review",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Criteria",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("question", models.TextField(blank=True)),
                ("inclusion", models.TextField(blank=True)),
                ("exclusion", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="criteria_versions",
                        to="reviews.review",
                    ),
                ),
            ],
            options={
                "ordering": ["-version"],
            },
        ),
        migrations.CreateModel(
            name="ExclusionReason",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.CharField(max_length=200)),
                ("position", models.PositiveIntegerField(default=0)),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exclusion_reasons",
                        to="reviews.review",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        editable=False,
                        max_length=8,
                    ),
                ),
                ("requested", models.BooleanField(default=True, editable=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("claim", models.UUIDField(editable=False, null=True)),
                ("claimed_until", models.DateTimeField(editable=False, null=True)),
                ("progress", models.FloatField(default=0, editable=False)),
                ("error", models.TextField(blank=True, editable=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("finished_at", models.DateTimeField(editable=False, null=True)),
                ("name", models.TextField()),
                (
                    "file",
                    models.FileField(blank=True, upload_to=abstrackr_plus.reviews.models.imports.upload_path),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("database", "A database"),
                            ("register", "A trial register"),
                            ("other", "Other, such as reference lists or experts"),
                        ],
                        default="database",
                        max_length=10,
                        verbose_name="source",
                    ),
                ),
                ("database", models.CharField(blank=True, max_length=200)),
                ("search_date", models.DateField(blank=True, null=True)),
                ("search_string", models.TextField(blank=True, max_length=200000)),
                ("update_number", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("with_decisions", models.BooleanField(default=False)),
                ("known_relevant", models.BooleanField(default=False)),
                ("needs_mapping", models.BooleanField(default=False)),
                ("preview", models.JSONField(blank=True, default=dict)),
                ("mapping", models.JSONField(blank=True, default=dict)),
                ("decision_columns", models.JSONField(blank=True, default=list)),
                ("turn", models.PositiveIntegerField(editable=False, null=True)),
                ("admitted_at", models.DateTimeField(editable=False, null=True)),
                ("undone_at", models.DateTimeField(editable=False, null=True)),
                ("format", models.CharField(blank=True, max_length=100)),
                ("seen", models.PositiveIntegerField(default=0)),
                ("skipped_count", models.PositiveIntegerField(default=0)),
                ("merged_count", models.PositiveIntegerField(default=0)),
                ("doubtful_count", models.PositiveIntegerField(default=0)),
                ("without_abstract", models.PositiveIntegerField(default=0)),
                ("decision_count", models.PositiveIntegerField(default=0)),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imports",
                        to="reviews.review",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="citation",
            name="imported_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="citations", to="reviews.import"
            ),
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("email", models.EmailField(blank=True, max_length=254)),
                (
                    "role",
                    models.CharField(
                        choices=[("lead", "Lead"), ("reviewer", "Reviewer"), ("viewer", "Viewer")],
                        default="reviewer",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "expires_at",
                    models.DateTimeField(
                        default=abstrackr_plus.reviews.models.team.invitation_expiry, editable=False
                    ),
                ),
                ("closed_at", models.DateTimeField(editable=False, null=True)),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="reviews.review",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("lead", "Lead"), ("reviewer", "Reviewer"), ("viewer", "Viewer")],
                        default="reviewer",
                        max_length=10,
                    ),
                ),
                (
                    "expertise",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="Reviews done before. 0 is a novice.",
                        validators=[django.core.validators.MaxValueValidator(1000)],
                    ),
                ),
                (
                    "share",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Percent of the team's readings. Leave it empty for no limit.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="workload share",
                    ),
                ),
                (
                    "quota",
                    models.PositiveIntegerField(blank=True, help_text="Citations to screen.", null=True),
                ),
                ("due", models.DateField(blank=True, null=True, verbose_name="due date")),
                (
                    "settles",
                    models.BooleanField(
                        default=False,
                        help_text="Sees others' conflicts and settles them. Leads always do.",
                        verbose_name="settles conflicts",
                    ),
                ),
                ("has_screened", models.BooleanField(default=False, editable=False)),
                ("looking", models.BooleanField(default=False, editable=False)),
                ("sighted_until", models.DateTimeField(editable=False, null=True)),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("left_at", models.DateTimeField(editable=False, null=True)),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="reviews.review",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="import",
            name="member",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="reviews.member",
            ),
        ),
        migrations.CreateModel(
            name="FullText",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        editable=False,
                        max_length=8,
                    ),
                ),
                ("requested", models.BooleanField(default=True, editable=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("claim", models.UUIDField(editable=False, null=True)),
                ("claimed_until", models.DateTimeField(editable=False, null=True)),
                ("progress", models.FloatField(default=0, editable=False)),
                ("error", models.TextField(blank=True, editable=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("finished_at", models.DateTimeField(editable=False, null=True)),
                ("name", models.TextField()),
                ("file", models.FileField(upload_to=abstrackr_plus.reviews.models.full_text.pdf_path)),
                ("size", models.PositiveBigIntegerField()),
                ("digest", models.CharField(max_length=64)),
                ("by_hand", models.BooleanField(default=False)),
                ("matched_by", models.CharField(blank=True, max_length=100)),
                ("pages", models.PositiveIntegerField(default=0)),
                ("text", models.TextField(blank=True)),
                (
                    "citation",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="full_text",
                        to="reviews.citation",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="full_texts",
                        to="reviews.review",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.member"
                    ),
                ),
            ],
            options={
                "verbose_name": "PDF",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="FailedRetrieval",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=500)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "citation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="failed_retrieval",
                        to="reviews.citation",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.member"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=30)),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="reviews.review",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="reviews.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Merge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "citation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="merge",
                        to="reviews.citation",
                    ),
                ),
                (
                    "into",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.citation"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="reviews.member",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="merges",
                        to="reviews.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[("abstract", "Title and abstract"), ("full_text", "Full text")],
                        default="abstract",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("text", models.TextField(max_length=20000)),
                (
                    "citation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="reviews.citation"
                    ),
                ),
                (
                    "counts_for",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="reviews.citation",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="notes",
                        to="reviews.member",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="reviews.review",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Pair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField()),
                ("different", models.BooleanField(default=False)),
                (
                    "earlier",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.citation"
                    ),
                ),
                (
                    "later",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.citation"
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pairs", to="reviews.review"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PendingDecision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("screener", models.TextField()),
                (
                    "label",
                    models.CharField(
                        choices=[
                            ("relevant", "Relevant"),
                            ("borderline", "Borderline"),
                            ("irrelevant", "Irrelevant"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "citation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.citation"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pending_decisions",
                        to="reviews.import",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Pilot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("size", models.PositiveIntegerField()),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "criteria",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="reviews.criteria"
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pilots",
                        to="reviews.review",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="PossibleMatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField()),
                (
                    "citation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.citation"
                    ),
                ),
                (
                    "pdf",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="possible_matches",
                        to="reviews.fulltext",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="PubmedFill",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        editable=False,
                        max_length=8,
                    ),
                ),
                ("requested", models.BooleanField(default=True, editable=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("claim", models.UUIDField(editable=False, null=True)),
                ("claimed_until", models.DateTimeField(editable=False, null=True)),
                ("progress", models.FloatField(default=0, editable=False)),
                ("error", models.TextField(blank=True, editable=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("finished_at", models.DateTimeField(editable=False, null=True)),
                ("last_citation_id", models.BigIntegerField(default=0)),
                ("looked_up", models.PositiveIntegerField(default=0)),
                ("not_found", models.PositiveIntegerField(default=0)),
                ("abstracts_filled", models.PositiveIntegerField(default=0)),
                ("keywords_filled", models.PositiveIntegerField(default=0)),
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="fill", to="reviews.import"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Ranking",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "strategy",
                    models.CharField(
                        choices=[
                            ("relevant", "Most likely relevant"),
                            ("uncertain", "Most uncertain"),
                            ("terms", "Labelled terms"),
                            ("rocchio", "Rocchio"),
                            ("bm25", "BM25"),
                            ("random", "Random"),
                        ],
                        max_length=12,
                    ),
                ),
                ("model", models.CharField(max_length=100)),
                ("features", models.JSONField(default=list)),
                ("decisions", models.PositiveIntegerField()),
                ("head", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rankings",
                        to="reviews.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[("abstract", "Title and abstract"), ("full_text", "Full text")],
                        default="abstract",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("screener", models.TextField(blank=True)),
                (
                    "label",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("relevant", "Relevant"),
                            ("borderline", "Borderline"),
                            ("irrelevant", "Irrelevant"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "served_as",
                    models.CharField(
                        choices=[
                            ("pilot", "Pilot"),
                            ("ranked", "Ranked"),
                            ("uncertain", "Ranked by uncertainty"),
                            ("second_reading", "Second reading"),
                            ("escalation", "Escalation"),
                            ("conflict", "Conflict"),
                            ("verification", "Verification"),
                            ("hand", "Picked by hand"),
                            ("imported", "Imported"),
                        ],
                        max_length=14,
                    ),
                ),
                ("seconds", models.FloatField(null=True)),
                ("blind", models.BooleanField(default=False)),
                ("is_settlement", models.BooleanField(default=False)),
                ("by_consensus", models.BooleanField(default=False)),
                ("rationale", models.TextField(blank=True)),
                ("key", models.CharField(blank=True, max_length=200)),
                (
                    "citation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="reviews.citation"
                    ),
                ),
                (
                    "counts_for",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="reviews.citation",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="reviews.review",
                    ),
                ),
                ("settles", models.ManyToManyField(related_name="+", to="reviews.decision")),
                (
                    "supersedes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="superseded_by",
                        to="reviews.decision",
                    ),
                ),
                (
                    "exclusion_reason",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="decisions",
                        to="reviews.exclusionreason",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="decisions",
                        to="reviews.member",
                    ),
                ),
                (
                    "ranking",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="reviews.ranking",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="SkippedRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("line", models.PositiveIntegerField()),
                ("reason", models.TextField()),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="skipped",
                        to="reviews.import",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[("abstract", "Title and abstract"), ("full_text", "Full text")],
                        max_length=10,
                    ),
                ),
                (
                    "set_aside",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("unscreened", "Unscreened"),
                            ("pending", "Pending"),
                            ("conflict", "Conflict"),
                            ("included", "Included"),
                            ("excluded", "Excluded"),
                            ("not_screened", "Not screened"),
                            ("duplicate", "Duplicate"),
                            ("not_retrieved", "Not retrieved"),
                            ("not_sought", "Not sought"),
                        ],
                        db_default="",
                        max_length=14,
                    ),
                ),
                (
                    "second_reading",
                    models.CharField(
                        blank=True,
                        choices=[("doubted", "Doubted by the model"), ("sampled", "In the random sample")],
                        db_default="",
                        max_length=8,
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("unscreened", "Unscreened"),
                            ("pending", "Pending"),
                            ("conflict", "Conflict"),
                            ("included", "Included"),
                            ("excluded", "Excluded"),
                            ("not_screened", "Not screened"),
                            ("duplicate", "Duplicate"),
                            ("not_retrieved", "Not retrieved"),
                            ("not_sought", "Not sought"),
                        ],
                        db_default="unscreened",
                        max_length=14,
                    ),
                ),
                (
                    "awaiting",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("reading", "Another reading"),
                            ("senior", "Someone more experienced"),
                            ("settlement", "A settlement"),
                        ],
                        db_default="",
                        max_length=10,
                    ),
                ),
                ("readings_wanted", models.PositiveSmallIntegerField(db_default=0)),
                ("seniority", models.PositiveIntegerField(db_default=0)),
                ("training_label", models.BooleanField(null=True)),
                (
                    "citation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standings",
                        to="reviews.citation",
                    ),
                ),
                (
                    "exclusion_reason",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="reviews.exclusionreason",
                    ),
                ),
                (
                    "pilot",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="standings",
                        to="reviews.pilot",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standings",
                        to="reviews.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "served_as",
                    models.CharField(
                        choices=[
                            ("pilot", "Pilot"),
                            ("ranked", "Ranked"),
                            ("uncertain", "Ranked by uncertainty"),
                            ("second_reading", "Second reading"),
                            ("escalation", "Escalation"),
                            ("conflict", "Conflict"),
                            ("verification", "Verification"),
                            ("hand", "Picked by hand"),
                            ("imported", "Imported"),
                        ],
                        max_length=14,
                    ),
                ),
                ("position", models.IntegerField(default=0)),
                ("expires_at", models.DateTimeField()),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="leases",
                        to="reviews.member",
                    ),
                ),
                (
                    "ranking",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="reviews.ranking",
                    ),
                ),
                (
                    "standing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="leases",
                        to="reviews.standing",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "served_as",
                    models.CharField(
                        choices=[
                            ("pilot", "Pilot"),
                            ("ranked", "Ranked"),
                            ("uncertain", "Ranked by uncertainty"),
                            ("second_reading", "Second reading"),
                            ("escalation", "Escalation"),
                            ("conflict", "Conflict"),
                            ("verification", "Verification"),
                            ("hand", "Picked by hand"),
                            ("imported", "Imported"),
                        ],
                        max_length=14,
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="reviews.member",
                    ),
                ),
                (
                    "standing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="reviews.standing",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Stop",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "rule",
                    models.CharField(
                        choices=[("conservative", "Conservative"), ("calibrated", "Calibrated")],
                        max_length=12,
                    ),
                ),
                ("target", models.FloatField()),
                ("p_value", models.FloatField()),
                ("met", models.BooleanField()),
                ("read", models.PositiveIntegerField()),
                ("found", models.PositiveIntegerField()),
                ("set_aside", models.PositiveIntegerField()),
                ("likely_left", models.PositiveIntegerField(null=True)),
                ("most_left", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("resumed_at", models.DateTimeField(null=True)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.member"
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="stops", to="reviews.review"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="studies",
                        to="reviews.review",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "studies",
            },
        ),
        migrations.CreateModel(
            name="StudyLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "citation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="study_link",
                        to="reviews.citation",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="links", to="reviews.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[("abstract", "Title and abstract"), ("full_text", "Full text")],
                        default="abstract",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("name", models.CharField(max_length=100)),
                (
                    "citation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="reviews.citation"
                    ),
                ),
                (
                    "counts_for",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="reviews.citation",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="tags", to="reviews.member"
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="reviews.review",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Term",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.CharField(max_length=500)),
                (
                    "strength",
                    models.SmallIntegerField(
                        choices=[
                            (2, "Strongly relevant"),
                            (1, "Relevant"),
                            (-1, "Irrelevant"),
                            (-2, "Strongly irrelevant"),
                        ]
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="terms", to="reviews.review"
                    ),
                ),
            ],
            options={
                "ordering": ["-strength", "text"],
            },
        ),
        migrations.AddConstraint(
            model_name="criteria",
            constraint=models.UniqueConstraint(fields=("review", "version"), name="one_criteria_a_version"),
        ),
        migrations.AddIndex(
            model_name="citation",
            index=models.Index(
                condition=models.Q(("duplicate_of__isnull", False)),
                fields=["duplicate_of"],
                name="duplicates",
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("review", "user"), name="one_membership_a_review"),
        ),
        migrations.AddIndex(
            model_name="note",
            index=models.Index(fields=["counts_for", "stage", "member"], name="note_by_citation"),
        ),
        migrations.AddConstraint(
            model_name="pilot",
            constraint=models.UniqueConstraint(fields=("review", "number"), name="one_pilot_a_number"),
        ),
        migrations.AddIndex(
            model_name="ranking",
            index=models.Index(fields=["review", "id"], name="latest_ranking"),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(fields=["counts_for", "stage", "member"], name="decision_by_citation"),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.UniqueConstraint(
                condition=models.Q(("key__gt", "")), fields=("key", "member"), name="one_decision_a_key"
            ),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(fields=["review", "stage", "outcome", "citation"], name="by_outcome"),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(fields=["review", "stage", "awaiting"], name="by_awaiting"),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(
                fields=["review", "stage", "training_label", "citation"], name="by_training_label"
            ),
        ),
        migrations.AddConstraint(
            model_name="standing",
            constraint=models.UniqueConstraint(fields=("citation", "stage"), name="one_standing_a_stage"),
        ),
        migrations.AddConstraint(
            model_name="lease",
            constraint=models.UniqueConstraint(fields=("member", "standing"), name="one_lease_a_citation"),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                fields=("standing", "member"), name="one_assignment_a_citation"
            ),
        ),
        migrations.AddIndex(
            model_name="tag",
            index=models.Index(fields=["counts_for", "stage", "member"], name="tag_by_citation"),
        ),
        migrations.AddConstraint(
            model_name="tag",
            constraint=models.UniqueConstraint(
                fields=("citation", "stage", "member", "name"), name="one_tag_a_member"
            ),
        ),
        migrations.AddConstraint(
            model_name="term",
            constraint=models.UniqueConstraint(fields=("review", "text"), name="one_strength_a_term"),
        ),
    ]
