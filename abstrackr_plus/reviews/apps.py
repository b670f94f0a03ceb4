from django.apps import AppConfig


class ReviewsConfig(AppConfig):
    name = "abstrackr_plus.reviews"

    def ready(self) -> None:
        from .actions.deletion import purge_expired, remove_orphaned_caches
        from .signals import swept

        swept.connect(purge_expired)
        swept.connect(remove_orphaned_caches)
