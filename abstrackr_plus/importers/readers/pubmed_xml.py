"""PubMed XML, from a file or from efetch: journal articles, books and their chapters."""

import re
from collections.abc import Iterable, Iterator

from ..record import Record, Skipped
from ..text import Upload
from .xml import Element, first_text, read_elements, text_of, texts

SIGNATURE = re.compile(r"<Pubmed(?:ArticleSet|Article|BookArticle)[\s>]")


def read(upload: Upload) -> Iterator[Record | Skipped]:
    return read_articles(upload.blocks())


def read_articles(blocks: Iterable[str]) -> Iterator[Record | Skipped]:
    return read_elements(blocks, "PubmedArticle|PubmedBookArticle", _fields)


def _fields(entry: Element) -> dict[str, str]:
    # Paths are exact because an entry also holds the IDs and titles of what it cites and comments on.
    work = next(entry.iterfind("MedlineCitation/Article"), next(entry.iterfind("BookDocument"), entry))
    pmid, title = first_text(entry, "*/PMID"), first_text(work, "ArticleTitle")
    sections = work.findall("Abstract/AbstractText") or entry.findall("*/OtherAbstract/AbstractText")
    authors = [
        author
        for names in work.findall("AuthorList") or work.findall("Book/AuthorList")
        if names.get("Type") != "editors"
        for author in names.iterfind("Author")
    ]
    keywords = [*map(_heading, entry.iterfind("*/MeshHeadingList/*")), *texts(entry, "*/KeywordList/Keyword")]
    return {
        "source_id": pmid,
        "title": title or first_text(work, "VernacularTitle", "Book/BookTitle"),
        "abstract": "\n".join(map(_section, sections)),
        "authors": ";".join(map(_name, authors)),
        "journal": first_text(work, "Journal/Title", "Journal/ISOAbbreviation")
        or first_text(work, "Book/BookTitle" if title else "Book/CollectionTitle"),
        "year": " ".join(texts(work, "Journal/JournalIssue/PubDate/*") or texts(work, "Book/PubDate/*")),
        "volume": first_text(work, "Journal/JournalIssue/Volume"),
        "issue": first_text(work, "Journal/JournalIssue/Issue"),
        "pages": first_text(work, "Pagination/MedlinePgn", "Pagination/StartPage"),
        "doi": first_text(entry, "*/ArticleIdList/ArticleId[@IdType='doi']")
        or first_text(work, "ELocationID[@EIdType='doi']"),
        "pmid": pmid,
        "keywords": ";".join(keywords),
        "publication_types": ";".join(texts(work, ".//PublicationType")),
        "language": "; ".join(texts(work, "Language")),
    }


def _section(section: Element) -> str:
    label, text = section.get("Label", ""), " ".join(text_of(section).split())
    return f"{label}: {text}" if label and text and label != "UNLABELLED" else text


def _name(author: Element) -> str:
    group = first_text(author, "CollectiveName")
    name = group or f"{first_text(author, 'LastName')}, {first_text(author, 'ForeName', 'Initials')}"
    return " ".join(name.split())


def _heading(heading: Element) -> str:
    """As the MEDLINE format writes it: `Descriptor/*major qualifier`."""
    return "/".join(
        ("*" if part.get("MajorTopicYN") == "Y" else "") + text_of(part).strip() for part in heading
    )
