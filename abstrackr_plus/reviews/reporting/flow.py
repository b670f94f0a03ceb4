"""The counts of a PRISMA 2020 flow diagram, as one member may know them.

Each record is counted in one arm: a search (the original or an update), by its route (databases and
registers, or other methods). A publication that came in several times goes on in the first of its arms,
whichever record stands for it, and is a duplicate in the others.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet

from ..bulk import batches
from ..models import Citation, Import, Member, Outcome, Stage
from ..models.imports import SourceKind
from ..queries.blinding import is_blind, visible_standings
from ..queries.full_texts import studies_of
from ..snapshots import snapshot


class Arm(NamedTuple):
    update: int
    other_methods: bool


class Source(NamedTuple):
    kind: str
    name: str


@dataclass
class Flow:
    sources: Counter[Source] = field(default_factory=Counter)
    # Publications by their outcome on title and abstract, and those included by their outcome on full text.
    records: Counter[str] = field(default_factory=Counter)
    reports: Counter[str] = field(default_factory=Counter)
    reasons: Counter[str] = field(default_factory=Counter)
    studies_included: int = 0

    def identified_in(self, kind: str) -> int:
        return sum(count for source, count in self.sources.items() if source.kind == kind)

    @property
    def identified(self) -> int:
        return self.sources.total()

    @property
    def duplicates(self) -> int:
        return self.identified - self.records.total()

    @property
    def left_by_stopping_rule(self) -> int:
        return self.records[Outcome.NOT_SCREENED]

    @property
    def awaiting_screening(self) -> int:
        return self.records[Outcome.UNSCREENED]

    @property
    def not_screened(self) -> int:
        return self.left_by_stopping_rule + self.awaiting_screening

    @property
    def screened(self) -> int:
        return self.excluded + self.awaiting_decision + self.sought

    @property
    def excluded(self) -> int:
        return self.records[Outcome.EXCLUDED]

    @property
    def awaiting_decision(self) -> int:
        return self.records[Outcome.PENDING] + self.records[Outcome.CONFLICT]

    @property
    def sought(self) -> int:
        return self.records[Outcome.INCLUDED]

    @property
    def not_retrieved(self) -> int:
        return self.reports[Outcome.NOT_RETRIEVED]

    @property
    def awaiting_assessment(self) -> int:
        return self.reports[Outcome.UNSCREENED]

    @property
    def assessed(self) -> int:
        return self.reports_excluded + self.reports_awaiting_decision + self.reports_included

    @property
    def reports_excluded(self) -> int:
        return self.reports[Outcome.EXCLUDED]

    @property
    def reports_awaiting_decision(self) -> int:
        return self.reports[Outcome.PENDING] + self.reports[Outcome.CONFLICT]

    @property
    def reports_included(self) -> int:
        return self.reports[Outcome.INCLUDED]

    @property
    def open_count(self) -> int:
        waiting = self.awaiting_screening + self.awaiting_decision
        return waiting + self.awaiting_assessment + self.reports_awaiting_decision


@dataclass
class Prisma:
    arms: dict[Arm, Flow]
    reason_order: list[str]
    blinded: bool
    # False if a lead stopped before the rule allowed it, which the diagram must not pass off as the rule.
    rule_was_met: bool

    @property
    def searches(self) -> list[int]:
        return sorted({arm.update for arm in self.arms})

    def flow(self, updates: Iterable[int] | None = None, other_methods: bool | None = None) -> Flow:
        """The sum of these searches' arms. None stands for all."""
        wanted = set(self.searches if updates is None else updates)
        total = Flow(reasons=Counter(dict.fromkeys(self.reason_order, 0)))
        for arm, flow in sorted(self.arms.items()):
            if arm.update in wanted and other_methods in (None, arm.other_methods):
                for name in ("sources", "records", "reports", "reasons"):
                    getattr(total, name).update(getattr(flow, name))
                total.studies_included += flow.studies_included
        total.reasons = +total.reasons
        return total


def source_of(imports: Iterable[Import]) -> dict[int, Source]:
    """By import id. "Embase" and "EMBASE" are one source, and an unnamed one goes by its file."""
    spellings: dict[str, str] = {}
    sources = {}
    for source in imports:
        name = " ".join(source.database.split()) or PurePath(source.name).stem
        sources[source.pk] = Source(source.kind, spellings.setdefault(name.casefold(), name))
    return sources


def admitted_imports(member: Member) -> list[Import]:
    return list(member.review.imports.admitted().defer("preview", "search_string").order_by("pk"))


