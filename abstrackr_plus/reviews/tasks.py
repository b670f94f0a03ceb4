"""What the django-q2 workers call."""

from django.apps import apps

from . import background
from .models import Reranking, Status
from .signals import swept


def run(kind: str, pk: int) -> None:
    background.run(apps.get_model(kind), pk)


def sweep() -> None:
    """Queue whatever was lost, killed or postponed. It runs every minute."""
    for kind in background.kinds_of_work():
        for pk in background.claimable(kind).values_list("pk", flat=True):
            background.enqueue(kind, pk)
    for pk in Reranking.objects.filter(status=Status.FAILED).values_list("pk", flat=True):
        background.request(Reranking, pk)
    swept.send_robust(None)
