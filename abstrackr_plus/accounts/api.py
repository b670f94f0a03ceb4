from typing import Any

from django.db.models import QuerySet
from rest_framework import generics, mixins, permissions, serializers, viewsets

from abstrackr_plus.accounts import invitations, registration
from abstrackr_plus.accounts.models import SiteInvitation, SiteSettings, Token, User
from abstrackr_plus.accounts.requests import signed_in_user
from abstrackr_plus.accounts.tokens import issue_token


class ProfileSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["id", "email", "email_confirmed", "name", "experience"]
        read_only_fields = ["email", "email_confirmed"]


class Profile(generics.RetrieveUpdateAPIView):
    """Your own account."""

    serializer_class = ProfileSerializer

    def get_object(self) -> User:
        return signed_in_user(self.request)


class TokenSerializer(serializers.ModelSerializer):
    token = serializers.CharField(
        source="secret", read_only=True, allow_null=True, help_text="Given only when the token is made."
    )

    class Meta:
        model = Token
        fields = ["id", "name", "token", "created_at", "last_used_on"]

    def create(self, validated_data: dict[str, Any]) -> dict[str, Any]:
        token, secret = issue_token(self.context["request"].user, validated_data["name"])
        return {**vars(token), "secret": secret}


class Revocable(
    mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet
):
    lookup_value_converter = "int"


class Tokens(Revocable):
    """Your API tokens."""

    serializer_class = TokenSerializer
    queryset = Token.objects.none()

    def get_queryset(self) -> QuerySet[Token]:
        return Token.objects.filter(user=self.request.user.pk)


class SiteInvitationSerializer(serializers.ModelSerializer):
    link = serializers.URLField(read_only=True, allow_null=True, help_text="Given only when it is made.")

    class Meta:
        model = SiteInvitation
        fields = ["id", "email", "link", "expires_at"]
        read_only_fields = ["expires_at"]

    def create(self, validated_data: dict[str, Any]) -> dict[str, Any]:
        invitation, path = invitations.invite(**validated_data)
        return {**vars(invitation), "link": self.context["request"].build_absolute_uri(path)}


class SiteInvitations(Revocable):
    """Links that let one person register. For administrators."""

    permission_classes = [permissions.IsAdminUser]
    serializer_class = SiteInvitationSerializer

    def get_queryset(self) -> QuerySet[SiteInvitation]:
        return invitations.open_invitations()


class SiteSettingsSerializer(serializers.ModelSerializer):
    class Meta:
        model = SiteSettings
        fields = ["registration_open"]


class Site(generics.RetrieveUpdateAPIView):
    """Whether anyone may register. For administrators."""

    permission_classes = [permissions.IsAdminUser]
    serializer_class = SiteSettingsSerializer

    def get_object(self) -> SiteSettings:
        return registration.site_settings()
