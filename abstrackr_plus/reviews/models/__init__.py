from . import archives, full_text, learning, merges, search, stopping
from .citation import Citation, Standing
from .decision import Decision, Note, Tag, Term
from .imports import Import
from .queue import Assignment, Lease, Pilot
from .ranking import Ranking, Reranking
from .review import Criteria, Event, ExclusionReason, Review
from .team import Invitation, Member
from .vocabulary import (
    Awaiting,
    Design,
    Label,
    Outcome,
    Policy,
    Role,
    SecondReading,
    ServedAs,
    Stage,
    StoppingRule,
    Strategy,
    Strength,
)
from .work import BackgroundWork, Status

__all__ = [
    "Assignment", "Awaiting", "BackgroundWork", "Citation", "Criteria", "Decision", "Design", "Event",
    "ExclusionReason", "Import", "Invitation", "Label", "Lease", "Member", "Note", "Outcome", "Pilot",
    "Policy", "Ranking", "Reranking", "Review", "Role", "SecondReading", "ServedAs", "Stage", "Standing",
    "Status", "StoppingRule", "Strategy", "Strength", "Tag", "Term", "archives", "full_text", "learning",
    "merges", "search", "stopping",
]  # fmt: skip
