"""Invented searches, imported as a lead would."""

import csv
import io
from hashlib import sha256

from django.core.files.base import ContentFile

from abstrackr_plus.reviews import background
from abstrackr_plus.reviews.actions.imports import start_import
from abstrackr_plus.reviews.models import Citation, Import

ABSTRACT = "We randomly gave lanternol or a placebo to adults in twelve practices, and counted their cramps."


def study(number, **changes):
    """Studies with different numbers have nothing in common."""
    word = sha256(str(number).encode()).hexdigest().translate(str.maketrans("0123456789", "ghiklmnopr"))
    return {
        "title": f"{word[:12].title()} for night cramps in adults of {word[12:24].title()}",
        "authors": f"{word[24:32].title()}, A; Okafor, B",
        "journal": "Sleep and Muscle",
        "year": "2019",
        "volume": str(number),
        "pages": "394-399",
        **changes,
    }


def studies(*numbers):
    return [study(number) for number in numbers]


def table(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def file_of(content, name="search.csv"):
    content = table(content) if isinstance(content, list) else content
    return ContentFile(content.encode() if isinstance(content, str) else content, name=name)


def run_imports():
    """All that is queued, without the re-ranks that follow."""
    for _ in range(3):
        for source in background.claimable(Import).order_by("pk"):
            background.run(Import, source.pk)


def imported(lead, content, **options):
    source = start_import(lead, file_of(content), **options)
    run_imports()
    source.refresh_from_db()
    return source


def ids_of(source):
    return list(source.citations.order_by("pk").values_list("pk", flat=True))


def shown(lead):
    """The citations that reviewers are given."""
    return list(Citation.objects.filter(review=lead.review).distinct_records().order_by("pk"))
