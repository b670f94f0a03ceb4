"""The shapes in which Explore gives a citation."""

from typing import Any

from rest_framework import serializers

from abstrackr_plus.reviews.api.base import CitationSerializer

from ..queries.cards import CARD_FIELDS
from ..queries.statuses import STATUSES


class BriefCitationSerializer(CitationSerializer):
    status = serializers.CharField(help_text=f"As far as you may know: {', '.join(STATUSES)}.")
    label: Any = serializers.CharField(help_text="Your own decision, or empty.")

    class Meta(CitationSerializer.Meta):
        fields = [*CARD_FIELDS, "status", "label"]


class ExploredCitationSerializer(BriefCitationSerializer):
    class Meta(CitationSerializer.Meta):
        fields = [*CitationSerializer.Meta.fields, "design_score", "status", "label"]
