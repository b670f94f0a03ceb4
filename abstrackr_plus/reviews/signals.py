"""How the apps above this one hear of changes without being imported by it."""

from django.dispatch import Signal

# Citations came, went or changed their text. Sent with `review`, inside the transaction that did it.
citations_changed = Signal()

# Sent once a minute by a worker, for housekeeping.
swept = Signal()
