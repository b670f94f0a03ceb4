"""The methods paragraph. Each statement comes from the rows that record it, never from a setting alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib.metadata import version

from abstrackr_plus.learning.agreement import Agreement, agreement

from ..models import Import, Member, Outcome, Policy, Ranking, Review, ServedAs, Stage, StoppingRule
from ..models.imports import SourceKind
from ..models.stopping import Stop
from ..queries.agreement import blind_labels
from ..queries.blinding import is_blind
from .flow import Flow, Prisma, admitted_imports, source_of
from .readings import Readings, readings_at
from .wording import counted, day, listed, number, sentence, were

POLICIES = {
    Policy.SINGLE: "single screening",
    Policy.DUAL: "dual screening",
    Policy.TARGETED: "targeted second screening, in which a second reviewer reads every inclusion, the "
    "exclusions that the model doubts most and a random sample of the others",
}
MODELS = {
    "svm": "a linear support vector machine retrained on the reviewers’ decisions",
    "rocchio": "Rocchio relevance feedback",
    "bm25": "BM25 similarity",
    "terms": "terms that the reviewers had labelled",
    "random": "chance",
}
RULES = {
    StoppingRule.CONSERVATIVE: "the hypergeometric test of Callaghan and Müller-Hansen (2020)",
    StoppingRule.CALIBRATED: "a biased-urn variant of the test of Callaghan and Müller-Hansen (2020), which "
    "assumes that the ranking favours relevant records",
}
WITHHELD = "[What the other reviewers did {} is left out while you are blinded.]"


def methods_paragraph(member: Member, prisma: Prisma) -> str:
    review, flow = member.review, prisma.flow()
    if not flow.identified:
        return ""
    sentences = [*_searches(member, prisma), *_duplicates(review, flow)]
    # Someone who has decided every citation has seen everything, blind or not.
    if flow.awaiting_screening and is_blind(member):
        return " ".join([*sentences, WITHHELD.format("in screening")])
    sentences += [*_pilots(review), *_abstracts(review, flow), *_order(review), *_stops(review, flow)]
    if flow.awaiting_assessment and is_blind(member, Stage.FULL_TEXT):
        return " ".join([*sentences, WITHHELD.format("with the full texts")])
    return " ".join([*sentences, *_full_texts(review, flow)])


def _searches(member: Member, prisma: Prisma) -> Iterator[str]:
    imports = admitted_imports(member)
    for update in prisma.searches:
        searched, others = (
            _sources(
                [source for source in imports if source.update_number == update],
                imports,
                prisma.flow([update], other),
            )
            for other in (False, True)
        )
        first = update == prisma.searches[0]
        if searched:
            yield f"We searched {searched}." if first else f"For update {update}, we searched {searched}."
        if others:
            yield (
                f"Further records came from {others}."
                if searched or not first
                else f"Records came from {others}."
            )


def _sources(imports: list[Import], every: list[Import], flow: Flow) -> str:
    names, dates = source_of(every), defaultdict(set)
    for source in imports:
        if source.search_date:
            dates[names[source.pk]].add(source.search_date)
    described = []
    for named, count in flow.sources.items():
        when = listed(map(day, sorted(dates[named])))
        if not when and named.kind != SourceKind.OTHER:
            when = "[date not recorded]"
        described.append(f"{named.name}{f' on {when}' if when else ''} ({counted(count, 'record')})")
    return listed(described)


def _duplicates(review: Review, flow: Flow) -> Iterator[str]:
    managed = f"Records were managed in Abstrackr Plus (version {version('abstrackr-plus')})"
    count, by_hand = flow.duplicates, review.merges.exclude(member=None).count()
    if not count:
        yield f"{managed}, which found no duplicates."
        return
    how = "by hand" if by_hand >= count else "automatically"
    if 0 < by_hand < count:
        how = f"({count - by_hand:,} automatically and {by_hand:,} by hand)"
    yield f"{managed}, where {counted(count, 'duplicate')} {were(count)} removed {how}."


def _pilots(review: Review) -> Iterator[str]:
    pilots = list(review.pilots.exclude(ended_at=None))
    for pilot in pilots:
        made = review.decisions.filter(
            served_as=ServedAs.PILOT, counts_for__in=pilot.standings.values("citation")
        )
        if labels := blind_labels(made):
            readers = counted(len({member for given in labels for member in given}), "reviewer")
            name = f"pilot round {pilot.number}" if len(pilots) > 1 else "a pilot"
            records = counted(len(labels), "record")
            yield f"In {name}, {readers} screened {records}{_agreement(agreement(labels))}."
    first = review.decisions.exclude(member=None).order_by("id").values_list("created_at", flat=True).first()
    if first and (edits := review.criteria_versions.filter(created_at__gt=first).count()):
        times = {1: "once", 2: "twice"}.get(edits, f"{number(edits)} times")
        yield f"The question or criteria were revised {times} after screening had begun."


def _agreement(measured: Agreement | None) -> str:
    if measured is None:
        return ""
    figures = [f"agreement {measured.observed:.0%}"]
    if measured.kappa is not None:
        figures.append(
            f"{measured.method} {measured.kappa:.2f}, 95% CI {measured.low:.2f} to {measured.high:.2f}"
        )
    return f" ({'; '.join(figures)})"


def _abstracts(review: Review, flow: Flow) -> Iterator[str]:
    readings = readings_at(review, Stage.ABSTRACT)
    if readings.reviewers:
        screened = f"screened the titles and abstracts of {counted(readings.read, 'record')}"
        yield sentence(
            f"{counted(readings.reviewers, 'reviewer')} {screened}{_policy(review, Stage.ABSTRACT)}"
        )
        yield _independence(readings, "record")
    if readings.imported:
        yield sentence(
            f"decisions on {counted(readings.imported, 'record')} were imported from earlier screening"
        )
    yield from _settlements(readings, "record")
    if flow.awaiting_screening + flow.awaiting_decision:
        yield f"[Not finished: {flow.awaiting_screening + flow.awaiting_decision:,} to screen or settle.]"


def _policy(review: Review, stage: str) -> str:
    setting = "policy" if stage == Stage.ABSTRACT else "full-text policy"
    began = review.decisions.filter(stage=stage).exclude(member=None).order_by("id").values("created_at")[:1]
    changes = review.events.filter(text__startswith=f"Changed {setting} from", created_at__gt=began)
    policy = POLICIES[Policy(review.policy_at(stage))]
    if change := changes.order_by("id").last():
        return f"; on {day(change.created_at)} the policy was changed to {policy}"
    return f", under a policy of {policy}"


def _independence(readings: Readings, noun: str) -> str:
    once, again = readings.read - readings.read_again, readings.read_again
    if not again:
        return f"No {noun} was read by a second reviewer."
    several = "at least two reviewers" if readings.most_readers > 2 else "two reviewers"
    blind = "independently, blind to each other’s decisions"
    if readings.independent == again:
        how = f"working {blind}"
    elif readings.independent:
        how = f"working {blind}, on {number(readings.independent)} of them"
    else:
        how = "who could see each other’s decisions"
    if not once:
        return f"Each {noun} was read by {several}, {how}."
    return (
        f"Of these, {number(once)} {were(once)} read by one reviewer and {number(again)} by {several}, {how}."
    )


def _settlements(readings: Readings, noun: str) -> Iterator[str]:
    ways = Counter({"by consensus": readings.by_consensus, "by a further reviewer": readings.by_another})
    if ways := +ways:
        how = listed(f"{way} ({count:,})" if len(ways) > 1 else way for way, count in ways.items())
        yield sentence(f"{counted(ways.total(), 'disagreement')} {were(ways.total())} settled {how}")
    if count := readings.escalated:
        senior = "a more experienced reviewer or the lead"
        yield sentence(f"{counted(count, f'borderline {noun}')} {were(count)} decided by {senior}")


def _order(review: Review) -> Iterator[str]:
    used = Ranking.objects.filter(pk__in=review.decisions.values("ranking")).order_by("id")
    latest = {
        (strategy, model): features
        for strategy, model, features in used.values_list("strategy", "model", "features")
    }
    orders = []
    for (strategy, model), features in latest.items():
        details = ["most uncertain first"] if strategy == "uncertain" and model == "svm" else []
        details += [f"inputs: {'; '.join(features)}"] if features and model == "svm" else []
        orders.append(MODELS.get(model, model) + (f" ({'; '.join(details)})" if details else ""))
    if orders := list(dict.fromkeys(orders)):
        yield f"Records were presented in an order set by {', then by '.join(orders)}."
        yield "No record was excluded automatically."


def _stops(review: Review, flow: Flow) -> Iterator[str]:
    stops = list(review.stops.filter(resumed_at=None, set_aside__gt=0))
    yield from map(_stop, stops)
    verified = review.decisions.filter(served_as=ServedAs.VERIFICATION).current().values("counts_for")
    outcomes = Counter(
        review.standings.filter(stage=Stage.ABSTRACT, citation__in=verified).values_list("outcome", flat=True)
    )
    if count := outcomes.total():
        found = outcomes[Outcome.INCLUDED]
        yield (
            f"As a check, {number(count)} of the unscreened records, drawn at random, {were(count)} then "
            f"read, and {number(found) if found else 'none'} {were(found or 1)} included."
        )
    if flow.screened and not flow.not_screened:
        yield "No record was left unscreened."


def _stop(stop: Stop) -> str:
    p_value = "p < 0.001" if stop.p_value < 0.001 else f"p = {stop.p_value:.3f}"
    rule = f"The stopping rule, {RULES[StoppingRule(stop.rule)]},"
    result = "rejected" if stop.met else "had not rejected"
    return (
        f"Screening was stopped on {day(stop.created_at)} after {counted(stop.read, 'record')}, leaving "
        f"{number(stop.set_aside)} unscreened. {rule} {result} the hypothesis that recall was below "
        f"{stop.target * 100:g}% ({p_value})."
    )


def _full_texts(review: Review, flow: Flow) -> Iterator[str]:
    if not flow.sought:
        return
    missing = f", of which {number(flow.not_retrieved)} could not be retrieved" if flow.not_retrieved else ""
    yield f"We sought {counted(flow.sought, 'full-text report')}{missing}."
    readings = readings_at(review, Stage.FULL_TEXT)
    if readings.reviewers:
        assessed = (
            f"assessed {counted(readings.read, 'report')} for eligibility{_policy(review, Stage.FULL_TEXT)}"
        )
        yield sentence(f"{counted(readings.reviewers, 'reviewer')} {assessed}")
        yield _independence(readings, "report")
        yield from _settlements(readings, "report")
        studies = counted(flow.studies_included, "study", "studies")
        reports = (
            f", described in {counted(flow.reports_included, 'report')}" if flow.reports_included else ""
        )
        yield f"We included {studies}{reports}."
    if waiting := flow.awaiting_assessment + flow.reports_awaiting_decision:
        yield f"[Not finished: {waiting:,} to assess or settle.]"
