"""Members, invitations, and a lead's choice to look."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from abstrackr_plus.accounts.requests import signed_in_user

from ..actions import invitations
from ..actions.team import change_member, remove_member, set_looking
from ..models import Invitation, Member, Role
from ..permissions import Can, require
from ..queries.reviews import team_of
from .base import ReviewAPI


class MemberSerializer(serializers.ModelSerializer[Member]):
    name = serializers.CharField(source="user", read_only=True)

    class Meta:
        model = Member
        fields = ["id", "review", "name", "role", "expertise", "share", "quota", "due", "settles"]
        read_only_fields = ["review"]


class NewMemberSerializer(serializers.Serializer[Any]):
    email = serializers.EmailField(max_length=254)
    role = serializers.ChoiceField(Role.choices, default=Role.REVIEWER)


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    link = serializers.SerializerMethodField()

    class Meta:
        model = Invitation
        fields = ["id", "email", "role", "expires_at", "link"]
        read_only_fields = ["email"]

    def get_link(self, invitation: Invitation) -> str:
        return str(self.context["request"].build_absolute_uri(invitation.path))


class JoiningSerializer(serializers.Serializer[Any]):
    link = serializers.CharField(help_text="An invitation's link.")


class LookingSerializer(serializers.Serializer[Any]):
    looking = serializers.BooleanField()


class Members(ReviewAPI):
    serializer_class = MemberSerializer

    @extend_schema(responses=MemberSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        return self.paged(team_of(self.member.review))

    @extend_schema(request=NewMemberSerializer, responses={201: NewMemberSerializer})
    def post(self, request: Request, review_id: int) -> Response:
        """An account becomes a member, and any other address is invited. The reply is the same."""
        sent = self.sent(NewMemberSerializer)
        invitations.add_member(self.member, **sent, site=request.build_absolute_uri("/"))
        return Response(sent, status=201)


class OneMember(ReviewAPI):
    serializer_class = MemberSerializer
    writes = Can.VIEW

    def patch(self, request: Request, review_id: int, member_id: int) -> Response:
        require(self.member, Can.LEAD)
        changed = get_object_or_404(team_of(self.member.review), pk=member_id)
        change_member(self.member, changed, **self.sent(MemberSerializer, partial=True))
        return Response(MemberSerializer(changed).data)

    def delete(self, request: Request, review_id: int, member_id: int) -> Response:
        """Leave, or as a lead remove someone. Their decisions stay."""
        remove_member(self.member, get_object_or_404(team_of(self.member.review), pk=member_id))
        return Response(status=204)


class Invitations(ReviewAPI):
    serializer_class = InvitationSerializer
    reads = Can.LEAD

    @extend_schema(responses=InvitationSerializer(many=True))
    def get(self, request: Request, review_id: int) -> Response:
        return self.paged(self.member.review.invitations.usable())

    @extend_schema(responses={201: InvitationSerializer})
    def post(self, request: Request, review_id: int) -> Response:
        """Make a link that admits anyone who has it, until it expires or is revoked."""
        invitation = invitations.invite(self.member, **self.sent(InvitationSerializer))
        return Response(self.get_serializer(invitation).data, status=201)


class OneInvitation(ReviewAPI):
    serializer_class = InvitationSerializer

    def delete(self, request: Request, review_id: int, invitation_id: int) -> Response:
        invitation = get_object_or_404(self.member.review.invitations.usable(), pk=invitation_id)
        invitations.revoke_invitation(self.member, invitation)
        return Response(status=204)


class Join(APIView):
    @extend_schema(request=JoiningSerializer, responses=MemberSerializer)
    def post(self, request: Request) -> Response:
        """Accept an invitation."""
        sent = JoiningSerializer(data=request.data)
        sent.is_valid(raise_exception=True)
        token = sent.validated_data["link"].rstrip("/").rpartition("/")[2]
        return Response(MemberSerializer(invitations.accept_invitation(token, signed_in_user(request))).data)


class Looking(ReviewAPI):
    serializer_class = LookingSerializer

    def put(self, request: Request, review_id: int) -> Response:
        """Lift or restore your blinding as a lead. Either is written in the audit log."""
        sent = self.sent(LookingSerializer)
        set_looking(self.member, **sent)
        return Response(sent)


urlpatterns = [
    path("join/", Join.as_view()),
    path("<int:review_id>/members/", Members.as_view()),
    path("<int:review_id>/members/<int:member_id>/", OneMember.as_view()),
    path("<int:review_id>/invitations/", Invitations.as_view()),
    path("<int:review_id>/invitations/<int:invitation_id>/", OneInvitation.as_view()),
    path("<int:review_id>/looking/", Looking.as_view()),
]
