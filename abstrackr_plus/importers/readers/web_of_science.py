"""Web of Science's field tags, which its plain text and tab-delimited exports share."""

from ..cleaning import page_range
from .tagged import Tags, every, first

TAGS = ["PT", "AU", "AF", "TI", "SO", "AB", "PY", "DI", "UT"]


def fields(tags: Tags) -> dict[str, str]:
    return {
        "source_id": first(tags, "UT"),
        "title": first(tags, "TI"),
        "abstract": every(tags, "AB"),
        "authors": first(tags, "AF AU CA"),
        "journal": first(tags, "SO JI"),
        "year": first(tags, "PY EA"),
        "volume": first(tags, "VL"),
        "issue": first(tags, "IS"),
        "pages": page_range(first(tags, "BP"), first(tags, "EP")) or first(tags, "AR"),
        "doi": first(tags, "DI"),
        "pmid": first(tags, "PM"),
        "keywords": f"{first(tags, 'DE')};{first(tags, 'ID')}".replace("\n", " "),
        "publication_types": first(tags, "DT"),
        "language": first(tags, "LA"),
    }
