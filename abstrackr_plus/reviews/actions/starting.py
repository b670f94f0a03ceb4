"""Start a review with its first citations: those known to be relevant, or the invented sample."""

from pathlib import Path
from typing import Any

from django.core.files import File
from django.db import transaction

from abstrackr_plus.accounts.models import User

from ..models import Member, Strength
from .imports import import_known_relevant, start_import
from .reviews import create_review
from .terms import label_terms

SAMPLE_SEARCH = Path(__file__).parent.parent / "invented_sample.csv"
SAMPLE = {
    "title": "Sample: exercise to prevent falls (invented citations)",
    "question": "Does exercise prevent falls in older people who live at home?",
    "inclusion": "Randomised trials.\nPeople aged 65 or over who live in the community.\n"
    "Any exercise programme, such as balance training, strength training or tai chi.\nFalls are counted.",
    "exclusion": "Hospitals and nursing homes.\nReviews, surveys and cohort studies.\nAnimals.",
}


@transaction.atomic
def start_review(
    user: User, *, known_relevant: str = "", known_file: "File[Any] | None" = None, **settings: Any
) -> Member:
    lead = create_review(user, **settings)
    import_known_relevant(lead, pmids=known_relevant, file=known_file)
    return lead


@transaction.atomic
def start_sample_review(user: User) -> Member:
    lead = create_review(user, is_sample=True, **SAMPLE)
    label_terms(lead, {"falls": Strength.RELEVANT, "nursing home": Strength.IRRELEVANT})
    with SAMPLE_SEARCH.open("rb") as search:
        start_import(lead, File(search, SAMPLE_SEARCH.name), database="Invented sample")
    return lead
