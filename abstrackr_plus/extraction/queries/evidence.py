"""The evidence table: a row for each study, and a cell for each variable and concept."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from django.utils.text import Truncator

from abstrackr_plus.learning.extracting.passages import sentence_around
from abstrackr_plus.reviews.models import Member
from abstrackr_plus.reviews.queries.full_texts import studies_of, visible_reports

from ..models import Concept, Document, Prediction, Variable
from .mentions import BY_PERSON, Mention, mentions_in
from .variables import Cell, Findings, as_percent

BATCH = 200
EXCERPT = 80
SOURCES = {"person": "person", "phrase": "person, by a phrase", "model": "model"}
CONTRADICTORY = "Contradictory"


@dataclass(frozen=True)
class Evidence:
    """A cell. `document` is the study's report that `sentence` comes from."""

    column: int
    document: int
    value: str = ""
    filled_by: str = ""
    confidence: float | None = None
    # The supporting sentence: what comes before its telling words, those words, and what follows.
    parts: tuple[str, str, str] = ("", "", "")

    @property
    def sentence(self) -> str:
        return " ".join("".join(self.parts).split())

    @property
    def excerpt(self) -> tuple[str, str, str]:
        """The parts, cut down to what fits a cell on a page."""
        before, words, after = self.parts
        if len(before) > EXCERPT:
            before = "…" + before[-EXCERPT:].partition(" ")[2]
        return before, Truncator(words).chars(3 * EXCERPT), Truncator(after).chars(EXCERPT)

    @property
    def percent(self) -> int:
        return as_percent(self.confidence)


@dataclass(frozen=True)
class Study:
    name: str
    documents: list[Document]
    variables: list[Evidence]
    concepts: list[Evidence]


class EvidenceTable:
    def __init__(self, member: Member) -> None:
        self.review, self.findings = member.review, Findings(member)
        self.variables = list(self.review.variables.all())
        self.concepts = list(self.review.concepts.all())

    @cached_property
    def groups(self) -> list[tuple[str, list[int]]]:
        """Each study's name and documents, by name. A document linked to no other is a study alone."""
        rows = list(self.findings.documents.values_list("pk", "citation", "name"))
        sought = set(visible_reports(self.findings.member).values_list("citation", flat=True))
        linked = studies_of([citation for _, citation, _ in rows if citation in sought])
        groups: dict[object, tuple[str, list[int]]] = {}
        for pk, citation, name in rows:
            study = linked.get(citation or 0)
            groups.setdefault(study or pk, (study and study.name or name, []))[1].append(pk)
        return sorted(groups.values(), key=lambda group: group[0].casefold())

    def studies(self, groups: list[tuple[str, list[int]]]) -> list[Study]:
        ids = [pk for _, own in groups for pk in own]
        documents = self.review.documents.select_related("citation").in_bulk(ids)
        columns = [dict(zip(ids, column, strict=True)) for column in self.findings.cells(self.variables, ids)]
        supports = Prediction.objects.filter(document__in=ids).exclude(start=None)
        rows = supports.values_list("variable", "document", "supports", "start", "end")
        sentences = {row[:3]: (row[3] or 0, row[4] or 0) for row in rows}
        mentions = mentions_in(self.review, ids)
        studies = []
        for name, own in groups:
            reports = [documents[pk] for pk in own if pk in documents]
            if reports:
                answers = [
                    self._answer(
                        variable, max((column[d.pk] for d in reports), key=_weight), documents, sentences
                    )
                    for variable, column in zip(self.variables, columns, strict=True)
                ]
                studies.append(
                    Study(name, reports, answers, [_terms(c, reports, mentions) for c in self.concepts])
                )
        return studies

    def _answer(
        self,
        variable: Variable,
        cell: Cell,
        documents: dict[int, Document],
        sentences: dict[tuple[int, int, bool], tuple[int, int]],
    ) -> Evidence:
        if cell.value is None:
            return Evidence(variable.pk, cell.document, CONTRADICTORY if cell.source else "")
        answer = self.findings.answer(variable, cell.document)
        chosen = answer.rationales[0][1:] if answer and answer.rationales else None
        span = chosen or sentences.get((variable.pk, cell.document, cell.value))
        return Evidence(
            variable.pk,
            cell.document,
            "Yes" if cell.value else "No",
            SOURCES[cell.source],
            None if cell.by_person else cell.confidence,
            _sentence(documents[cell.document], *span) if span else ("", "", ""),
        )

    def header(self) -> list[str]:
        header = ["Study", "Title", "Year", "Source ID", "DOI", "PMID"]
        for variable in self.variables:
            header += [
                variable.name,
                *(f"{variable}: {part}" for part in ("filled by", "confidence", "sentence")),
            ]
        for concept in self.concepts:
            header += [concept.name, f"{concept}: filled by", f"{concept}: sentence"]
        return header

    def rows(self) -> Iterator[list[object]]:
        for at in range(0, len(self.groups), BATCH):
            yield from map(_flattened, self.studies(self.groups[at : at + BATCH]))


def _weight(cell: Cell) -> tuple[bool, bool, bool, bool, float]:
    """Which report speaks for a study. People outrank the model, and one report's Yes another's No."""
    person_says_yes = cell.by_person and cell.value is True
    return person_says_yes, cell.source == "contradiction", cell.by_person, bool(cell.value), cell.chance or 0


def _terms(concept: Concept, reports: list[Document], mentions: dict[int, list[Mention]]) -> Evidence:
    found = [(d, m) for d in reports for m in mentions.get(d.pk, []) if m.concept == concept.pk]
    if not found:
        return Evidence(concept.pk, reports[0].pk)
    found.sort(key=lambda pair: pair[1].found_by != BY_PERSON)
    firsts: dict[str, tuple[str, str]] = {}
    for document, mention in found:
        text = " ".join(document.text[mention.start : mention.end].split())
        firsts.setdefault(text.casefold(), (text, "person" if mention.found_by == BY_PERSON else "model"))
    texts, fillers = zip(*firsts.values(), strict=True)
    document, mention = found[0]
    sentence = _sentence(document, mention.start, mention.end)
    return Evidence(
        concept.pk, document.pk, "; ".join(texts), " and ".join(dict.fromkeys(fillers)), None, sentence
    )


def _sentence(document: Document, start: int, end: int) -> tuple[str, str, str]:
    first, last = sentence_around(document.text, start, end)
    return document.text[first:start], document.text[start:end], document.text[end:last]


def _flattened(study: Study) -> list[object]:
    citations = [document.citation for document in study.documents if document.citation]
    row: list[object] = [
        study.name,
        " | ".join(document.title or document.name for document in study.documents),
    ]
    row.append(min((document.year for document in study.documents if document.year), default=None))
    row += [
        "; ".join(filter(None, (getattr(c, field) for c in citations)))
        for field in ("source_id", "doi", "pmid")
    ]
    for cell in study.variables:
        row += [cell.value, cell.filled_by, cell.confidence and round(cell.confidence, 3), cell.sentence]
    for cell in study.concepts:
        row += [cell.value, cell.filled_by, cell.sentence]
    return row
