from typing import Any

from django.dispatch import Signal
from django.utils.module_loading import import_string


def connect(signal: Signal, receiver: str, **options: Any) -> None:
    """Takes a dotted path, so that starting a command does not load the receiver's libraries."""
    signal.connect(
        lambda **sent: import_string(receiver)(**sent), weak=False, dispatch_uid=receiver, **options
    )
