from django.apps import AppConfig

from abstrackr_plus import receivers

from .signals import swept


class ReviewsConfig(AppConfig):
    name = "abstrackr_plus.reviews"

    def ready(self) -> None:
        receivers.connect(swept, "abstrackr_plus.reviews.actions.deletion.purge_expired")
        receivers.connect(swept, "abstrackr_plus.reviews.actions.deletion.remove_orphaned_caches")
        receivers.connect(swept, "abstrackr_plus.reviews.actions.team.carry_on_without_the_deactivated")
        receivers.connect(swept, "abstrackr_plus.reviews.search.index.prepare_new_searches")
