from django.apps import AppConfig

from abstrackr_plus import receivers
from abstrackr_plus.reviews.signals import swept


class ExtractionConfig(AppConfig):
    name = "abstrackr_plus.extraction"

    def ready(self) -> None:
        receivers.connect(swept, "abstrackr_plus.extraction.actions.spreading.spread_overdue")
