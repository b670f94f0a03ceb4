from django.urls import include, path

urlpatterns = [
    path("accounts/", include("allauth.account.urls")),
    path("", include("abstrackr_plus.reviews.urls")),
    path("", include("abstrackr_plus.explore.urls")),
    path("", include("abstrackr_plus.extraction.urls")),
]
