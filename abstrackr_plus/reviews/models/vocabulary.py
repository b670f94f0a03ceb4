"""The reviewers' words for the states and choices of a review."""

from django.db.models import IntegerChoices, TextChoices


class Stage(TextChoices):
    ABSTRACT = "abstract", "Title and abstract"
    FULL_TEXT = "full_text", "Full text"


class Policy(TextChoices):
    SINGLE = "single", "Single"
    TARGETED = "targeted", "Targeted"
    DUAL = "dual", "Dual"


class Strategy(TextChoices):
    RELEVANT = "relevant", "Most likely relevant"
    UNCERTAIN = "uncertain", "Most uncertain"
    TERMS = "terms", "Labelled terms"
    ROCCHIO = "rocchio", "Rocchio"
    BM25 = "bm25", "BM25"
    RANDOM = "random", "Random"


class StoppingRule(TextChoices):
    CONSERVATIVE = "conservative"
    CALIBRATED = "calibrated"


class Role(TextChoices):
    LEAD = "lead"
    REVIEWER = "reviewer"
    VIEWER = "viewer"


class Label(TextChoices):
    RELEVANT = "relevant"
    BORDERLINE = "borderline"
    IRRELEVANT = "irrelevant"


class ServedAs(TextChoices):
    """Why a citation came before the person who decided it."""

    PILOT = "pilot"
    RANKED = "ranked"
    UNCERTAIN = "uncertain", "Ranked by uncertainty"
    SECOND_READING = "second_reading", "Second reading"
    ESCALATION = "escalation"
    CONFLICT = "conflict"
    VERIFICATION = "verification"
    HAND = "hand", "Picked by hand"
    IMPORTED = "imported"


class Outcome(TextChoices):
    UNSCREENED = "unscreened"
    PENDING = "pending"
    CONFLICT = "conflict"
    INCLUDED = "included"
    EXCLUDED = "excluded"
    NOT_SCREENED = "not_screened", "Not screened"
    DUPLICATE = "duplicate"
    NOT_RETRIEVED = "not_retrieved", "Not retrieved"
    # Reached the full-text stage, and was then no longer included on its abstract.
    NOT_SOUGHT = "not_sought", "Not sought"


class Awaiting(TextChoices):
    READING = "reading", "Another reading"
    SENIOR = "senior", "Someone more experienced"
    SETTLEMENT = "settlement", "A settlement"


class SecondReading(TextChoices):
    """Why the targeted policy checks an exclusion."""

    DOUBTED = "doubted", "Doubted by the model"
    SAMPLED = "sampled", "In the random sample"


class Strength(IntegerChoices):
    STRONGLY_RELEVANT = 2, "Strongly relevant"
    RELEVANT = 1, "Relevant"
    IRRELEVANT = -1, "Irrelevant"
    STRONGLY_IRRELEVANT = -2, "Strongly irrelevant"


class Design(TextChoices):
    TRIAL = "trial", "Randomised trial"
    REVIEW = "review", "Systematic review"
    OTHER = "other", "Other design"
