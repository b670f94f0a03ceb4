from .concepts import (
    AlikePair,
    Annotation,
    Candidate,
    Concept,
    Entry,
    Mentions,
    Origin,
    Rule,
    Spreading,
    Suggesting,
)
from .documents import Document, DocumentSet, Workspace
from .variables import Feedback, FeedbackKind, Prediction, Variable

__all__ = [
    "AlikePair", "Annotation", "Candidate", "Concept", "Document", "DocumentSet", "Entry", "Feedback",
    "FeedbackKind", "Mentions", "Origin", "Prediction", "Rule", "Spreading", "Suggesting", "Variable",
    "Workspace",
]  # fmt: skip
