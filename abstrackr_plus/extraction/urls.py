from django.urls import include, path

from abstrackr_plus.reviews.urls import routes_of

from . import api, views

urlpatterns = [
    path("api/reviews/<int:review_id>/extract/", include(routes_of(api))),
    path("reviews/<int:review_id>/extract/", include(routes_of(views))),
]