def count_flow(member: Member) -> Prisma:
    with snapshot():
        imports = admitted_imports(member)
        arm_of = {source.pk: Arm(source.update_number, source.kind == SourceKind.OTHER) for source in imports}
        arms = {arm: Flow() for arm in arm_of.values()}
        _count_sources(imports, arm_of, arms)
        moved = _found_earlier(arm_of)
        _count_records(member, arm_of, moved, arms)
        reasons = dict(member.review.exclusion_reasons.values_list("pk", "text"))
        _count_reports(member, arm_of, moved, arms, reasons)
        unmet = member.review.stops.filter(resumed_at=None, set_aside__gt=0, met=False)
        return Prisma(arms, list(reasons.values()), _is_blinded(member, arms.values()), not unmet.exists())


def _is_blinded(member: Member, flows: Collection[Flow]) -> bool:
    """Whether blinding may be hiding anything. It cannot where the member has decided everything."""
    if any(flow.awaiting_screening for flow in flows) and is_blind(member):
        return True
    return any(flow.awaiting_assessment for flow in flows) and is_blind(member, Stage.FULL_TEXT)


def _count_sources(imports: list[Import], arm_of: dict[int, Arm], arms: dict[Arm, Flow]) -> None:
    sizes = dict(
        Citation.objects.filter(imported_by__in=arm_of).values_list("imported_by").annotate(Count("id"))
    )
    for pk, source in source_of(imports).items():
        arms[arm_of[pk]].sources[source] += sizes.get(pk, 0)


def _found_earlier(arm_of: dict[int, Arm]) -> dict[int, Arm]:
    """The citations that have a duplicate in an earlier arm than their own, each with the earliest."""
    first = min(arm_of.values(), default=None)
    later = Citation.objects.filter(imported_by__in=[pk for pk, arm in arm_of.items() if arm != first])
    duplicates = Citation.objects.filter(duplicate_of__in=later.values("pk"))
    moved: dict[int, Arm] = {}
    for root, home, source in duplicates.values_list(
        "duplicate_of", "duplicate_of__imported_by", "imported_by"
    ):
        if source in arm_of and arm_of[source] < moved.get(root, arm_of[home]):
            moved[root] = arm_of[source]
    return moved


def _count_records(
    member: Member, arm_of: dict[int, Arm], moved: dict[int, Arm], arms: dict[Arm, Flow]
) -> None:
    standings = visible_standings(member).exclude(outcome=Outcome.DUPLICATE)

    def count(rows: QuerySet[Any]) -> dict[str, int]:
        return dict(rows.values_list("shown_outcome").annotate(Count("id")))

    # The largest arm is what the others leave, so that its citations need never be looked up.
    largest = max(arms, key=lambda arm: arms[arm].identified, default=None)
    for arm, flow in arms.items():
        if arm == largest:
            flow.records.update(count(standings))
        elif largest:
            citations = Citation.objects.filter(imported_by__in=[pk for pk in arm_of if arm_of[pk] == arm])
            flow.records.update(count(standings.filter(citation__in=citations.values("pk"))))
            arms[largest].records.subtract(flow.records)
    for batch in batches(moved):
        rows = standings.filter(citation__in=batch).values_list(
            "citation", "citation__imported_by", "shown_outcome"
        )
        for citation_id, source, outcome in rows:
            arms[arm_of[source]].records[outcome] -= 1
            arms[moved[citation_id]].records[outcome] += 1


def sought_reports(member: Member) -> QuerySet[Any]:
    """The full-text standings of the citations that the member knows to be included on their abstract."""
    included = visible_standings(member).filter(outcome=Outcome.INCLUDED, shown_outcome=Outcome.INCLUDED)
    return visible_standings(member, Stage.FULL_TEXT).filter(citation__in=included.values("citation"))


def _count_reports(
    member: Member,
    arm_of: dict[int, Arm],
    moved: dict[int, Arm],
    arms: dict[Arm, Flow],
    reasons: dict[int, str],
) -> None:
    included = {}
    columns = ("citation", "citation__imported_by", "shown_outcome", "exclusion_reason")
    for citation_id, source, outcome, reason in sought_reports(member).values_list(*columns):
        arm = moved.get(citation_id, arm_of[source])
        arms[arm].reports[outcome] += 1
        if outcome == Outcome.EXCLUDED:
            arms[arm].reasons[reasons.get(reason, "No reason given")] += 1
        elif outcome == Outcome.INCLUDED:
            included[citation_id] = arm
    linked = studies_of(included)
    studies = defaultdict(list)
    for citation_id, arm in included.items():
        studies[linked.get(citation_id, citation_id)].append(arm)
    for found_in in studies.values():
        arms[min(found_in)].studies_included += 1
