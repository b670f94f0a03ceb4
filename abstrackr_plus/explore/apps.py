from django.apps import AppConfig
from django.db.models.signals import post_save


class ExploreConfig(AppConfig):
    name = "abstrackr_plus.explore"

    def ready(self) -> None:
        from .actions.designs import follow_ranking

        post_save.connect(follow_ranking, sender="reviews.Ranking")
