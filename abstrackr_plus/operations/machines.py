"""A site's machines must share its secret key and uploads, or they would lose each other's work."""

from django.core.cache import cache
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.crypto import salted_hmac

from abstrackr_plus.refusals import Refusal

KEY = "secret-key-fingerprint"
MARKER = "uploads-of-this-site"
ON_PURPOSE = "If you changed that on purpose, start once with --reconfigured."


def join_site(*, reconfigured: bool) -> None:
    own = salted_hmac(KEY, "", algorithm="sha256").hexdigest()
    known = None if reconfigured else cache.get(KEY)
    if known and known != own:
        raise Refusal(
            "This database has been served with another secret key. "
            f"Give every machine the same ABSTRACKR_SECRET_KEY. {ON_PURPOSE}"
        )
    if not default_storage.exists(MARKER):
        if known:
            raise Refusal(
                "This site's uploads are not where this machine looks for them. "
                f"Give every machine the same ABSTRACKR_UPLOADS_DIR, on a shared disk. {ON_PURPOSE}"
            )
        default_storage.save(
            MARKER, ContentFile(b"Each machine of the site looks for this file at its start.\n")
        )
    cache.set(KEY, own, timeout=None)
