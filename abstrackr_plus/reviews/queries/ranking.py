"""Which model orders a review, on what features, and how fresh its order is."""

from dataclasses import dataclass

from django.conf import settings

from abstrackr_plus.learning.embeddings import is_off

from ..models import Member, Ranking, Reranking, Status
from ..models.learning import EmbeddingRun
from .blinding import is_blind

MODELS = {
    "svm": "A model learned from the team’s decisions (SVM)",
    "rocchio": "Likeness to the question and the relevant citations (Rocchio)",
    "bm25": "Match with the question, criteria and terms (BM25)",
    "terms": "The labelled terms",
    "random": "Chance",
    "": "The model follows others’ decisions, so its name is hidden while you are blinded",
}


@dataclass(frozen=True)
class RankingStatus:
    ranking: Ranking | None
    behind: bool
    embeddings: str  # off, waiting, running, ready or failed
    embedded: int = 0
    embeddings_error: str = ""

    @property
    def model_in_words(self) -> str:
        return MODELS.get(self.ranking.model, self.ranking.model) if self.ranking else ""


def visible_ranking(member: Member) -> Ranking | None:
    ranking = member.review.rankings.defer("head").order_by("-id").first()
    if ranking and is_blind(member):
        # Which model runs tells whether anyone has found a relevant citation yet.
        ranking.model, ranking.features = "", []
    return ranking


def ranking_status(member: Member) -> RankingStatus:
    review, ranking = member.review, visible_ranking(member)
    behind = Reranking.objects.filter(review=review).exclude(status=Status.DONE).exists()
    if is_off(settings.EMBEDDING_MODEL):
        return RankingStatus(ranking, behind, "off")
    if not (run := EmbeddingRun.objects.filter(review=review).first()):
        return RankingStatus(ranking, behind, "waiting")
    if run.ready:
        return RankingStatus(ranking, behind, "ready", run.embedded)
    if run.status == Status.FAILED:
        return RankingStatus(ranking, behind, "failed", run.embedded, run.error)
    return RankingStatus(ranking, behind, "running" if run.embedded else "waiting", run.embedded)
