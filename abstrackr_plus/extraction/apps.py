from django.apps import AppConfig

from abstrackr_plus.reviews.signals import swept


class ExtractionConfig(AppConfig):
    name = "abstrackr_plus.extraction"

    def ready(self) -> None:
        from .actions.spreading import spread_overdue

        swept.connect(spread_overdue)
