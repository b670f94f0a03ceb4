"""Searches, PDFs and finished reviews for the tests of the full-text stage, the report and archives."""

import csv
import io

from django.core.files.base import ContentFile
from reportlab.pdfgen.canvas import Canvas

from abstrackr_plus.reviews.actions.imports import start_import
from tests.factories import api_as, say, work_off

TOPICS = [
    "aspirin for acute migraine attacks", "topiramate to prevent chronic headache",
    "acupuncture against tension symptoms", "botulinum injections in refractory cases",
    "soil bacteria of alpine meadows", "bridge corrosion under coastal winds",
    "migrating seabirds near offshore turbines", "glacier retreat measured by satellite",
    "sumatriptan nasal spray among adolescents", "wheat yields after prolonged drought",
    "riboflavin supplements and aura frequency", "ceramic glazes fired at low temperatures",
]  # fmt: skip
SURNAMES = "Adams Brück Chen Dvořák Evans Farah Garcia Haas Ito Jones Khan Lopez".split()  # noqa: SIM905


def paper(number):
    return {
        "id": f"p{number}",
        "title": f"A study of {TOPICS[number]}",
        "abstract": f"We examined {TOPICS[number]}.",
        "authors": f"{SURNAMES[number]}, Ann B.",
        "journal": "Headache",
        "year": 2000 + number,
        "doi": f"10.1000/paper.{number}",
    }


def search_file(numbers):
    text = io.StringIO()
    writer = csv.DictWriter(text, paper(0))
    writer.writeheader()
    writer.writerows(map(paper, numbers))
    return text.getvalue().encode()


def search(lead, numbers, database="MEDLINE", **details):
    """Imports these papers, and returns each one's citation id."""
    file = ContentFile(search_file(numbers), name="search.csv")
    source = start_import(lead, file, database=database, **details)
    work_off()
    lead.review.refresh_from_db()
    return dict(zip(numbers, source.citations.order_by("id").values_list("id", flat=True), strict=True))


def pdf_bytes(*lines, **options):
    file = io.BytesIO()
    canvas = Canvas(file, invariant=1, **options)
    for number, line in enumerate(lines):
        canvas.drawString(60, 780 - 18 * number, line)
    canvas.showPage()
    canvas.save()
    return file.getvalue()


def pdf_of(number):
    fields = paper(number)
    return pdf_bytes(fields["title"], fields["authors"], f"doi:{fields['doi']}", fields["abstract"])


def assess(member, citation, reason=None):
    """Includes the full text, or excludes it with the reason at this place in the list."""
    chosen = None if reason is None else member.review.exclusion_reasons.all()[reason].pk
    label = "relevant" if reason is None else "irrelevant"
    return say(member, citation, label, stage="full_text", exclusion_reason=chosen)


def call(member, method, path, data=None, **options):
    return getattr(api_as(member), method)(f"/api/reviews/{member.review_id}/{path}", data, **options)


def read(member, path):
    response = call(member, "get", path)
    assert response.status_code == 200, response.content
    return response.getvalue() if response.streaming else response.json()


def send_pdf(member, path, content, name="paper.pdf"):
    return call(member, "post", path, {"file": ContentFile(content, name=name)}, format="multipart")
