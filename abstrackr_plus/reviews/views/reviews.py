"""The list of reviews, and creating one and changing its settings."""

from django.http import HttpResponse
from django.urls import path

from .base import member_page


@member_page()
def overview(request, member):
    return HttpResponse("")


urlpatterns = [
    path("reviews/<int:review_id>/", overview, name="review"),
    path("reviews/<int:review_id>/look/", overview, name="look"),
    path("", lambda request: HttpResponse(""), name="home"),
]
